package io.gangway.bridge;

/** Completing, starting and cancelling requests ({@code requests.c}). */
public final class RequestCalls {
  private RequestCalls() {}

  /**
   * {@code MPI_Testsome} until something completes. Returns the number of outcomes written, or the
   * negated error code. A negated handle is given to {@code MPI_Test} instead.
   */
  public static native int testSome(int count, long handles, int polls, long outcomes);

  /** Like {@link #testSome}, but polls until the last request completes. */
  public static native int testAll(int count, long handles, int polls, long outcomes);

  /** {@code MPI_Test} until the request completes. Returns as {@link #testSome} does. */
  public static native int test(long handle, int polls, long outcome);

  /** {@code MPI_Test}, repeatedly, on a request that never completes. */
  public static native int burst(long standing, int polls);

  /** {@code MPI_Start}. Returns the request, which may be a new one, or the negated error code. */
  public static native long start(long handle);

  /** Replaces each handle but 0 by what {@link #start} returns for it, until one fails. */
  public static native void startAll(int count, long handles);

  /** {@code MPI_Startall}, on the batch at this address ({@code batches.c}). */
  public static native int startBatch(long batch);

  /** {@code MPI_Cancel}. */
  public static native int cancel(long handle);

  /** {@code MPI_Request_free}. */
  public static native int free(long handle);
}
