package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells from the samples which of the program's methods late ranks ran while others waited. */
final class Methods {
  private static final int MAX_METHODS = 5;

  private final Trace trace;
  private final Spans stacks;

  /** By cause: its rank's samples, counted from the rank's first. */
  private final Map<Integer, BitSet> samples = new HashMap<>();

  Methods(Trace trace, Waits waits) {
    this.trace = trace;
    stacks = trace.spans(Spans.Type.STACK);
    for (int wait = 0; stacks.size() > 0 && wait < waits.size(); wait++) {
      int peer = waits.peer(wait);
      for (int span = stacks.lastBy(peer, waits.end(wait));
          waits.ownCause(wait) != Table.NONE
              && span >= stacks.from(peer)
              && stacks.end(span) >= waits.begin(wait);
          span--) {
        if (!isInCall(peer, span)) {
          samples
              .computeIfAbsent(waits.ownCause(wait), cause -> new BitSet())
              .set(span - stacks.from(peer));
        }
      }
    }
  }

  private boolean isInCall(int rank, int span) {
    Calls calls = trace.calls();
    int last = calls.lastBy(rank, stacks.begin(span));
    for (int call = last; call >= calls.from(rank) && last - call < 100; call--) {
      if (calls.thread(call) == stacks.thread(span) && !calls.is(call, Calls.BACKGROUND)) {
        return calls.end(call) > stacks.end(span);
      }
    }
    return false;
  }

  /** Shares the causes' delays out among the methods, most time first. */
  List<Finding.Method> of(Collection<Cause> causes) {
    Map<Integer, BitSet> byRank = new HashMap<>();
    long delay = 0;
    for (Cause cause : causes) {
      delay += cause.delay;
      byRank
          .computeIfAbsent(cause.key.rank(), rank -> new BitSet())
          .or(samples.getOrDefault(cause.number, new BitSet()));
    }
    Map<String, Long> counts = new TreeMap<>();
    byRank.forEach(
        (rank, seen) ->
            seen.stream()
                .map(sample -> stacks.from(rank) + sample)
                .filter(span -> stacks.name(span) != 0)
                .forEach(span -> counts.merge(method(span), 1L, Long::sum)));
    double each = delay / counts.values().stream().mapToDouble(count -> count).sum();
    return counts.entrySet().stream()
        .map(
            seen ->
                new Finding.Method(seen.getKey(), (long) (each * seen.getValue()), seen.getValue()))
        .sorted(Comparator.comparingLong(Finding.Method::nanos).reversed())
        .limit(MAX_METHODS)
        .toList();
  }

  private String method(int span) {
    String site = trace.names().text(stacks.name(span));
    return site.indexOf('(') < 0 ? site : site.substring(0, site.indexOf('('));
  }
}
