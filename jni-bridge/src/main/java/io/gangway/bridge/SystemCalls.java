package io.gangway.bridge;

/** What Gangway needs from Linux and the JVM ({@code system.c}, {@code directives.c}). */
public final class SystemCalls {
  private SystemCalls() {}

  /** Whether the process has a global symbol of this name. */
  public static native boolean hasSymbol(long name);

  /** The page faults of the whole process so far. */
  public static native long pageFaults();

  /**
   * Gives the memory its pages now, as far as there is room, and changes no byte. Linux before 5.14
   * ignores this.
   */
  public static native void populate(long address, long bytes);

  /** The CPU time of the calling thread so far. */
  public static native long threadCpuNanos();

  /**
   * Asks for a short time slice for the calling thread. From Linux 6.12 on, it then runs as soon as
   * it wakes, even on a busy core. Older kernels ignore this.
   */
  public static native void requestTimeSlice(long nanos);

  /** Adds compiler directives, given as JSON, if the JVM takes them. */
  public static native void directCompilers(long json, int length);
}
