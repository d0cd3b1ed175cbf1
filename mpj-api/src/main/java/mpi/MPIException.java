package mpi;

import java.util.function.Supplier;
import mpjdev.MPJDevException;
import org.jspecify.annotations.Nullable;

/** A call has failed. It is unchecked, as in MPJ Express. */
public class MPIException extends MPJDevException {
  private static final long serialVersionUID = 1;

  /** With no message. */
  public MPIException() {}

  /** With a message. */
  public MPIException(String message) {
    super(message);
  }

  /** With a cause, whose text becomes the message. */
  public MPIException(Throwable cause) {
    super(cause);
  }

  static MPIException of(RuntimeException failure) {
    if (failure instanceof MPIException own) {
      return own;
    }
    MPIException wrapped = new MPIException(String.valueOf(failure.getMessage()));
    wrapped.initCause(failure);
    return wrapped;
  }

  /** Makes a call, and throws its failure as one of these. */
  static <T extends @Nullable Object> T from(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      throw of(e);
    }
  }

  static void around(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      throw of(e);
    }
  }
}
