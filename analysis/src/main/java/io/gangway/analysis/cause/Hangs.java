package io.gangway.analysis.cause;

import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the ranks of a killed job that could never have gone on, and what they waited for. */
final class Hangs {
  private final Trace trace;
  private final Calls calls;
  private final Ops ops;
  private final long minDelay;
  private final Map<Integer, Blocked> blocked = new TreeMap<>();
  private final Map<Integer, int[]> absentees = new HashMap<>();
  private final Map<Integer, int[]> members = new HashMap<>();
  private final long[] lastInMpi;

  /** The ranks that will do nothing more: those that hang, and those that are gone. */
  private final BitSet stuck = new BitSet();

  /** A call that never returned, and its operations whose other side never came. */
  private record Blocked(int call, List<Integer> lacking, boolean needsOne) {}

  /** A rank's hopeless wait for another. */
  record Link(int rank, int call, int op, int peer) {}

  /** A cycle of waits, or, if {@code gone} is a rank, the waits for it. */
  record Hang(List<Link> core, int gone, BitSet waiters) {}

  Hangs(Trace trace, long minDelay) {
    this.trace = trace;
    this.minDelay = minDelay;
    calls = trace.calls();
    ops = trace.ops();
    lastInMpi = new long[trace.size()];
    if (trace.ranks().stream().anyMatch(Hangs::wasStopped)) {
      CollectiveMatcher.forEach(ops, this::findAbsentees);
    }
    long end = trace.end();
    trace.ranks().forEach(rank -> examine(rank, end));
    boolean freed = true;
    while (freed) {
      freed = false;
      for (int rank : blocked.keySet()) {
        if (stuck.get(rank) && hopeless(rank) == null) {
          stuck.clear(rank);
          freed = true;
        }
      }
    }
  }

  boolean isStuck(int rank) {
    return stuck.get(rank);
  }

  /** Tells whether a rank had been blocked on this operation for long when its trace ended. */
  boolean isBlockedOn(int op) {
    Blocked state = blocked.get(ops.rank(op));
    return state != null && state.lacking.contains(op);
  }

  long lastInMpi(int rank) {
    return lastInMpi[rank];
  }

  /** Tells whether an operation never completed because its other side never came. */
  boolean lacksPeer(int op) {
    if (ops.isDone(op) || ops.is(op, Ops.FREED | Ops.VOID)) {
      return false;
    }
    return ops.is(op, Ops.COLLECTIVE) ? absentees.containsKey(op) : ops.partner(op) == Table.NONE;
  }

  /** Returns a rank that an operation which lacks its peer waited for; negative if any would do. */
  int awaitedRank(int op) {
    return ops.is(op, Ops.COLLECTIVE) ? targets(op)[0] : ops.peer(op);
  }

  /** Groups the hanging ranks by where their waits lead. */
  List<Hang> hangs() {
    Map<Integer, Link> links = new TreeMap<>();
    blocked.keySet().stream()
        .filter(stuck::get)
        .forEach(rank -> links.put(rank, Objects.requireNonNull(hopeless(rank))));
    List<Hang> hangs = new ArrayList<>();
    Map<Integer, Hang> byRank = new HashMap<>();
    for (int start : links.keySet()) {
      Map<Integer, Link> path = new LinkedHashMap<>();
      int rank = start;
      for (Link link = links.get(rank);
          link != null && !byRank.containsKey(rank) && !path.containsKey(rank);
          link = links.get(rank)) {
        path.put(rank, link);
        rank = link.peer;
      }
      int end = rank;
      Hang hang = byRank.get(end);
      if (hang == null) {
        hang =
            path.containsKey(end)
                ? new Hang(
                    path.values().stream().dropWhile(link -> link.rank != end).toList(),
                    Table.NONE,
                    new BitSet())
                : new Hang(
                    links.values().stream().filter(link -> link.peer == end).toList(),
                    end,
                    new BitSet());
        hangs.add(hang);
        byRank.put(end, hang);
      }
      for (int waiter : path.keySet()) {
        hang.waiters.set(waiter);
        byRank.put(waiter, hang);
      }
    }
    return hangs;
  }

  /** Returns how long a rank had been blocked when its trace ended. */
  long blockedFor(int rank) {
    Blocked state = blocked.get(rank);
    return state == null ? 0 : trace.end(rank) - calls.begin(state.call);
  }

  /** Tells whether the rank finished, or had begun to. */
  boolean hasFinished(int rank) {
    int call = mainCall(rank);
    return trace.rank(rank).ending() == Rank.Ending.FINISHED
        || (wasStopped(trace.rank(rank))
            && call != Table.NONE
            && calls.is(call, Calls.FINALIZE)
            && trace.end(rank) - calls.begin(call) >= minDelay);
  }

  private static boolean wasStopped(Rank rank) {
    return rank.ending() == Rank.Ending.KILLED || rank.ending() == Rank.Ending.ABORTED;
  }

