package io.gangway.analysis.cause;

import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Splits the time of collectives: the wait for the last rank, pending traffic, and the rest. */
public final class Splits extends Table {
  /** The slowest transfer that passes as normal: 100 MB/s. */
  static final long NANOS_PER_BYTE = 10;

  /** The library's work on a message, whatever its size, as so many bytes. */
  private static final long MESSAGE_OVERHEAD = 200;

  /** A message that stays open longer is not moving, and is not charged to further collectives. */
  private static final int MAX_CARRIERS = 4;

  private static final int CARRIED = 8;
  private static final int PENDING = 16;
  private static final int CARRIER = 24;
  private static final int LAGGARD = 28;

  private final Trace trace;
  private final Ops ops;
  private final Map<Long, Long> usualTimes = new HashMap<>();
  private final Map<Integer, Integer> sizes = new HashMap<>();

  /** One rank's time in a collective. {@code tracing} is the last rank's tracer making it wait. */
  public record Split(long waiting, long tracing, long pending, long own) {
    /** Returns the sum of the parts. */
    public long total() {
      return waiting + tracing + pending + own;
    }
  }

  Splits(Trace trace) {
    super(trace.scratch(), 32, 1);
    this.trace = trace;
    ops = trace.ops();
    trace.ranks().forEach(rank -> markCarried(rank.id()));
    CollectiveMatcher.forEach(ops, this::findLastArrivals);
    CollectiveMatcher.forEach(ops, this::divideRemainders);
  }

  /** Splits the time for which one member's call was blocked. */
  public Split split(int op) {
    int call = ops.waitCall(op);
    if (call == NONE) {
      return new Split(0, 0, 0, 0);
    }
    long begin = trace.calls().begin(call);
    long ready = ready(op);
    long tracing =
        ready == begin
            ? 0
            : Math.min(
                ready - begin,
                trace.spans(Spans.Type.TRACER).amountIn(ops.rank(ops.partner(op)), begin, ready));
    return new Split(ready - begin - tracing, tracing, pending(op), remainder(op) - pending(op));
  }

  long pending(int op) {
    return ops.detail(op) == NONE ? 0 : getLong(ops.detail(op), PENDING);
  }

  long carried(int op) {
    return ops.detail(op) == NONE ? 0 : getLong(ops.detail(op), CARRIED);
  }

  /** Returns the member with the most traffic open, if {@link #pending} is above 0. */
  int carrier(int op) {
    return getInt(ops.detail(op), CARRIER);
  }

  /** Returns the member that seems to have held a slow collective up after all had entered. */
  int laggard(int op) {
    return ops.detail(op) == NONE ? NONE : getInt(ops.detail(op), LAGGARD);
  }

  private long ready(int op) {
    long begin = trace.calls().begin(ops.waitCall(op));
    long end = trace.calls().end(ops.waitCall(op));
    return ops.partner(op) == NONE
        ? begin
        : Math.max(begin, Math.min(end, ops.begin(ops.partner(op))));
  }

  private long remainder(int op) {
    return ops.waitCall(op) == NONE ? 0 : trace.calls().end(ops.waitCall(op)) - ready(op);
  }

  private int row(int op) {
    if (ops.detail(op) == NONE) {
      ops.setDetail(op, addRow(ops.begin(op)));
      setInt(ops.detail(op), LAGGARD, NONE);
    }
    return ops.detail(op);
  }

