package io.gangway.bridge;

import org.jspecify.annotations.Nullable;

/** Collective operations ({@code collectives.c}). */
public final class CollectiveCalls {
  private CollectiveCalls() {}

  /**
   * Runs, starts or prepares any collective, and returns its request or the negated error code. A
   * side with an array is pinned for the call, and its address is an offset into that array.
   */
  public static native long call(
      int kind,
      int form,
      @Nullable Object sendArray,
      long send,
      int sendCount,
      long sendType,
      long sendBlocks,
      @Nullable Object receiveArray,
      long receive,
      int receiveCount,
      long receiveType,
      long receiveBlocks,
      long op,
      int root,
      long comm);
}
