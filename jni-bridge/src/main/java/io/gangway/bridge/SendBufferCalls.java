package io.gangway.bridge;

/**
 * The space for buffered sends ({@code send_buffers.c}). The {@code level} says whether the {@code
 * holder} is the process, which has no handle, a communicator or a session.
 */
public final class SendBufferCalls {
  private SendBufferCalls() {}

  /** {@code MPI_Buffer_attach} and its relatives. */
  public static native int attach(int level, long holder, long buffer, int bytes);

  /** {@code MPI_Buffer_detach} and its relatives. */
  public static native int detach(int level, long holder);

  /** {@code MPI_Buffer_iflush} and its relatives: the request, or the negated error code. */
  public static native long startFlush(int level, long holder);
}
