package io.gangway.bridge.load;

/** No MPI library could be loaded, or it does not fit the launcher. The message names the cure. */
public final class LoadException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LoadException(String message) {
    super(message);
  }

  LoadException(String message, Throwable cause) {
    super(message, cause);
  }
}
