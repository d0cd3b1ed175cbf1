package io.gangway;

/** What only some MPI libraries offer. Ask {@link Library#supports}. */
public enum Feature {
  /** The {@code _c} functions, whose counts have 64 bits. */
  LARGE_COUNTS,
  /** Collectives that are prepared once and started many times. */
  PERSISTENT_COLLECTIVES,
  /** Messages that are filled and sent part by part. */
  PARTITIONED_COMMUNICATION,
  /** Sessions and their process sets. */
  SESSIONS,
  /** Splitting a communicator by a kind of hardware. It came with sessions, and has no symbol. */
  HARDWARE_SPLITS,
  /** The list of the hardware that a rank is bound to. */
  HARDWARE_INFO,
  /** Send buffers of communicators and sessions, and flushing any in the background. */
  SCOPED_SEND_BUFFERS,
  /** The event functions of MPI_T. */
  TOOL_EVENTS,
  /** Open MPI's callbacks for the steps of each message. */
  PERUSE
}
