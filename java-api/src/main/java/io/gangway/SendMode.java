package io.gangway;

/** When a send may start and finish. */
public enum SendMode {
  /** The library decides whether to wait for the receiver. */
  STANDARD,
  /** Finishes only once the receiver has matched it. */
  SYNCHRONOUS,
  /** Finishes at once, by copying into the space from {@link Mpi#attachSendBuffer}. */
  BUFFERED,
  /** May start only when the matching receive has been posted. */
  READY
}
