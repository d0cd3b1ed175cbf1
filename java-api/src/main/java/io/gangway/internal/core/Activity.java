package io.gangway.internal.core;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells the progress engine that the library may hold new work, at the cost of a plain store. */
public final class Activity {
  private static int stirs;
  private static volatile @Nullable Thread dozing;

  private Activity() {}

  /** Notes a call that may leave work in the library. Hold the gate. */
  public static void stir() {
    stirs++;
    Thread sleeper = dozing;
    if (sleeper != null) {
      dozing = null;
      LockSupport.unpark(sleeper);
    }
  }

  /** A number that changes with each such call. Outside the gate it may be slightly behind. */
  static int stirs() {
    return stirs;
  }

  /** Asks that the next {@link #stir} wake the given thread, or nobody. */
  static void wakeOnStir(@Nullable Thread thread) {
    dozing = thread;
  }
}
