package io.gangway.analysis.read;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Totals;
import io.gangway.analysis.model.Trace;
import java.util.LinkedHashMap;
import java.util.Map;

/** Adds up a rank's events, for a file that has no totals of its own. */
final class EventTotals {
  private final Trace trace;
  private final Calls calls;
  private final int rank;
  private final Map<Key, Sum> sums = new LinkedHashMap<>();

  private record Key(int name, int site, int flags) {}

  private static final class Sum {
    long calls;
    long nanos;
    long bytes;
    long moved;
    long excess;
  }

  private EventTotals(Trace trace, int rank) {
    this.trace = trace;
    this.rank = rank;
    calls = trace.calls();
  }

  /** Stores the totals of a rank whose events have been read, and whose clock is still its own. */
  static void add(Trace trace, int rank) {
    new EventTotals(trace, rank).store();
  }

  private void store() {
    Rank about = trace.rank(rank);
    Spans pauses = trace.spans(Spans.Type.TRACER);
    int making = pauses.from(rank);
    long begin = making < pauses.to(rank) && pauses.begin(making) == 0 ? pauses.end(making) : 0;
    begin = about.lostStart() ? trace.start(rank) : begin;
    int first = calls.from(rank);
    int last = first;
    while (last < calls.to(rank) && !calls.is(last, Calls.FINALIZE)) {
      last++;
    }
    long end = last < calls.to(rank) ? calls.begin(last) : trace.end(rank);

    // For each call, the time before it in which the main thread was inside MPI.
    long[] before = new long[last - first + 1];
    long mainUntil = 0;
    long anyUntil = 0;
    long anyInside = 0;
    for (int call = first; call < last; call++) {
      long own = 0;
      if (!calls.is(call, Calls.BACKGROUND)) {
        long until = Math.min(end, calls.end(call));
        count(call, until - calls.begin(call));
        anyInside += Math.max(0, until - Math.max(anyUntil, calls.begin(call)));
        anyUntil = Math.max(anyUntil, until);
        if (calls.thread(call) == Rank.MAIN_THREAD) {
          own = Math.max(0, until - Math.max(mainUntil, calls.begin(call)));
          mainUntil = Math.max(mainUntil, until);
        }
      }
      before[call - first + 1] = before[call - first] + own;
    }
    countBytes(last);
    countRegions(before, last, end);
    sums.forEach(
        (key, sum) ->
            trace
                .totals()
                .add(
                    new Totals.Row(
                        key.name,
                        key.site,
                        key.flags,
                        sum.calls,
                        sum.nanos,
                        sum.bytes,
                        sum.moved,
                        sum.excess,
                        0)));
    long collecting = trace.spans(Spans.Type.COLLECTION).amountIn(rank, begin, end);
    boolean complete = !about.lostStart() && about.ending() != Rank.Ending.CUT;
    long whole = Math.max(anyInside, end - begin);
    trace
        .totals()
        .setExtent(
            rank, new Totals.Extent(whole, before[last - first], anyInside, collecting, complete));
  }

  private Sum sumOf(int call) {
    int flags = calls.thread(call) == Rank.MAIN_THREAD ? 0 : Totals.OTHER_THREADS;
    return sums.computeIfAbsent(new Key(calls.name(call), calls.site(call), flags), k -> new Sum());
  }

  private void count(int call, long nanos) {
    Ops ops = trace.ops();
    long moved = 0;
    for (int op = calls.firstAwaited(call); op != Table.NONE; op = ops.nextAwaited(op)) {
      moved += ops.bytes(op);
    }
    Sum sum = sumOf(call);
    sum.calls++;
    sum.nanos += nanos;
    sum.moved += moved;
    sum.excess += calls.is(call, Calls.SPIN) ? nanos : Totals.excess(nanos, moved);
  }

  private void countBytes(int lastCall) {
    Ops ops = trace.ops();
    for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
      int call = ops.postCall(op);
      boolean moved =
          !ops.is(op, Ops.VOID | Ops.PROBE) && (ops.isDone(op) || !ops.is(op, Ops.RECEIVE));
      if (moved && call != Table.NONE && call < lastCall) {
        Sum sum = sumOf(call);
        sum.bytes += ops.bytes(op);
        sum.moved += ops.is(op, Ops.SEND) && ops.waitCall(op) != call ? ops.bytes(op) : 0;
      }
    }
  }

  private void countRegions(long[] before, int lastCall, long end) {
    Spans regions = trace.spans(Spans.Type.REGION);
    int first = calls.from(rank);
    for (int span = regions.from(rank); span < regions.to(rank); span++) {
      long from = regions.begin(span);
      long until = Math.max(from, Math.min(end, regions.end(span)));
      Sum sum = sums.computeIfAbsent(new Key(regions.name(span), 0, Totals.REGION), k -> new Sum());
      sum.calls++;
      sum.nanos += until - from;
      sum.moved +=
          before[Table.firstWhere(first, lastCall, call -> calls.begin(call) >= until) - first]
              - before[
                  Table.firstWhere(first, lastCall, call -> calls.begin(call) >= from) - first];
    }
  }
}
