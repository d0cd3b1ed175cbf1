package io.gangway.internal.core;

import io.gangway.Status;

/** The memory and objects that an operation needs until MPI is done with it. Hold the gate. */
public interface Attachment {
  /** A persistent operation is about to start again, so staged memory must be refilled. */
  default void refill() {}

  /** The operation succeeded. What this throws becomes the request's failure. */
  default void succeeded(Status status) {}

  /** MPI will not touch the operation's memory again. */
  void release();
}
