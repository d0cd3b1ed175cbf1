package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;

/**
 * An error of MPI. It is thrown where the error handler is {@link MPI#ERRORS_RETURN}, and whenever
 * MPI is not running.
 */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  /** Makes an exception of the program's own, with error code 0. */
  public MPIException(String message) {
    super(message);
    errorClass = MPI.SUCCESS;
  }

  /** Wraps another exception and takes over its stack trace, with error code 0. */
  public MPIException(Throwable cause) {
    super(cause);
    setStackTrace(cause.getStackTrace());
    errorClass = MPI.SUCCESS;
  }

  MPIException(MpiException cause, ErrorClass reported) {
    super(cause.getMessage(), cause);
    errorClass = Codes.errorClass(reported);
  }

  /** Returns the error's code, which here always equals its class. */
  public int getErrorCode() {
    return errorClass;
  }

  /** Returns one of the {@code MPI.ERR_} constants: {@code MPI_Error_class}. */
  public int getErrorClass() {
    return errorClass;
  }
}
