package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import io.gangway.analysis.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * What held a thread in a window of time.
 *
 * @param usage null if the window was not sampled, or is too short for samples to tell
 * @param inside the time that it spent inside MPI
 * @param longestCall the call in which it spent most of that
 */
record Conduct(
    Reason reason,
    long from,
    long until,
    long collecting,
    long tracing,
    Usage.@Nullable Amounts usage,
    long inside,
    int longestCall) {
  private static final long SHORTEST_SAMPLED = 2 * Words.MILLISECOND;
  private static final int MAX_CALLS = 1000;

  /** So short a time between two calls is a loop that does nothing but communicate. */
  private static final long NO_WORK = Words.MICROSECOND;

  /** The most that a fault is taken to cost: zeroing a huge page, or reading from a disk. */
  private static final long MINOR_FAULT = 200 * Words.MICROSECOND;

  private static final long MAJOR_FAULT = 5 * Words.MILLISECOND;

  /** Measures a window, and names what explains most of it. */
  static Conduct of(Trace trace, int rank, int thread, long from, long until) {
    Calls calls = trace.calls();
    long inside = 0;
    long longest = 0;
    int longestCall = Table.NONE;
    int last = calls.lastBy(rank, until - 1);
    long next = until;
    for (int call = last; call >= calls.from(rank); call--) {
      if (last - call == MAX_CALLS) {
        // The rest of the window is taken to be like the part that was looked at.
        inside = (long) ((double) inside * (until - from) / Math.max(1, until - next));
        break;
      }
      if (calls.thread(call) == thread && !calls.is(call, Calls.BACKGROUND)) {
        long overlap = Math.min(until, calls.end(call)) - Math.max(from, calls.begin(call));
        if (overlap > longest) {
          longest = overlap;
          longestCall = call;
        }
        long gap = next - Math.max(from, calls.end(call));
        inside += Math.max(0, overlap) + (gap > 0 && gap < NO_WORK && next < until ? gap : 0);
        next = calls.begin(call);
        if (calls.begin(call) <= from) {
          break;
        }
      }
    }
    Conduct measured =
        new Conduct(
            trace.isTextLog() || 2 * inside > until - from ? Reason.UNKNOWN : Reason.COMPUTING,
            from,
            until,
            trace.spans(Spans.Type.COLLECTION).amountIn(rank, from, until),
            trace.spans(Spans.Type.TRACER).amountIn(rank, from, until),
            until - from < SHORTEST_SAMPLED
                ? null
                : trace.usage().between(rank, thread, from, until),
            inside,
            longestCall);
    return measured.explaining(until - from, null);
  }

  /** Names the pause that explains {@code delay}, beyond what {@code usual} suffered as well. */
  Conduct explaining(long delay, @Nullable Conduct usual) {
    Reason best = reason;
    double bestShare = 1;
    for (Reason pause : Reason.values()) {
      double share =
          (pause(pause) - (usual == null ? 0 : usual.pause(pause))) / (needed(pause) * delay);
      if (share > bestShare) {
        best = pause;
        bestShare = share;
      }
    }
    return withReason(best);
  }

  Conduct withReason(Reason other) {
    return other == reason
        ? this
        : new Conduct(other, from, until, collecting, tracing, usage, inside, longestCall);
  }

  /** Returns the time that one kind of pause took. */
  long pause(Reason pause) {
    return switch (pause) {
      case GC -> collecting;
      case TRACING -> tracing;
      case PAGE_FAULTS -> usage == null ? 0 : faultTime(usage);
      case DESCHEDULED -> usage == null ? 0 : usage.lost();
      default -> 0;
    };
  }

  private long faultTime(Usage.Amounts used) {
    long asleep = Math.max(0, until - from - used.cpu() - used.lost() - collecting);
    return Math.min(used.kernel(), used.minorFaults() * MINOR_FAULT)
        + Math.min(asleep, used.majorFaults() * MAJOR_FAULT);
  }

  /** Any work loses some CPU time on a shared machine, so that must explain nearly all. */
  private static double needed(Reason pause) {
    return switch (pause) {
      case DESCHEDULED -> 0.8;
      case PAGE_FAULTS -> 0.3;
      default -> 0.5;
    };
  }
}
