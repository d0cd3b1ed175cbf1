package io.gangway.internal.judge;

import static io.gangway.internal.judge.Event.ANY;

import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Event.Wait;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Proves deadlocks from who waits for whom. Time plays no part: a rank is alive unless it has said
 * that only its waits can wake it, and none of them can end through what has been posted or what a
 * living rank may yet post.
 */
final class Deadlocks {
  private static final int NAMED = 8;
  private static final Event.Stuck AWAKE = new Event.Stuck(List.of(), List.of());

  /** A need that can never be met. */
  private record Lack(int rank, Wait in, Need need) {
    Role role() {
      return need.role();
    }
  }

  private final Messages messages;
  private final Rounds rounds;
  private final Map<Integer, Event.Stuck> stuck = new HashMap<>();

  Deadlocks(Messages messages, Rounds rounds) {
    this.messages = messages;
    this.rounds = rounds;
  }

  void wake(int rank) {
    stuck.remove(rank);
  }

  Optional<Mistake> stall(int rank, Event.Stuck report) {
    stuck.put(rank, report);
    Set<Integer> dead = new TreeSet<>(stuck.keySet());
    for (boolean changed = true; changed; ) {
      changed = dead.removeIf(one -> waitsOf(one).stream().anyMatch(w -> mayEnd(one, w, dead)));
    }
    List<Lack> lacks = new ArrayList<>();
    for (int each : dead) {
      for (Wait wait : waitsOf(each)) {
        wait.needs().stream()
            .filter(need -> !mayBeMet(each, need, dead))
            .limit(2)
            .forEach(need -> lacks.add(new Lack(each, wait, need)));
      }
    }
    return lacks.stream().allMatch(lack -> lack.role() == Role.FINISH)
        ? Optional.empty()
        : Optional.of(describe(lacks));
  }

  private List<Wait> waitsOf(int rank) {
    return stuck.getOrDefault(rank, AWAKE).waits();
  }

  private boolean mayEnd(int rank, Wait wait, Set<Integer> dead) {
    return wait.any()
        ? wait.needs().stream().anyMatch(need -> mayBeMet(rank, need, dead))
        : wait.needs().stream().allMatch(need -> mayBeMet(rank, need, dead));
  }

  private boolean mayBeMet(int rank, Need need, Set<Integer> dead) {
    return switch (need.role()) {
      // A rank that gets past this makes no further call.
      case FINISH -> false;
      case COLLECTIVE -> suppliers(need).stream().noneMatch(dead::contains);
      default ->
          !dead.containsAll(suppliers(need))
              || messages.mayEnd(
                  rank, need, stuck.getOrDefault(need.envelope().peer(), AWAKE).claims());
    };
  }

  private List<Integer> suppliers(Need need) {
    if (need.role() == Role.COLLECTIVE) {
      return rounds.absent(need);
    }
    return need.envelope().peer() == ANY ? need.members() : List.of(need.envelope().peer());
  }

  private Mistake describe(List<Lack> lacks) {
    Set<Integer> finished =
        lacks.stream()
            .filter(lack -> lack.role() == Role.FINISH)
            .map(Lack::rank)
            .collect(Collectors.toSet());
    List<Lack> waiting = lacks.stream().filter(lack -> lack.role() != Role.FINISH).toList();
    Set<Integer> awaited =
        waiting.stream().flatMap(lack -> suppliers(lack.need).stream()).collect(Collectors.toSet());
    List<Side> sides = new ArrayList<>();
    lacks.stream()
        .filter(lack -> lack.role() != Role.FINISH || awaited.contains(lack.rank))
        // A long report is cut short, so it begins with the ranks that others wait for.
        .sorted(Comparator.comparing(lack -> lacks.size() > NAMED && !awaited.contains(lack.rank)))
        .forEach(lack -> addSides(lack, sides));
    return new Mistake(kindOf(waiting, finished), sides);
  }

  private Kind kindOf(List<Lack> waiting, Set<Integer> finished) {
    for (Lack lack : waiting) {
      List<Integer> others = new ArrayList<>(suppliers(lack.need));
      others.remove((Integer) lack.rank);
      if (lack.role() == Role.COLLECTIVE && others.stream().anyMatch(finished::contains)) {
        return Kind.ABSENT;
      } else if (!others.isEmpty() && finished.containsAll(others)) {
        return lack.role() == Role.SEND ? Kind.NEVER_RECEIVED : Kind.NEVER_SENT;
      }
    }
    List<Lack> sends = waiting.stream().filter(lack -> lack.role() == Role.SEND).toList();
    if (sends.stream().anyMatch(send -> waiting.stream().anyMatch(one -> faces(send, one)))) {
      return Kind.TAGS;
    }
    return sends.stream().allMatch(send -> send.need.place().function().matches("(?i).*ssend.*"))
        ? Kind.DEADLOCK
        : Kind.BUFFERING;
  }

  private boolean faces(Lack send, Lack other) {
    return (other.role() == Role.RECEIVE || other.role() == Role.PROBE)
        && other.rank == send.need.envelope().peer()
        && suppliers(other.need).contains(send.rank);
  }

  private void addSides(Lack lack, List<Side> sides) {
    Event.Envelope envelope = lack.need.envelope();
    Event.Place waits = lack.in.place();
    Event.Place began = lack.need.place();
    String wanted =
        switch (lack.role()) {
          case FINISH -> "";
          case SEND -> envelope.peerText() + " to receive its message with " + envelope.tagText();
          case COLLECTIVE -> ranks(suppliers(lack.need)) + " to call " + began.function();
          default -> "a message from " + envelope.peerText() + " with " + envelope.tagText();
        };
    String deed =
        wanted.isEmpty() ? "has finished" : "waits in " + waits.function() + " for " + wanted;
    sides.add(new Side(lack.rank, deed, waits.site()));
    if (!began.site().isEmpty() && !began.site().equals(waits.site())) {
      sides.add(new Side(lack.rank, "started that with " + began.function(), began.site()));
    }
  }

  private static String ranks(List<Integer> ranks) {
    String named =
        ranks.stream().limit(NAMED).map(String::valueOf).collect(Collectors.joining(", "));
    return (ranks.size() == 1 ? "rank " : "ranks ")
        + named
        + (ranks.size() > NAMED ? " and " + (ranks.size() - NAMED) + " more" : "");
  }
}
