package io.gangway.internal.judge;

import static io.gangway.internal.judge.Event.ANY;

import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Posted;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the messages to one rank on one communicator as MPI does: those with one source and tag go
 * to the receives that got such a message, in the order in which both were posted. A receive must
 * therefore wait for every earlier one that may turn out to be of its kind.
 */
final class Inbox {
  /** A send, receive or probe. */
  static final class Half {
    final int rank;
    final Posted posted;
    Event.@Nullable Received received;

    Half(int rank, Posted posted) {
      this.rank = rank;
      this.posted = posted;
    }

    boolean sends() {
      return posted.role() == Role.SEND;
    }

    private Line line() {
      return received != null
          ? new Line(received.source(), received.tag())
          : new Line(sends() ? rank : posted.envelope().peer(), posted.envelope().tag());
    }

    Side side() {
      Envelope envelope = posted.envelope();
      String deed =
          sends()
              ? "sends " + posted.amount().text() + " to "
              : posted.role() == Role.PROBE
                  ? "expects a message from "
                  : received != null
                      ? "receives " + received.amount().text() + " from "
                      : "has room for " + posted.amount().text() + " from ";
      return new Side(
          rank,
          "%s%s with %s in %s"
              .formatted(deed, envelope.peerText(), envelope.tagText(), posted.place().function()),
          posted.place().site());
    }
  }

  /** A source and a tag, which may be wildcards. */
  private record Line(int source, int tag) {
    boolean isExact() {
      return source != ANY && tag != ANY;
    }

    List<Line> wildcards() {
      return List.of(new Line(ANY, tag), new Line(source, ANY), new Line(ANY, ANY));
    }
  }

  /** Halves by their lines, and within a line by their ids. */
  private static final class Queues {
    final Map<Line, NavigableMap<Long, Half>> lines = new HashMap<>();

    void add(Half half) {
      lines.computeIfAbsent(half.line(), unused -> new TreeMap<>()).put(half.posted.id(), half);
    }

    void remove(Half half) {
      NavigableMap<Long, Half> queue = lines.get(half.line());
      if (queue != null && queue.remove(half.posted.id()) != null && queue.isEmpty()) {
        lines.remove(half.line());
      }
    }

    @Nullable Half first(Line line) {
      NavigableMap<Long, Half> queue = lines.get(line);
      return queue == null ? null : queue.firstEntry().getValue();
    }

    Stream<Half> all() {
      return lines.values().stream().flatMap(queue -> queue.values().stream());
    }

    boolean covers(Line exact) {
      return lines.containsKey(exact) || exact.wildcards().stream().anyMatch(lines::containsKey);
    }
  }

  private record Question(int rank, long ticket, Line line) {}

  private final Verdicts verdicts;
  private final BiConsumer<Half, Half> paired;
  private final Queues sends = new Queues();
  private final Queues receives = new Queues();
  private final Queues probes = new Queues();
  private final List<Question> questions = new ArrayList<>();

  /** The lines whose first receive waits for an earlier one with a wildcard. */
  private final Set<Line> heldUp = new HashSet<>();

  private @Nullable Half truncated;

  Inbox(Verdicts verdicts, BiConsumer<Half, Half> paired) {
    this.verdicts = verdicts;
    this.paired = paired;
  }

  private Queues queuesOf(Half half) {
    return half.sends() ? sends : half.posted.role() == Role.PROBE ? probes : receives;
  }

  void add(Half half) {
    queuesOf(half).add(half);
    if (half.sends()) {
      settle(half.line());
    }
  }

  void remove(Half half) {
    queuesOf(half).remove(half);
    settleAfter(half.line());
  }

  void complete(Half receive, Event.Received received) {
    Line asked = receive.line();
    receives.remove(receive);
    receive.received = received;
    receives.add(receive);
    settle(receive.line());
    if (!asked.isExact()) {
      settleAfter(asked);
    }
  }

  void truncate(Half receive) {
    truncated = receive;
    blameTruncation();
  }

  void ask(int rank, Event.Asked asked) {
    Line line = new Line(asked.message().peer(), asked.message().tag());
    questions.add(new Question(rank, asked.ticket(), line));
    settle(line);
  }

  private void settleAfter(Line gone) {
    if (gone.isExact()) {
      settle(gone);
    } else if (!heldUp.isEmpty()) {
      List.copyOf(heldUp).forEach(this::settle);
    }
  }

  private void settle(Line line) {
    heldUp.remove(line);
    Half send = sends.first(line);
    Half receive = receives.first(line);
    while (send != null && receive != null && receive.received != null) {
      if (followsWildcard(receive)) {
        heldUp.add(line);
        break;
      }
      pair(send, receive);
      send = sends.first(line);
      receive = receives.first(line);
    }
    blameTruncation();
    if (send != null || receive == null || receive.received == null) {
      answer(line);
    }
  }

  private boolean followsWildcard(Half receive) {
    for (Line wildcard : receive.line().wildcards()) {
      Half earliest = receives.first(wildcard);
      if (earliest != null && earliest.posted.id() < receive.posted.id()) {
        return true;
      }
    }
    return false;
  }

  private void pair(Half send, Half receive) {
    sends.remove(send);
    queuesOf(receive).remove(receive);
    paired.accept(send, receive);
  }

  private void answer(Line line) {
    for (int i = questions.size() - 1; i >= 0; i--) {
      if (questions.get(i).line.equals(line)) {
        Question question = questions.remove(i);
        verdicts.answer(question.rank, question.ticket);
      }
    }
  }

  private void blameTruncation() {
    Half receive = truncated;
    if (receive != null) {
      sendsFor(receive.posted.envelope())
          .filter(send -> send.posted.amount().bytes() > receive.posted.amount().bytes())
          .findFirst()
          .ifPresent(
              send -> verdicts.convict(Mistake.of(Kind.TOO_LONG, send.side(), receive.side())));
    }
  }

  private Stream<Half> sendsFor(Envelope wanted) {
    Line line = new Line(wanted.peer(), wanted.tag());
    return line.isExact()
        ? sends.lines.getOrDefault(line, Collections.emptyNavigableMap()).values().stream()
        : sends.all().filter(send -> wanted.covers(send.rank, send.line().tag()));
  }

  boolean hasSend(Envelope wanted) {
    return sendsFor(wanted).findAny().isPresent();
  }

  boolean hasReceive(int source, int tag) {
    Line line = new Line(source, tag);
    return receives.covers(line) || probes.covers(line);
  }

  /** Pairs all that can be, at the job's end. The least particular receives choose last. */
  void pairAll() {
    Comparator<Half> order =
        Comparator.comparing((Half half) -> half.received == null)
            .thenComparing(half -> half.line().source() == ANY)
            .thenComparing(half -> half.line().tag() == ANY)
            .thenComparingLong(half -> half.posted.id());
    for (Half receive : Stream.concat(receives.all(), probes.all()).sorted(order).toList()) {
      Line line = receive.line();
      sendsFor(new Envelope(0, line.source(), line.tag()))
          .findFirst()
          .ifPresent(send -> pair(send, receive));
    }
  }
}
