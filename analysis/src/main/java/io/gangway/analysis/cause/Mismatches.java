package io.gangway.analysis.cause;

import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds where the members of a communicator first disagreed on a collective. */
final class Mismatches {
  /** Every member gives these the same number of bytes. */
  private static final Set<String> EQUAL_SIZES =
      Set.of("MPI_Bcast", "MPI_Ibcast", "MPI_Allreduce", "MPI_Iallreduce");

  private static final int MAX_VERSIONS = 4;

  private final Trace trace;
  private final Ops ops;

  /** By communicator. What follows a mismatch is only its consequence. */
  private final Map<Integer, int[]> firsts = new TreeMap<>();

  private Mismatches(Trace trace) {
    this.trace = trace;
    ops = trace.ops();
  }

  /** Returns the mismatches, and those of the hangs that none of them explains. */
  static List<Finding> among(Trace trace, List<Finding> hangs) {
    Mismatches finder = new Mismatches(trace);
    CollectiveMatcher.forEach(trace.ops(), finder::check);
    List<Finding> others = new ArrayList<>(hangs);
    List<Finding> findings = new ArrayList<>();
    for (int[] members : finder.firsts.values()) {
      BitSet stuck = new BitSet();
      IntStream.of(members)
          .filter(op -> !finder.ops.isDone(op))
          .forEach(op -> stuck.set(finder.ops.rank(op)));
      List<Finding> caused = others.stream().filter(h -> h.waiters().intersects(stuck)).toList();
      others.removeAll(caused);
      findings.add(finder.finding(members, caused));
    }
    findings.addAll(others);
    return findings;
  }

  private void check(int[] members) {
    int first = members[0];
    for (int member : members) {
      // Native code may have made some ranks' part of a collective, and the counts are then off.
      if (trace.rank(ops.rank(member)).opaque()) {
        return;
      }
    }
    for (int member : members) {
      if (!agree(first, member)) {
        firsts.merge(
            ops.comm(first),
            members,
            (known, other) -> ops.sequence(other[0]) - ops.sequence(known[0]) < 0 ? other : known);
        return;
      }
    }
  }

  private boolean agree(int one, int other) {
    int name = trace.calls().name(ops.postCall(one));
    int otherName = trace.calls().name(ops.postCall(other));
    if (name != otherName) {
      return name == 0 || otherName == 0;
    }
    return (ops.peer(one) == ops.peer(other) && ops.bytes(one) == ops.bytes(other))
        || describe(one).equals(describe(other));
  }

  /** Words a call with all that the members must agree on. */
  private String describe(int op) {
    String function = trace.function(ops.postCall(op));
    // Persistent collectives may start in any order, and two groups see a root differently.
    if (function.equals("MPI_Start") || trace.communicators().isInter(ops.comm(op))) {
      return function;
    }
    return function
        + (EQUAL_SIZES.contains(function) ? Words.format(" of %,d B", ops.bytes(op)) : "")
        + (ops.peer(op) >= 0 ? " with root " + ops.peer(op) : "");
  }

  private Finding finding(int[] members, List<Finding> hangs) {
    Map<String, List<Integer>> byCall = new LinkedHashMap<>();
    for (int op : members) {
      byCall.computeIfAbsent(describe(op), call -> new ArrayList<>()).add(op);
    }
    // The fewest are taken to be wrong, and of equally few the latest.
    List<List<Integer>> versions =
        byCall.values().stream()
            .sorted(
                Comparator.<List<Integer>>comparingInt(List::size)
                    .thenComparingLong(group -> -ops.begin(group.get(0))))
            .toList();
    List<String> evidence = new ArrayList<>();
    versions.stream().limit(MAX_VERSIONS).forEach(group -> evidence.add(line(group)));
    int odd = versions.get(0).get(0);
    int rank = ops.rank(odd);
    int call = ops.postCall(odd);
    BitSet waiters = new BitSet();
    hangs.forEach(hang -> waiters.or(hang.waiters()));
    String summary =
        Words.format(
            "The members of %s disagree on their collective number %,d: rank %d called %s, and rank %d called %s. %s",
            trace.communicators().name(ops.comm(odd)),
            Integer.toUnsignedLong(ops.sequence(odd)) + 1,
            rank,
            describe(odd),
            ops.rank(versions.get(versions.size() - 1).get(0)),
            describe(versions.get(versions.size() - 1).get(0)),
            hangs.isEmpty() ? "Results from then on may be wrong." : "The job cannot go on.");
    String advice =
        "Every member must call the same collectives in the same order, with the same root and size. Look for a branch on the rank or a loop count that differs. GANGWAY_CHECK_COLLECTIVES=on stops the job at the mistake.";
    long from = ops.begin(odd);
    return new Finding(
        Kind.MISMATCHED_COLLECTIVES,
        rank,
        Reason.UNKNOWN,
        hangs.stream().mapToLong(Finding::delay).max().orElse(0),
        hangs.stream().mapToLong(Finding::lost).sum(),
        1,
        waiters,
        ranks(IntStream.of(members)),
        new Finding.Place(
            from,
            Math.max(from, trace.calls().end(call)),
            trace.site(rank, call),
            trace.lastName(Spans.Type.REGION, rank, trace.calls().thread(call), from, from)),
        new Finding.Story(
            summary, evidence, advice, hangs.isEmpty() ? List.of() : hangs.get(0).story().cycle()));
  }

  private String line(List<Integer> group) {
    int op = group.get(0);
    String site = trace.site(ops.rank(op), ops.postCall(op));
    return Words.format(
        "%s called %s%s.",
        Words.capital(Words.ranks(ranks(group.stream().mapToInt(member -> member)))),
        describe(op),
        site.isEmpty() ? "" : " at " + site);
  }

  private BitSet ranks(IntStream members) {
    BitSet ranks = new BitSet();
    members.forEach(op -> ranks.set(ops.rank(op)));
    return ranks;
  }
}