  /** Adds each message to the blocking collectives during which both its sides were posted. */
  private void markCarried(int rank) {
    int[] blocking =
        IntStream.range(ops.from(rank), ops.to(rank))
            .filter(
                op ->
                    ops.is(op, Ops.COLLECTIVE)
                        && ops.waitCall(op) == ops.postCall(op)
                        && ops.isDone(op))
            .toArray();
    int next = 0;
    for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
      while (next < blocking.length && ops.done(blocking[next]) <= ops.begin(op)) {
        next++;
      }
      if (next == blocking.length || ops.done(op) <= ops.begin(blocking[next])) {
        continue;
      }
      int partner = ops.partner(op);
      if (partner == NONE
          || !ops.is(op, Ops.SEND | Ops.RECEIVE)
          || ops.waitCall(op) == ops.postCall(op)
          || !ops.isDone(op)) {
        continue;
      }
      long posted = Math.max(ops.begin(op), ops.begin(partner));
      int first = firstWhere(next, blocking.length, i -> ops.done(blocking[i]) > posted);
      for (int i = first;
          i < Math.min(blocking.length, first + MAX_CARRIERS)
              && ops.begin(blocking[i]) < ops.done(op);
          i++) {
        long bytes = ops.bytes(ops.is(op, Ops.SEND) ? op : partner);
        setLong(row(blocking[i]), CARRIED, carried(blocking[i]) + bytes + MESSAGE_OVERHEAD);
      }
    }
  }

  private void findLastArrivals(int[] members) {
    int last = members[0];
    for (int member : members) {
      last = ops.begin(member) > ops.begin(last) ? member : last;
    }
    boolean whole =
        members.length
            >= sizes.computeIfAbsent(
                ops.comm(last), comm -> trace.communicators().members(comm).length);
    int[] byArrival = {};
    long longest = 0;
    long carried = 0;
    for (int member : members) {
      if (!whole) {
        ops.mark(member, Ops.UNKNOWABLE);
      }
      if (ops.is(member, Ops.SYNCHRONOUS) || ops.done(member) >= ops.begin(last)) {
        ops.setPartner(member, last);
      } else {
        // A member may leave a rooted collective before others enter, and did not wait for those.
        int[] sorted =
            byArrival.length > 0
                ? byArrival
                : IntStream.of(members)
                    .boxed()
                    .sorted(Comparator.comparingLong(ops::begin))
                    .mapToInt(op -> op)
                    .toArray();
        byArrival = sorted;
        ops.setPartner(
            member,
            sorted[firstWhere(1, sorted.length, i -> ops.begin(sorted[i]) > ops.done(member)) - 1]);
      }
      longest = Math.max(longest, remainder(member));
      carried += carried(member);
    }
    if (whole && carried == 0) {
      usualTimes.merge(likeness(last), longest, Math::min);
    }
  }

  private long likeness(int op) {
    return (long) ops.comm(op) << Integer.SIZE | trace.calls().name(ops.postCall(op));
  }

  private void divideRemainders(int[] members) {
    int carrier = members[0];
    int slowest = members[0];
    for (int member : members) {
      carrier = carried(member) > carried(carrier) ? member : carrier;
      slowest = remainder(member) > remainder(slowest) ? member : slowest;
    }
    if (ops.is(carrier, Ops.UNKNOWABLE)) {
      return;
    }
    long carried = carried(carrier);
    if (carried > 0) {
      long usual = usualTimes.getOrDefault(likeness(carrier), 0L);
      for (int member : members) {
        double share = carried / ((double) carried + ops.bytes(member));
        long excess = (long) (share * Math.max(0, remainder(member) - usual));
        setLong(row(member), PENDING, Math.max(0, Math.min(excess, carried * NANOS_PER_BYTE)));
        setInt(row(member), CARRIER, carrier);
      }
    }
    if (remainder(slowest) - pending(slowest) >= WaitFinder.NOTICEABLE) {
      int laggard = findLaggard(members, ready(slowest), ready(slowest) + remainder(slowest));
      for (int member : members) {
        setInt(row(member), LAGGARD, laggard);
      }
    }
  }

  private int findLaggard(int[] members, long from, long until) {
    int laggard = NONE;
    long most = 0;
    for (int member : members) {
      int rank = ops.rank(member);
      Conduct conduct =
          Conduct.of(trace, rank, trace.calls().thread(ops.postCall(member)), from, until);
      long away =
          Math.max(
              trace.calls().absence(rank, from, until),
              ops.done(member) > from + (until - from) / 2 ? conduct.pause(conduct.reason()) : 0);
      if (away > most) {
        most = away;
        laggard = member;
      }
    }
    return laggard;
  }
}
