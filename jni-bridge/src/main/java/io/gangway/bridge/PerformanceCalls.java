package io.gangway.bridge;

/** MPI_T's performance variables ({@code tools_performance.c}), in {@link ToolCalls}' terms. */
public final class PerformanceCalls {
  private PerformanceCalls() {}

  public static native int count(long count);

  /**
   * Replies with the verbosity, binding, enumeration or 0, value type, class, and whether the
   * variable is read-only, continuous and atomic.
   */
  public static native int info(int index, long reply);

  public static native int createSession(long session);

  public static native int freeSession(long session);

  public static native int open(long session, int index, long object, long handle, long count);

  public static native int close(long session, long handle);

  public static native int start(long session, long handle);

  public static native int stop(long session, long handle);

  public static native int reset(long session, long handle);

  public static native int read(long session, long handle, long value);

  public static native int readAndReset(long session, long handle, long value);

  public static native int write(long session, long handle, long value);
}
