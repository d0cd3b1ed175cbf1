package io.gangway;

import io.gangway.internal.report.Notices;

/** An error that MPI reported, or a call that Gangway refused before it reached MPI. */
public sealed class MpiException extends RuntimeException permits MpiInterruptedException {
  private static final long serialVersionUID = 1;

  private final String operation;
  private final int rank;
  private final ErrorClass errorClass;
  private final String reason;

  /** An error of this rank. */
  public MpiException(String operation, ErrorClass errorClass, String reason) {
    this.operation = operation;
    this.rank = Notices.rank();
    this.errorClass = errorClass;
    this.reason = reason;
  }

  /** The call that failed, by its MPI name where it has one. */
  public String operation() {
    return operation;
  }

  /** The world rank on which it failed, or -1 if MPI had not started. */
  public int rank() {
    return rank;
  }

  /** The kind of error ({@code MPI_Error_class}). */
  public ErrorClass errorClass() {
    return errorClass;
  }

  /** The cause in words: the library's ({@code MPI_Error_string}) or Gangway's. */
  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    String where = rank < 0 ? "" : " on rank " + rank;
    return operation + " failed" + where + " (" + errorClass.constant() + "): " + reason;
  }
}
