package io.gangway.bridge;

/** The loaded library's constants ({@code constants.c}). Touch this class only after loading. */
public final class Constants {
  /** The size of a handle in a C array of handles. */
  public static final int HANDLE_BYTES = number("sizeof(MPI_Comm)");

  public static final long COMM_WORLD = value("MPI_COMM_WORLD");
  public static final long COMM_SELF = value("MPI_COMM_SELF");
  public static final long COMM_NULL = value("MPI_COMM_NULL");
  public static final long INFO_NULL = value("MPI_INFO_NULL");
  public static final long REQUEST_NULL = value("MPI_REQUEST_NULL");
  public static final long OP_NULL = value("MPI_OP_NULL");
  public static final long IN_PLACE = value("MPI_IN_PLACE");
  public static final int ANY_SOURCE = number("MPI_ANY_SOURCE");
  public static final int ANY_TAG = number("MPI_ANY_TAG");
  public static final int PROC_NULL = number("MPI_PROC_NULL");
  public static final int ROOT = number("MPI_ROOT");
  public static final int UNDEFINED = number("MPI_UNDEFINED");

  private Constants() {}

  /** The handle or number that the header defines under this name. */
  public static long value(String name) {
    return found(name, lookUp(name));
  }

  /** The {@code int} that the header defines under this name. */
  public static int number(String name) {
    return (int) value(name);
  }

  /** Checks the answer of a chapter's table of constants. */
  static long found(String name, long value) {
    if (value == Long.MIN_VALUE) {
      throw new IllegalArgumentException("the shim has no constant " + name);
    }
    return value;
  }

  private static native long lookUp(String name);
}
