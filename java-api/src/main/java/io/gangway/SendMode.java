package io.gangway;

/** When a send may start and finish. */
public enum SendMode {
  /** The library decides whether to wait for the receiver. */
  STANDARD("MPI_Send", "MPI_Isend", "MPI_Send_init"),
  /** Finishes only once the receiver has matched it. */
  SYNCHRONOUS("MPI_Ssend", "MPI_Issend", "MPI_Ssend_init"),
  /** Finishes at once, by copying into the space from {@link Mpi#attachSendBuffer}. */
  BUFFERED("MPI_Bsend", "MPI_Ibsend", "MPI_Bsend_init"),
  /** May start only when the matching receive has been posted. */
  READY("MPI_Rsend", "MPI_Irsend", "MPI_Rsend_init");

  public final String blockingName;
  public final String asyncName;
  public final String persistentName;

  SendMode(String blockingName, String asyncName, String persistentName) {
    this.blockingName = blockingName;
    this.asyncName = asyncName;
    this.persistentName = persistentName;
  }
}
