package io.gangway.bridge;

/** Completing, starting and cancelling requests ({@code requests.c}). */
public final class RequestCalls {
  private RequestCalls() {}

  /**
   * {@code MPI_Testsome} until something completes. Returns the number of outcomes written, or the
   * negated error code.
   */
  public static native int testSome(int count, long handles, int polls, long outcomes);

  /**
   * {@code MPI_Test} on each request in turn, stopping at the first that {@code polls} tries do not
   * complete. Returns the number of outcomes written.
   */
  public static native int testInOrder(int count, long handles, int polls, long outcomes);

  /** {@code MPI_Test}, repeatedly, on a request that never completes. */
  public static native int burst(long standing, int polls);

  /** {@code MPI_Start}. */
  public static native int start(long handle, long started);

  /** {@code MPI_Cancel}. */
  public static native int cancel(long handle);

  /** {@code MPI_Request_free}. */
  public static native int free(long handle);
}
