package io.gangway.analysis.otf2;

import static io.gangway.analysis.otf2.Fields.UNDEFINED;

import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.model.Communicators;
import io.gangway.analysis.model.Group;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The messages and collectives that the archive holds, and their communicators.
 *
 * <p>Those of which a part is missing stay out. Readers pair sends and receives by counting, so one
 * half of a message would shift all later ones, and Scalasca, which replays them, would hang.
 */
final class Exchanges {
  private static final long ROOT_IS_SELF = 0xffff_fffeL;
  private static final long ROOT_IN_THIS_GROUP = 0xffff_fffdL;

  /** A group's number in the archive, and the rank in it of each traced member's world rank. */
  private record Members(int number, Map<Integer, Integer> ranks) {}

  private record Comm(int number, List<Members> groups) {
    int rankOf(int worldRank) {
      for (Members group : groups) {
        Integer rank = group.ranks.get(worldRank);
        if (rank != null) {
          return rank;
        }
      }
      return UNDEFINED;
    }

    int size() {
      return groups.stream().mapToInt(group -> group.ranks.size()).sum();
    }
  }

  private final Trace trace;
  private final Ops ops;
  private final Definitions definitions;
  private final Map<Integer, Integer> places = new HashMap<>();
  private final Map<Group, Members> groups = new HashMap<>();
  private final Map<Integer, Comm> comms = new HashMap<>();
  private final BitSet kept = new BitSet();
  private final BitSet roots = new BitSet();
  private long partialMessages;
  private long partialCollectives;
  private long backwards;

  Exchanges(Trace trace, Definitions definitions) {
    this.trace = trace;
    this.definitions = definitions;
    ops = trace.ops();
    for (Rank rank : trace.ranks()) {
      places.put(rank.id(), places.size());
    }
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.SEND | Ops.RECEIVE) && !ops.is(op, Ops.VOID)) {
        chooseMessage(op);
      }
    }
    CollectiveMatcher.forEach(ops, this::chooseCollective);
  }

  private void chooseMessage(int op) {
    int partner = ops.partner(op);
    if (partner == Table.NONE) {
      partialMessages += ops.is(op, Ops.SEND) || ops.isDone(op) ? 1 : 0;
    } else if (ops.is(op, Ops.RECEIVE)) {
      if (ops.isDone(op) && !ops.is(op, Ops.HEADLESS) && isMember(op) && isMember(partner)) {
        kept.set(op);
        kept.set(partner);
        backwards = Math.max(backwards, ops.begin(partner) - ops.done(op));
      } else {
        partialMessages++;
      }
    }
  }

  private void chooseCollective(int[] members) {
    Collective kind = Collective.of(function(members[0]));
    if (kind == null) {
      return;
    }
    int root = Arrays.stream(members).map(ops::peer).max().orElseThrow();
    Comm comm = comm(ops.comm(members[0]));
    boolean whole = members.length == comm.size();
    whole &= !kind.hasRoot() || comm.rankOf(root) != UNDEFINED;
    for (int op : members) {
      whole &= ops.isDone(op) && !ops.is(op, Ops.VOID) && Collective.of(function(op)) == kind;
    }
    if (!whole) {
      partialCollectives++;
      return;
    }
    for (int op : members) {
      kept.set(op);
      if (kind.hasRoot() && ops.rank(op) == root) {
        roots.set(op);
      }
    }
  }

  boolean has(int op) {
    return kept.get(op);
  }

  long partialMessages() {
    return partialMessages;
  }

  long partialCollectives() {
    return partialCollectives;
  }

  /** Returns the most by which a message seems to arrive before it was sent, or 0. */
  long backwards() {
    return backwards;
  }

  int communicator(int op) {
    return comm(ops.comm(op)).number;
  }

  /** Returns a message's other side as a rank in its communicator. */
  int peer(int op) {
    return comm(ops.comm(op)).rankOf(ops.rank(ops.partner(op)));
  }

  Collective kind(int op) {
    return Objects.requireNonNull(Collective.of(function(op)));
  }

  boolean isRoot(int op) {
    return roots.get(op);
  }

  /** Returns the root as a member gave it. Across two groups, only the other group names it. */
  long root(int op) {
    if (!kind(op).hasRoot()) {
      return UNDEFINED;
    } else if (ops.peer(op) >= 0) {
      return comm(ops.comm(op)).rankOf(ops.peer(op));
    }
    return isRoot(op) ? ROOT_IS_SELF : ROOT_IN_THIS_GROUP;
  }

  private String function(int op) {
    return trace.function(ops.postCall(op));
  }

  private boolean isMember(int op) {
    return comm(ops.comm(op)).rankOf(ops.rank(op)) != UNDEFINED;
  }

  /** Defines a communicator at its first use, after those that it was made from. */
  private Comm comm(int number) {
    Comm known = comms.get(number);
    if (known != null) {
      return known;
    }
    Deque<Integer> undefined = new ArrayDeque<>();
    for (int next = number;
        next != Table.NONE && !comms.containsKey(next);
        next = trace.communicators().lineage(next).parent()) {
      undefined.push(next);
    }
    undefined.forEach(next -> comms.put(next, define(next)));
    return Objects.requireNonNull(comms.get(number));
  }

  private Comm define(int number) {
    Communicators.Lineage lineage = trace.communicators().lineage(number);
    String name = trace.communicators().name(number);
    List<Members> sides =
        lineage.groups().stream()
            .sorted(Comparator.comparingInt(group -> group.members().max().orElse(0)))
            .map(group -> groups.computeIfAbsent(group, this::define))
            .toList();
    Comm parent = comms.get(lineage.parent());
    int first = sides.get(0).number;
    return new Comm(
        sides.size() == 1
            ? definitions.communicator(name, first, parent == null ? UNDEFINED : parent.number)
            : definitions.intercommunicator(name, first, sides.get(1).number),
        sides);
  }

  private Members define(Group group) {
    List<Integer> traced = group.members().filter(trace::has).distinct().boxed().toList();
    Map<Integer, Integer> ranks = new HashMap<>();
    traced.forEach(worldRank -> ranks.put(worldRank, ranks.size()));
    return new Members(definitions.group(traced.stream().map(places::get).toList()), ranks);
  }
}
