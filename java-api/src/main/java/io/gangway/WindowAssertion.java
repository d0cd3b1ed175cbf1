package io.gangway;

import io.gangway.bridge.WindowCalls;
import io.gangway.internal.report.Errors;

/** A promise that lets the library skip part of a window's synchronisation. It must be true. */
public enum WindowAssertion {
  /** The matching post has been made, or no lock conflicts ({@code MPI_MODE_NOCHECK}). */
  NO_CHECK("MPI_MODE_NOCHECK"),
  /** This rank has not written its own memory since it synchronised ({@code MPI_MODE_NOSTORE}). */
  NO_STORE("MPI_MODE_NOSTORE"),
  /** No rank will write this rank's memory in the new epoch ({@code MPI_MODE_NOPUT}). */
  NO_PUT("MPI_MODE_NOPUT"),
  /** The fence completes no access, on any rank ({@code MPI_MODE_NOPRECEDE}). */
  NO_PRECEDE("MPI_MODE_NOPRECEDE"),
  /** The fence starts no epoch, on any rank ({@code MPI_MODE_NOSUCCEED}). */
  NO_SUCCEED("MPI_MODE_NOSUCCEED");

  private final String constant;

  @SuppressWarnings("ImmutableEnumChecker") // The code is a cache of the library's constant.
  private int code;

  WindowAssertion(String constant) {
    this.constant = constant;
  }

  /** The library's value for these, if all lie between the first and last that a call allows. */
  public static int encode(
      String operation, WindowAssertion[] given, WindowAssertion first, WindowAssertion last) {
    int bits = 0;
    for (WindowAssertion assertion : given) {
      if (assertion.compareTo(first) < 0 || assertion.compareTo(last) > 0) {
        throw Errors.refuse(operation, ErrorClass.ASSERT, assertion + " does not apply here");
      }
      bits |= assertion.code();
    }
    return bits;
  }

  public int code() {
    if (code == 0) {
      code = (int) WindowCalls.constant(constant);
    }
    return code;
  }
}
