package io.gangway.bridge;

import org.jspecify.annotations.Nullable;

/** Collective operations ({@code collectives.c}). */
public final class CollectiveCalls {
  /** Added to a form for the function with large counts, whose blocks are 64-bit numbers. */
  public static final int WIDE = 4;

  /** Added to the non-blocking form, so that the shim waits for the end and yields meanwhile. */
  public static final int AWAITED = 8;

  private CollectiveCalls() {}

  /** Runs a blocking collective that has no blocks and no arrays, and returns the error code. */
  public static native int callPlain(
      int kind,
      long send,
      int sendCount,
      long sendType,
      long receive,
      int receiveCount,
      long receiveType,
      long op,
      int root,
      long comm);

  /** {@code MPI_Allreduce}. */
  public static native int allReduce(
      long send, long receive, int count, long type, long op, long comm);

  /**
   * Runs, starts or prepares any collective, and returns its request or the negated error code. A
   * side with an array is pinned for the call, and its address is an offset into that array.
   */
  public static native long call(
      int kind,
      int form,
      @Nullable Object sendArray,
      long send,
      long sendCount,
      long sendType,
      long sendBlocks,
      @Nullable Object receiveArray,
      long receive,
      long receiveCount,
      long receiveType,
      long receiveBlocks,
      long op,
      int root,
      long comm);

  /**
   * Like {@link #call}, for {@code MPI_Alltoallw} and {@code MPI_Neighbor_alltoallw}. Each side is
   * the address of 64-bit words: the data's address, the number of peers, and then that many words
   * each for C's arrays of counts, displacements and types. In place, {@code send} is 0.
   */
  public static native long exchange(
      int kind, int form, boolean wide, long send, long receive, long comm);
}
