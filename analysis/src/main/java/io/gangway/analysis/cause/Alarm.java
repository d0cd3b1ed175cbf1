package io.gangway.analysis.cause;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tells the delays that deserve an alarm from the waiting that every healthy job does. */
final class Alarm {
  /** A single delay counts if it is at least this part of the step that it ends. */
  private static final double STEP_SHARE = 0.1;

  /** Small delays count if together they are this part of the run. */
  private static final double RUN_SHARE = 0.15;

  /** Schedulers and JVMs that are warming up cause longer hiccups in healthy jobs. */
  private static final double NOISY = 2.5;

  /** A rank is a straggler if it makes others wait this many times as long as it waits itself. */
  private static final int ONE_SIDED = 3;

  private final Trace trace;
  private final long minDelay;

  /** When each rank first communicated with another. */
  private final long[] warmUpEnds;

  Alarm(Trace trace, long minDelay) {
    this.trace = trace;
    this.minDelay = minDelay;
    warmUpEnds = new long[trace.size()];
    Ops ops = trace.ops();
    for (Rank rank : trace.ranks()) {
      warmUpEnds[rank.id()] =
          trace.isTextLog() || rank.lostStart()
              ? Long.MIN_VALUE
              : IntStream.range(ops.from(rank.id()), ops.to(rank.id()))
                  .filter(op -> !ops.isSolitary(op))
                  .mapToLong(ops::begin)
                  .findFirst()
                  .orElse(Table.NEVER);
    }
  }

  /** Judges one occurrence, which the waiter met after working for {@code step}. */
  boolean isStriking(Cause.Key key, Cause.Occurrence occurrence, long step) {
    long length = occurrence.length() - occurrence.starved();
    if (key.kind() == Kind.PENDING_TRAFFIC) {
      return length >= minDelay / 5;
    }
    boolean starting = occurrence.from() < warmUpEnds[key.rank()];
    double needed = starting || key.reason() == Reason.DESCHEDULED ? NOISY * minDelay : minDelay;
    return occurrence.length() >= needed
        && length >= minDelay
        && length >= STEP_SHARE * step
        && !(starting && key.reason() == Reason.TRACING);
  }

  /** Returns the test of whether a cause deserves an alarm. */
  Predicate<Cause> among(List<Cause> causes, Waits waits) {
    long[] waited = new long[trace.size()];
    for (int wait = 0; wait < waits.size(); wait++) {
      waited[waits.rank(wait)] += waits.end(wait) - waits.begin(wait);
    }
    double much = Math.max((double) minDelay, RUN_SHARE * (trace.end() - trace.start()));
    // Every rank's collector may take its turn at holding the job up.
    long collecting =
        causes.stream()
            .filter(cause -> cause.key.reason() == Reason.GC)
            .mapToLong(cause -> cause.delay)
            .sum();
    // Where ranks have as much open as each other, they take turns at being named for it.
    long pending =
        causes.stream()
            .filter(cause -> cause.key.kind() == Kind.PENDING_TRAFFIC)
            .mapToLong(cause -> cause.delay - cause.starved)
            .sum();
    return cause -> {
      long delay = cause.delay - cause.starved;
      if (cause.striking || (cause.key.reason() == Reason.GC && collecting >= much)) {
        return true;
      }
      if (cause.key.kind() == Kind.PENDING_TRAFFIC) {
        return delay >= much / 5 || (pending >= much / 5 && 2 * delay >= pending);
      }
      if (cause.key.reason() == Reason.DESCHEDULED
          || cause.delay < cause.occurrences * Words.MILLISECOND) {
        return delay >= Math.max(2 * much, 10.0 * minDelay)
            && cause.delay >= ONE_SIDED * waited[cause.key.rank()];
      }
      boolean undriven =
          cause.key.kind() == Kind.STALLED_TRANSFER && cause.key.reason() != Reason.UNKNOWN;
      // The worst occurrence has been judged alone, so the others must carry some weight.
      return delay >= much
          && 2 * cause.worst.length() <= cause.delay
          && (undriven || cause.delay >= ONE_SIDED * waited[cause.key.rank()]);
    };
  }
}
