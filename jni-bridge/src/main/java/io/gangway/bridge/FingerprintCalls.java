package io.gangway.bridge;

/** Tells a thread's calls apart by the top of its stack ({@code fingerprints.c}). */
public final class FingerprintCalls {
  private FingerprintCalls() {}

  /** Returns the most frames that a fingerprint can cover, which is 0 in a JVM with no JVMTI. */
  public static native int start();

  /**
   * A hash of the methods and positions in this thread's innermost frames, or 0 if there is none.
   * This method's own frame is the first.
   */
  public static native long take(int frames);
}
