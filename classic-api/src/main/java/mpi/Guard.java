package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An object's error handler at work: turns the API's exceptions into an abort or an {@link
 * MPIException}.
 */
final class Guard {

  /** Serves the world communicator, and every call that has no communicator, window or file. */
  static final Guard WORLD = new Guard(Errhandler.FATAL);

  /** Carries what a {@link UserFunction} threw out through the library. */
  static final class UserFailure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final MPIException thrown;

    UserFailure(MPIException thrown) {
      super(thrown);
      this.thrown = thrown;
    }

    MPIException thrown() {
      return thrown;
    }
  }

  private volatile Errhandler handler;

  Guard(Errhandler handler) {
    this.handler = handler;
  }

  Guard copy() {
    return new Guard(handler);
  }

  Errhandler handler() {
    return handler;
  }

  void setHandler(Errhandler newHandler) {
    handler = Objects.requireNonNull(newHandler, "errhandler");
  }

  void run(Runnable call) throws MPIException {
    get(
        () -> {
          call.run();
          return this;
        });
  }

  <R extends @Nullable Object> R get(Supplier<R> call) throws MPIException {
    Job.requireRunning();
    try {
      return call.get();
    } catch (MpiException e) {
      throw raise(e);
    } catch (UserFailure e) {
      throw e.thrown();
    }
  }

  /** Ends the job if errors are fatal, and otherwise returns the exception to throw. */
  MPIException raise(MpiException cause) throws MPIException {
    return raise(cause, cause.errorClass());
  }

  MPIException raise(MpiException cause, ErrorClass reported) throws MPIException {
    Job.requireRunning();
    MPIException error = new MPIException(cause, reported);
    handle(error, error.getErrorCode());
    return error;
  }

  void callHandler(int code) {
    handle(new MPIException("callErrhandler was called with error code " + code), code);
  }

  private void handle(MPIException error, int code) {
    if (handler.isFatal()) {
      error.printStackTrace(System.err);
      System.err.println(
          "Errors are fatal, so the job ends. To catch them, call setErrhandler(MPI.ERRORS_RETURN).");
      Job.get().abort(code);
    }
  }

  /** The error for a use of a null or freed object. */
  static MpiException isNull(ErrorClass kind, String what) {
    return new MpiException(what, kind, "it is null, or has been freed");
  }
}
