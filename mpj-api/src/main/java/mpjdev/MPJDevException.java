package mpjdev;

import xdev.XDevException;

/** What {@link mpi.MPIException} extends in MPJ Express. */
public class MPJDevException extends XDevException {
  private static final long serialVersionUID = 1;

  /** With no message. */
  public MPJDevException() {}

  /** With a message. */
  public MPJDevException(String message) {
    super(message);
  }

  /** With a cause, whose text becomes the message. */
  public MPJDevException(Throwable cause) {
    super(cause);
  }
}
