package io.gangway;

/**
 * A wait ended because its thread was interrupted. The thread's interrupt flag stays set. Requests
 * stay valid, and an interrupted blocking receive or probe has consumed no message.
 */
public final class MpiInterruptedException extends MpiException {
  private static final long serialVersionUID = 1;

  MpiInterruptedException(String operation) {
    super(operation, ErrorClass.PENDING, "the waiting thread was interrupted");
  }
}
