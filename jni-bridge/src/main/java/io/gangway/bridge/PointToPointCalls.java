package io.gangway.bridge;

/**
 * Sends, receives and probes ({@code point_to_point.c}). A {@code long} result is a request, 0 for
 * an operation that is already complete, or a negated error code. Polling stops after {@code polls}
 * tries, or when another thread wants the gate.
 */
public final class PointToPointCalls {
  /** So far below the error codes that any size can be added to it. */
  public static final long RECEIVED = Long.MIN_VALUE;

  private PointToPointCalls() {}

  /** Whether {@link #receive} has returned a size. */
  public static boolean isReceived(long result) {
    return result < Integer.MIN_VALUE;
  }

  /** {@code MPI_Isend} or its sibling for the mode, then {@code MPI_Test}. */
  public static native long send(
      long data, int count, long type, int peer, int tag, long comm, int mode, int polls);

  /**
   * {@code MPI_Irecv}, then {@code MPI_Test}. In place of 0 it returns {@link #RECEIVED} plus the
   * size of the message. It writes the envelope only if the peer or the tag is a wildcard.
   */
  public static native long receive(
      long data, int count, long type, int peer, int tag, long comm, int guard, int polls);

  /** Says whether {@link #receive} may leave its request for the next one to free. */
  public static native void freeLate(boolean unguarded, boolean guarded);

  /** {@code MPI_Request_free} for such a request, if there is one. */
  public static native void freeSpent();

  /** Like {@link #send} from a pinned array, but polls until the end. */
  public static native long sendPinned(
      Object array,
      long offset,
      int count,
      long type,
      int peer,
      int tag,
      long comm,
      int mode,
      int polls,
      boolean shareGate);

  /** Like {@link #receive} into a pinned array, but polls until the end. */
  public static native long receivePinned(
      Object array,
      long offset,
      int count,
      long type,
      int peer,
      int tag,
      long comm,
      int polls,
      boolean shareGate);

  /** {@code MPI_Isend} or its sibling for the mode. Returns 0 if the send is complete at once. */
  public static native long startSend(
      long data, int count, long type, int peer, int tag, long comm, int mode);

  /** {@code MPI_Irecv}. */
  public static native long startReceive(
      long data, int count, long type, int peer, int tag, long comm, int guard);

  /** {@code MPI_Imrecv}. */
  public static native long startMatchedReceive(long data, int count, long type, long matched);

  /** {@code MPI_Send_init} or its sibling for the mode. */
  public static native long sendInit(
      long data, int count, long type, int peer, int tag, long comm, int mode);

  /** {@code MPI_Recv_init}. */
  public static native long receiveInit(
      long data, int count, long type, int peer, int tag, long comm, int guard);

  /** {@code MPI_Iprobe} or {@code MPI_Improbe}: 1 if found, 0 if not, or the negated error. */
  public static native int probe(int peer, int tag, long comm, boolean match, int polls);

  /**
   * Probes once for any source, and keeps MPICH from taking in further messages meanwhile. Returns
   * what {@link #probe} does.
   */
  public static native int probeArrived(int tag, long comm);

  /** Gives the overrun guard room for nearly any message. Call it before the first receive. */
  public static native void widenGuard();

  /** Says where receives and probes write their outcome. */
  public static native void useOutcome(long outcome);
}
