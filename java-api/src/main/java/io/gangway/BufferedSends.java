package io.gangway;

import io.gangway.internal.core.Handle;
import io.gangway.internal.messages.SendBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The space that {@link SendMode#BUFFERED} sends are copied into. A send uses its {@link
 * Communicator}'s space, or else that of the communicator's {@link Session}, or else the process's,
 * which belongs to {@link Mpi}. The first two need {@link Feature#SCOPED_SEND_BUFFERS}.
 */
public sealed interface BufferedSends permits Mpi, Communicator, Session {
  /**
   * Sets space aside ({@code MPI_Buffer_attach}, {@code MPI_Comm_attach_buffer}, {@code
   * MPI_Session_attach_buffer}). Each pending send takes its own size plus {@link
   * Mpi#sendBufferOverhead}.
   */
  default void attachSendBuffer(int bytes) {
    SendBuffer.attach(holder(), bytes);
  }

  /**
   * Waits until the sends in the space have left, and frees it ({@code MPI_Buffer_detach}, {@code
   * MPI_Comm_detach_buffer}, {@code MPI_Session_detach_buffer}). Without space it does nothing.
   */
  default void detachSendBuffer() {
    SendBuffer.detach(holder());
  }

  /**
   * Waits until the sends in the space have left, and keeps it ({@code MPI_Buffer_flush}, {@code
   * MPI_Comm_flush_buffer}, {@code MPI_Session_flush_buffer}).
   */
  default void flushSendBuffer() {
    SendBuffer.flush(holder());
  }

  /**
   * Starts {@link #flushSendBuffer} ({@code MPI_Buffer_iflush}, {@code MPI_Comm_iflush_buffer},
   * {@code MPI_Session_iflush_buffer}). Needs {@link Feature#SCOPED_SEND_BUFFERS}.
   */
  default Request flushSendBufferAsync() {
    return new Request(SendBuffer.flushAsync(holder()));
  }

  /** The communicator or session, or null for the process. */
  private @Nullable Handle holder() {
    return HandleKind.unwrap(this);
  }
}
