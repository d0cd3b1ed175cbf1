package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import io.gangway.analysis.model.Words;

/**
 * Measures what a busy machine took from a rank's work, which looks like more work to the others.
 */
final class Crowding {
  /** Samples cannot tell shorter stretches apart. */
  private static final long STRETCH = 10 * Words.MILLISECOND;

  private Crowding() {}

  /** Returns at most how long the main thread was denied a CPU between its calls from then on. */
  static long deniedOutsideMpi(Trace trace, int rank, long since) {
    Calls calls = trace.calls();
    long denied = 0;
    long from = Math.max(since, trace.start(rank));
    long left = from;
    long outside = 0;
    for (int call = calls.from(rank), to = calls.to(rank); call < to; call++) {
      if (calls.thread(call) != Rank.MAIN_THREAD
          || calls.is(call, Calls.BACKGROUND)
          || calls.begin(call) < left) {
        continue;
      }
      outside += calls.begin(call) - left;
      left = calls.end(call);
      boolean longCall = left - calls.begin(call) >= STRETCH;
      if (longCall || calls.begin(call) - from >= STRETCH) {
        Usage.Amounts used = trace.usage().between(rank, Rank.MAIN_THREAD, from, calls.begin(call));
        denied += used == null ? 0 : Math.min(outside, used.lost());
        from = longCall ? left : calls.begin(call);
        outside = 0;
      }
    }
    return denied;
  }
}
