package io.gangway.analysis.match;

import io.gangway.analysis.model.Clock;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/** Puts all ranks on the first rank's clock, along the pairs whose messages bound them best. */
public final class ClockAligner {
  /** Enough pairs to connect the ranks, without the square of their number in an all-to-all. */
  private static final int PAIRS_PER_RANK = 16;

  /** A rank may be descheduled between its readings of the wall clock and the monotonic one. */
  private static final long EPOCH_SLACK = 100 * Words.MILLISECOND;

  private final Trace trace;
  private final Ops ops;
  private final long span;
  private final Map<Long, ClockBounds> pairs = new HashMap<>();
  private final int[] pairCounts;
  private final Map<Integer, List<Step>> edges = new HashMap<>();

  /**
   * How the clocks were aligned.
   *
   * @param shared whether all ranks read one clock, so that nothing had to be estimated
   * @param uncertainty the largest error that the messages leave possible, in nanoseconds
   * @param unaligned the ranks that no message ties to the first
   */
  public record Result(boolean shared, long uncertainty, double largestDrift, BitSet unaligned) {}

  /** A rank, and the conversion of its times to those of the rank that it is reached from. */
  private record Step(int rank, Clock clock, long uncertainty) {}

  private ClockAligner(Trace trace) {
    this.trace = trace;
    ops = trace.ops();
    span = trace.end();
    pairCounts = new int[trace.size()];
  }

  /** Aligns a trace whose messages and collectives have been matched. */
  public static Result align(Trace trace) {
    ClockAligner aligner = new ClockAligner(trace);
    aligner.collectBounds();
    return aligner.spread(aligner.connect());
  }

  private void collectBounds() {
    for (int op = 0; op < ops.size(); op++) {
      int partner = ops.partner(op);
      if (partner != Table.NONE && ops.is(op, Ops.RECEIVE | Ops.SYNCHRONOUS)) {
        precedes(partner, op);
      }
    }
    CollectiveMatcher.forEach(
        ops,
        members -> {
          int first = members[0];
          for (int member : members) {
            if (ops.is(first, Ops.SYNCHRONOUS)
                && ops.is(member, Ops.SYNCHRONOUS)
                && !trace.communicators().isInter(ops.comm(first))) {
              precedes(first, member);
              precedes(member, first);
            }
          }
        });
  }

  /** Notes that {@code cause} was posted before {@code effect} could complete. */
  private void precedes(int cause, int effect) {
    int from = ops.rank(cause);
    int to = ops.rank(effect);
    long seen = ops.done(effect);
    if (ops.is(effect, Ops.RECEIVE) && ops.detail(effect) != Table.NONE) {
      seen = Math.min(seen, trace.transfers().matched(ops.detail(effect)));
    }
    if (from == to || seen == Table.NEVER || ops.is(effect, Ops.VOID)) {
      return;
    }
    long key = (long) Math.min(from, to) * trace.size() + Math.max(from, to);
    ClockBounds bounds = pairs.get(key);
    if (bounds == null) {
      if (Math.min(pairCounts[from], pairCounts[to]) >= PAIRS_PER_RANK) {
        return;
      }
      pairCounts[from]++;
      pairCounts[to]++;
      bounds = new ClockBounds(span);
      pairs.put(key, bounds);
    }
    if (from < to) {
      bounds.firstPrecedes(ops.begin(cause), seen);
    } else {
      bounds.secondPrecedes(seen, ops.begin(cause));
    }
  }

  /** Builds the edges between ranks, and tells whether all ranks share one clock. */
  private boolean connect() {
    // Containers on one host can have clocks of their own, so a shared clock must pass a check.
    Set<String> distrusted = new HashSet<>(Set.of(""));
    pairs.forEach(
        (key, bounds) -> {
          Rank first = trace.rank((int) (key / trace.size()));
          Rank second = trace.rank((int) (key % trace.size()));
          if (first.clockName().equals(second.clockName())
              && !bounds.allows(first.anchor() - second.anchor())) {
            distrusted.add(first.clockName());
          }
        });
    Map<String, Rank> firstOnClock = new HashMap<>();
    for (Rank rank : trace.ranks()) {
      Rank first = firstOnClock.putIfAbsent(rank.clockName(), rank);
      if (first != null
          && (Math.abs((double) first.epoch() - rank.epoch()) > EPOCH_SLACK
              || Math.abs((double) first.anchor() - rank.anchor()) > 3600.0 * Words.SECOND)) {
        distrusted.add(rank.clockName());
      }
    }
    for (Rank rank : trace.ranks()) {
      Rank first = Objects.requireNonNull(firstOnClock.get(rank.clockName()));
      if (!distrusted.contains(rank.clockName())) {
        addEdge(first.id(), rank.id(), new Clock(first.anchor() - rank.anchor(), 0), 0);
      }
    }
    if (firstOnClock.size() == 1 && !distrusted.containsAll(firstOnClock.keySet())) {
      return true;
    }
    pairs.forEach(
        (key, bounds) -> {
          ClockBounds.Fit fit = bounds.fit(!trace.isTextLog());
          addEdge(
              (int) (key / trace.size()),
              (int) (key % trace.size()),
              fit.clock(),
              1 + fit.uncertainty());
        });
    return false;
  }

  private void addEdge(int first, int second, Clock firstToSecond, long uncertainty) {
    edges
        .computeIfAbsent(first, rank -> new ArrayList<>())
        .add(new Step(second, firstToSecond.inverse(), uncertainty));
    edges
        .computeIfAbsent(second, rank -> new ArrayList<>())
        .add(new Step(first, firstToSecond, uncertainty));
  }

  /** Reaches each rank by the path of least uncertainty. */
  private Result spread(boolean shared) {
    BitSet done = new BitSet();
    BitSet unaligned = new BitSet();
    long uncertainty = 0;
    double drift = 0;
    PriorityQueue<Step> reached = new PriorityQueue<>(Comparator.comparingLong(Step::uncertainty));
    for (Rank root : trace.ranks()) {
      boolean detached = !done.isEmpty();
      reached.add(new Step(root.id(), Clock.SAME, 0));
      while (!reached.isEmpty()) {
        Step step = reached.remove();
        if (done.get(step.rank)) {
          continue;
        }
        done.set(step.rank);
        unaligned.set(step.rank, detached);
        trace.align(step.rank, step.clock);
        uncertainty = Math.max(uncertainty, step.uncertainty);
        drift = Math.max(drift, Math.abs(step.clock.drift()));
        for (Step edge : edges.getOrDefault(step.rank, List.of())) {
          reached.add(
              new Step(
                  edge.rank, edge.clock.then(step.clock), step.uncertainty + edge.uncertainty));
        }
      }
    }
    return new Result(shared, uncertainty, drift, unaligned);
  }
}
