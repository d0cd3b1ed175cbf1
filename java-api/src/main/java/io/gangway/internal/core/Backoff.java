package io.gangway.internal.core;

import java.util.concurrent.locks.LockSupport;

/** How a thread that polls for its own wait rests between rounds. */
final class Backoff {
  /** A yield that takes this long has run another thread, which has work to do on this core. */
  private static final long CONTENDED_YIELD_NANOS = 500_000;

  private static final long NAP_NANOS = 50_000;
  private static final int NAPS = 64;

  private int napsLeft;
  private boolean productive;

  /** A wait begins. */
  void begin(long now) {
    napsLeft = 0;
  }

  /** How often the next round should poll. */
  int polls() {
    return Waiter.POLLS;
  }

  /** A round has ended, and may have finished some request. Hold the gate. */
  void polled(boolean finishedAny) {
    productive = finishedAny;
    napsLeft = finishedAny ? 0 : napsLeft;
  }

  /** Rests, for no longer than is left. Do not hold the gate. */
  void rest(boolean virtual, long leftNanos) {
    if (productive) {
      productive = false;
    } else if (napsLeft > 0 || virtual) {
      napsLeft = Math.max(0, napsLeft - 1);
      LockSupport.parkNanos(Math.min(leftNanos, NAP_NANOS));
    } else {
      // On a core of its own this returns at once, and the wait is as quick as C's.
      long before = System.nanoTime();
      Thread.yield();
      if (System.nanoTime() - before > CONTENDED_YIELD_NANOS) {
        napsLeft = NAPS;
      }
    }
  }
}
