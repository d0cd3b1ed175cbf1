package io.gangway.bridge;

/** Completing, starting and cancelling requests ({@code requests.c}, {@code recipes.c}). */
public final class RequestCalls {
  private RequestCalls() {}

  /** Says where the table of handles is, and where {@link #test} writes its outcomes. */
  public static native void useTable(long handles, long outcomes);

  /**
   * Polls a range of the table. In turn, it polls each slot until that is complete ({@code
   * MPI_Test}), and stops at the first that is not; none may be empty. Otherwise it polls all until
   * some are complete ({@code MPI_Testsome}). Empty slots hold 0, and a negated handle is tested by
   * itself.
   *
   * @return how many slots it has cleared and written outcomes for, or the negated error code
   */
  public static native int test(int from, int count, boolean inTurn, int polls);

  /**
   * Posts a receive that never matches, on a new communicator, whose handle it writes. Returns the
   * request, or the negated error code.
   */
  public static native long startStanding(long comm);

  /** Completes the standing receive with a message, and frees its communicator. */
  public static native int endStanding(long standing, long comm);

  /**
   * {@code MPI_Test}, repeatedly, on a request that never completes. Returns the nanoseconds that
   * went into moving data, or the negated error code.
   *
   * @param waits whether the program is waiting between these calls, and not computing
   */
  public static native long burst(long standing, boolean waits);

  /**
   * Keeps a send's arguments, so that {@link #start} can call {@code MPI_Isend} with them. Returns
   * a handle for that and for {@link #free}, or the negated error code.
   */
  public static native long recipe(
      long data, int count, long type, int peer, int tag, long comm, int mode);

  /**
   * {@code MPI_Start}. Returns the request, which may be a new one, or 0 if a recipe's send is
   * complete at once, or the negated error code.
   */
  public static native long start(long handle);

  /** Replaces each handle but 0 by what {@link #start} returns for it, until one fails. */
  public static native void startAll(int count, long handles);

  /** {@code MPI_Startall}, on the batch at this address ({@code batches.c}). */
  public static native int startBatch(long batch);

  /** {@code MPI_Cancel}, unless the handle is 0. */
  public static native int cancel(long handle);

  /** {@code MPI_Request_free}. */
  public static native int free(long handle);
}
