package io.gangway.bridge;

/** Reads what Linux counts for one thread ({@code trace_usage.c}). */
public final class UsageCalls {
  /** The length of what {@link #read} fills. */
  public static final int WORDS = 4;

  private UsageCalls() {}

  /** Opens the calling thread's files, which any thread may then read. */
  public static native long open();

  /**
   * Gives the last words of a trace's {@code USAGE} record. The times are -1 if this kernel lacks
   * their file, or the thread has ended.
   */
  public static native void read(long files, long[] usage);

  /** Closes what {@link #open} returned. Call it once. */
  public static native void close(long files);
}