  private int mainCall(int rank) {
    return lastCall(rank, call -> calls.thread(call) == Rank.MAIN_THREAD);
  }

  private int lastCall(int rank, IntPredicate test) {
    for (int call = calls.to(rank) - 1; call >= calls.from(rank); call--) {
      if (!calls.is(call, Calls.BACKGROUND) && test.test(call)) {
        return call;
      }
    }
    return Table.NONE;
  }

  private void examine(Rank rank, long jobEnd) {
    int id = rank.id();
    lastInMpi[id] =
        IntStream.range(calls.from(id), calls.to(id))
            .mapToLong(calls::end)
            .max()
            .orElse(trace.end(id));
    if (hasFinished(id)) {
      stuck.set(id);
    } else if (wasStopped(rank)) {
      Blocked state = blockedIn(id, mainCall(id));
      if (state == null && isMainIdle(id)) {
        state = blockedIn(id, lastCall(id, call -> true));
      }
      if (state != null) {
        blocked.put(id, state);
      }
      // Launchers take a moment to kill all ranks, so only a clearly earlier end is a death.
      stuck.set(id, state != null || jobEnd - trace.end(id) > 5 * Words.SECOND);
    }
  }

  private boolean isMainIdle(int rank) {
    Usage.Amounts used =
        trace.usage().between(rank, Rank.MAIN_THREAD, trace.end(rank) - minDelay, trace.end(rank));
    return used == null || 10 * (used.cpu() + used.lost()) < minDelay;
  }

  private @Nullable Blocked blockedIn(int rank, int call) {
    if (call == Table.NONE || calls.end(call) - calls.begin(call) < minDelay) {
      return null;
    }
    boolean spinning =
        calls.is(call, Calls.SPIN)
            && calls.firstAwaited(call) == Table.NONE
            && trace.end(rank) - calls.end(call) < minDelay;
    if (!spinning && !calls.is(call, Calls.OPEN)) {
      return null;
    }
    List<Integer> open =
        IntStream.range(ops.from(rank), ops.to(rank))
            .filter(
                op ->
                    !ops.isDone(op)
                        && !ops.is(op, Ops.FREED | Ops.VOID)
                        && (spinning || ops.waitCall(op) == call))
            .boxed()
            .toList();
    List<Integer> lacking = open.stream().filter(this::lacksPeer).toList();
    boolean needsOne = spinning || calls.is(call, Calls.ANY);
    return lacking.isEmpty() || (needsOne && lacking.size() < open.size())
        ? null
        : new Blocked(call, lacking, needsOne);
  }

  /** Notes, for each member still in a collective, who never entered it or entered another. */
  private void findAbsentees(int[] present) {
    Map<Integer, int[]> byFunction = new HashMap<>();
    for (int op : present) {
      if (!ops.isDone(op)) {
        int[] absent =
            byFunction.computeIfAbsent(
                calls.name(ops.postCall(op)),
                function -> {
                  BitSet entered = new BitSet();
                  IntStream.of(present)
                      .filter(other -> calls.name(ops.postCall(other)) == function)
                      .forEach(other -> entered.set(ops.rank(other)));
                  return IntStream.of(members(ops.comm(op)))
                      .filter(rank -> rank < 0 || !entered.get(rank))
                      .toArray();
                });
        if (absent.length > 0) {
          absentees.put(op, absent);
        }
      }
    }
  }

  private int[] members(int comm) {
    return members.computeIfAbsent(comm, trace.communicators()::members);
  }

  private int[] targets(int op) {
    if (ops.is(op, Ops.COLLECTIVE)) {
      return Objects.requireNonNull(absentees.get(op));
    }
    return ops.peer(op) == Ops.ANY && ops.comm(op) != Table.NONE
        ? members(ops.comm(op))
        : new int[] {ops.peer(op)};
  }

  /** Returns a wait of the rank that nothing can end, if its call cannot return without it. */
  private @Nullable Link hopeless(int rank) {
    Blocked state = Objects.requireNonNull(blocked.get(rank));
    Link found = null;
    for (int op : state.lacking) {
      int peer = stuckTarget(op);
      if (peer == Table.NONE && state.needsOne) {
        return null;
      }
      if (peer != Table.NONE && found == null) {
        found = new Link(rank, state.call, op, peer);
      }
    }
    return found;
  }

  private int stuckTarget(int op) {
    boolean collective = ops.is(op, Ops.COLLECTIVE);
    int found = Table.NONE;
    for (int target : targets(op)) {
      if (target >= 0 && stuck.get(target) && (collective || !ops.is(op, Ops.UNKNOWABLE))) {
        found = found == Table.NONE || found == ops.rank(op) ? target : found;
      } else if (!collective) {
        return Table.NONE;
      }
    }
    return found;
  }
}
