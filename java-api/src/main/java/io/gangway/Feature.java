package io.gangway;

/** What only some MPI libraries offer. Ask {@link Library#supports}. */
public enum Feature {
  /** The {@code _c} functions, whose counts have 64 bits. */
  LARGE_COUNTS("MPI_Send_c", "MPI 4.0"),
  /** Collectives that are prepared once and started many times. */
  PERSISTENT_COLLECTIVES("MPI_Allreduce_init", "MPI 4.0"),
  /** Messages that are filled and sent part by part. */
  PARTITIONED_COMMUNICATION("MPI_Psend_init", "MPI 4.0"),
  /** Sessions and their process sets. */
  SESSIONS("MPI_Session_init", "MPI 4.0"),
  /** Splitting a communicator by a kind of hardware. It came with sessions, and has no symbol. */
  HARDWARE_SPLITS("MPI_Session_init", "MPI 4.0"),
  /** The list of the hardware that a rank is bound to. */
  HARDWARE_INFO("MPI_Get_hw_resource_info", "MPI 4.1"),
  /** Send buffers of communicators and sessions, and flushing any in the background. */
  SCOPED_SEND_BUFFERS("MPI_Comm_attach_buffer", "MPI 4.1"),
  /** The event functions of MPI_T. */
  TOOL_EVENTS("MPI_T_event_get_num", "MPI 4.0"),
  /** Open MPI's callbacks for the steps of each message. */
  PERUSE("PERUSE_Init", "an Open MPI configured with --enable-peruse");

  public final String symbol;
  public final String needs;

  Feature(String symbol, String needs) {
    this.symbol = symbol;
    this.needs = needs;
  }
}
