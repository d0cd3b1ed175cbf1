package io.gangway.internal.core;

import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.quirks.Quirk;

/**
 * Lets a blocking receive leave its request for the next one to free, which by then is waiting
 * anyway. So a program's answer to a short message leaves sooner. Hold the gate.
 */
public final class LateFrees {
  private LateFrees() {}

  /**
   * Begins, unless a profiler is to see each request end. A short message arrives whole or not at
   * all, and under the overrun guard its size tells whether it was cut. So a guarded receive needs
   * no report of a failure.
   */
  public static void start() {
    boolean pays = Quirk.FREEING_DELAYS_ANSWERS.applies() && !Profiler.ON;
    PointToPointCalls.freeLate(pays && !Quirk.LOOKS_HIDE_FAILURES.applies(), pays);
  }

  /** Frees the request that is left, which would keep its communicator from ending. */
  public static void catchUp() {
    PointToPointCalls.freeSpent();
  }

  /** Ends for good: PERUSE times the freeing, and native code may end a communicator unseen. */
  public static void stop() {
    PointToPointCalls.freeLate(false, false);
    catchUp();
  }
}
