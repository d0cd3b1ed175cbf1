package io.gangway.internal.trace;

import io.gangway.internal.report.CallSite;

/** Finds the place in the user's code of the calls that matter, at a bounded cost. */
final class Sites {
  /** A call gets a site if it took this long, or followed so long a stretch outside MPI. */
  static final long SLOW_NANOS = 2_000_000;

  /** A walk of 40 microseconds is followed by 20 ms without one. */
  private static final int REST_PER_WALK = 500;

  /** A delay of this length may raise an alarm, and always gets its site. */
  private static final long ALARMING_NANOS = 50_000_000;

  private final Definitions definitions;
  private volatile long restUntil = System.nanoTime();

  Sites(Definitions definitions) {
    this.definitions = definitions;
  }

  boolean isWorthWalking(long delay, long now) {
    return delay >= ALARMING_NANOS || now - restUntil >= 0;
  }

  void walked(long from, long until) {
    restUntil = until + Math.min((until - from) * REST_PER_WALK, 1_000_000_000);
  }

  /** The id of the innermost frame of the user's, or 0 if the thread has none. */
  int of(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (CallSite.isUsers(frame.getClassName())) {
        // The frame's own text would begin with its class loader and module.
        String type = frame.getClassName();
        String method = frame.getMethodName();
        return definitions.label(
            new StackTraceElement(type, method, frame.getFileName(), frame.getLineNumber())
                .toString());
      }
    }
    return 0;
  }
}
