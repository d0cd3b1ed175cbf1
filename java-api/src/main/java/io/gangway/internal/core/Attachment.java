package io.gangway.internal.core;

/** The memory and objects that an operation needs until MPI is done with it. Hold the gate. */
public interface Attachment {
  /** A persistent operation is about to start again, so staged memory must be refilled. */
  default void refill() {}

  /**
   * The operation succeeded, and a receive has got this many bytes. What this throws becomes the
   * request's failure.
   */
  default void succeeded(long received) {}

  /** The operation failed and the library freed its handle, even if that was a persistent one. */
  default void handleFreed() {}

  /** MPI will not touch the operation's memory again. */
  void release();
}
