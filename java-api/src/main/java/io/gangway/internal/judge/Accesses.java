package io.gangway.internal.judge;

import io.gangway.internal.judge.Event.Accessed;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import io.gangway.internal.memory.Extents;
import io.gangway.internal.memory.Runs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The one-sided accesses to one window that nothing has yet put in order: one origin's until it
 * completes them, and those of all origins between two fences or within one post.
 */
final class Accesses {
  private record Access(int origin, Accessed event, Runs bytes) {
    Side side() {
      Touch touch = event.touch();
      String deed =
          "%s bytes %d to %d of rank %d's window in %s%s"
              .formatted(
                  touch.writes() ? "writes" : "reads",
                  bytes.start(),
                  bytes.end() - 1,
                  event.target(),
                  event.place().function(),
                  touch.op().isEmpty() ? "" : " by " + touch.op());
      return new Side(origin, deed, event.place().site());
    }
  }

  private record Listed(Access access, Extents.Key key) {}

  /** One rank's part of the window. */
  private static final class Target {
    final Event.Exposed memory;
    final Extents<Access> open = new Extents<>();
    final Map<Integer, List<Listed>> byOrigin = new HashMap<>();

    /** The groups that it has posted to, and each origin's completed epochs, oldest first. */
    final Deque<List<Integer>> posts = new ArrayDeque<>();

    final Map<Integer, Deque<List<Listed>>> completed = new HashMap<>();

    Target(Event.Exposed memory) {
      this.memory = memory;
    }

    List<Listed> of(int origin) {
      return byOrigin.computeIfAbsent(origin, unused -> new ArrayList<>());
    }

    Deque<List<Listed>> completedBy(int origin) {
      return completed.computeIfAbsent(origin, unused -> new ArrayDeque<>());
    }

    void drop(int origin, boolean all) {
      List<Listed> kept = new ArrayList<>();
      for (Listed listed : of(origin)) {
        if (all || listed.access.event.touch().mode() == Touch.Mode.READ) {
          open.remove(listed.key);
        } else {
          kept.add(listed);
        }
      }
      byOrigin.put(origin, kept);
    }
  }

  private final Verdicts verdicts;
  private final Map<Integer, Target> targets = new HashMap<>();

  /** By origin, the group of a start that it has not completed. */
  private final Map<Integer, List<Integer>> started = new HashMap<>();

  Accesses(Verdicts verdicts) {
    this.verdicts = verdicts;
  }

  void expose(int rank, Event.Exposed memory) {
    targets.put(rank, new Target(memory));
  }

  private Target target(int rank) {
    return Objects.requireNonNull(targets.get(rank));
  }

  void access(int origin, Accessed event) {
    Target target = target(event.target());
    Touch touch = event.touch();
    Runs bytes = touch.runs().shiftedBy(touch.displacement() * target.memory.unit());
    Access access = new Access(origin, event, bytes);
    long size = target.memory.bytes();
    if (size >= 0 && bytes.end() > size) {
      Side owner = new Side(event.target(), "exposes " + size + " bytes", "");
      verdicts.convict(Mistake.of(Kind.OUTSIDE, access.side(), owner));
    }
    boolean known = touch.mode() == Touch.Mode.BRIEF_READ;
    for (Access other : target.open.overlapping(bytes)) {
      Touch earlier = other.event.touch();
      if (other.origin == origin || (touch.fenced() && earlier.fenced())) {
        compare(other, access);
      }
      known |= other.origin == origin && other.bytes.isSame(bytes) && isAlike(earlier, touch);
    }
    if (!known) {
      target.of(origin).add(new Listed(access, target.open.add(bytes, access)));
    }
  }

  private static boolean isAlike(Touch one, Touch other) {
    return one.mode() == other.mode()
        && one.op().equals(other.op())
        && one.element().equals(other.element());
  }

  private void compare(Access first, Access second) {
    if (first.event.touch().conflictsWith(second.event.touch(), first.origin == second.origin)) {
      boolean inOrder = first.origin <= second.origin;
      verdicts.convict(
          Mistake.of(
              Kind.CONFLICT, (inOrder ? first : second).side(), (inOrder ? second : first).side()));
    }
  }

  /** All ranks have come to a fence, and none has left it. */
  void fence() {
    for (Target target : targets.values()) {
      List.copyOf(target.byOrigin.keySet()).forEach(origin -> target.drop(origin, true));
    }
  }

  void settle(int origin, Event.Settled event) {
    for (int rank : Objects.requireNonNullElse(started.remove(origin), List.<Integer>of())) {
      target(rank).completedBy(origin).add(target(rank).of(origin));
      closePosts(target(rank));
    }
    if (event.target() == Event.ANY) {
      targets.values().forEach(target -> target.drop(origin, event.remotely()));
    } else {
      target(event.target()).drop(origin, event.remotely());
    }
  }

  void group(int rank, Event.Grouped event) {
    if (event.posts()) {
      target(rank).posts.add(event.ranks());
      closePosts(target(rank));
    } else {
      started.put(rank, event.ranks());
    }
  }

  /** Compares the origins' accesses within each post that all of them have completed. */
  private void closePosts(Target target) {
    while (!target.posts.isEmpty()
        && target.posts.element().stream().noneMatch(one -> target.completedBy(one).isEmpty())) {
      Extents<Access> all = new Extents<>();
      for (int origin : target.posts.remove()) {
        for (Listed listed : target.completedBy(origin).remove()) {
          all.overlapping(listed.access.bytes).forEach(other -> compare(other, listed.access));
          all.add(listed.access.bytes, listed.access);
        }
      }
    }
  }
}
