package xdev;

/** What {@link mpi.MPIException} descends from in MPJ Express. */
public class XDevException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** With no message. */
  public XDevException() {}

  /** With a message. */
  public XDevException(String message) {
    super(message);
  }

  /** With a cause, whose text becomes the message. */
  public XDevException(Throwable cause) {
    super(cause);
  }
}
