package io.gangway.internal.judge;

import static io.gangway.internal.judge.Event.ANY;

import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Posted;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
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
    final Inbox inbox;
    final int rank;
    final Posted posted;
    Event.@Nullable Received received;

    Half(Inbox inbox, int rank, Posted posted) {
      this.inbox = inbox;
      this.rank = rank;
      this.posted = posted;
    }

    boolean sends() {
      return posted.role() == Role.SEND;
    }

    private int source() {
      return received != null ? received.source() : sends() ? rank : posted.envelope().peer();
    }

    private int tag() {
      return received != null ? received.tag() : posted.envelope().tag();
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

  /** The halves with one source and tag, which may be wildcards, by their ids. */
  private static final class Line {
    final int source;
    final int tag;
    final NavigableMap<Long, Half> sends = new TreeMap<>();
    final NavigableMap<Long, Half> receives = new TreeMap<>();
    final NavigableMap<Long, Half> probes = new TreeMap<>();
    final List<Long> tickets = new ArrayList<>();

    Line(int source, int tag) {
      this.source = source;
      this.tag = tag;
    }

    boolean isExact() {
      return source != ANY && tag != ANY;
    }

    boolean isEmpty() {
      return sends.isEmpty() && receives.isEmpty() && probes.isEmpty() && tickets.isEmpty();
    }

    NavigableMap<Long, Half> queueOf(Half half) {
      return half.sends() ? sends : half.posted.role() == Role.PROBE ? probes : receives;
    }
  }

  private final int receiver;
  private final Verdicts verdicts;
  private final BiConsumer<Half, Half> paired;

  /** None of these is empty between two events. */
  private final Map<Long, Line> lines = new HashMap<>();

  /** The lines whose first receive waits for an earlier one with a wildcard. */
  private final Set<Line> heldUp = new LinkedHashSet<>();

  private int wildcardLines;
  private @Nullable Half truncated;

  Inbox(int receiver, Verdicts verdicts, BiConsumer<Half, Half> paired) {
    this.receiver = receiver;
    this.verdicts = verdicts;
    this.paired = paired;
  }

  private static long key(int source, int tag) {
    return ((long) source << 32) + tag;
  }

  private Line line(int source, int tag) {
    Line line = lines.get(key(source, tag));
    if (line == null) {
      line = new Line(source, tag);
      lines.put(key(source, tag), line);
      wildcardLines += line.isExact() ? 0 : 1;
    }
    return line;
  }

  private void dropIfEmpty(Line line) {
    if (line.isEmpty() && lines.remove(key(line.source, line.tag)) != null) {
      wildcardLines -= line.isExact() ? 0 : 1;
    }
  }

  void add(Half half) {
    Line line = line(half.source(), half.tag());
    line.queueOf(half).put(half.posted.id(), half);
    if (half.sends()) {
      settle(line);
    }
  }

  void remove(Half half) {
    settleAfter(takeOut(half));
  }

  private Line takeOut(Half half) {
    Line line = line(half.source(), half.tag());
    line.queueOf(half).remove(half.posted.id());
    return line;
  }

  void complete(Half receive, Event.Received received) {
    Line line = line(received.source(), received.tag());
    boolean moves = receive.source() != line.source || receive.tag() != line.tag;
    Line asked = moves ? takeOut(receive) : line;
    receive.received = received;
    if (moves) {
      line.receives.put(receive.posted.id(), receive);
    }
    settle(line);
    if (moves) {
      settleAfter(asked);
    }
  }

  void truncate(Half receive) {
    truncated = receive;
    blameTruncation(receive);
  }

  void ask(Event.Asked asked) {
    Line line = line(asked.message().peer(), asked.message().tag());
    line.tickets.add(asked.ticket());
    settle(line);
  }

  private void settleAfter(Line left) {
    if (left.isExact()) {
      settle(left);
    } else {
      dropIfEmpty(left);
      if (!heldUp.isEmpty()) {
        List.copyOf(heldUp).forEach(this::settle);
      }
    }
  }

  private static @Nullable Half first(NavigableMap<Long, Half> queue) {
    return queue.isEmpty() ? null : queue.firstEntry().getValue();
  }

  private void settle(Line line) {
    if (!heldUp.isEmpty()) {
      heldUp.remove(line);
    }
    Half receive = first(line.receives);
    while (receive != null && receive.received != null && !line.sends.isEmpty()) {
      if (wildcardLines > 0 && followsWildcard(receive)) {
        heldUp.add(line);
        break;
      }
      line.receives.pollFirstEntry();
      paired.accept(line.sends.pollFirstEntry().getValue(), receive);
      receive = first(line.receives);
    }
    if (truncated != null) {
      blameTruncation(truncated);
    }
    boolean lacksSend = receive != null && receive.received != null && line.sends.isEmpty();
    while (!lacksSend && !line.tickets.isEmpty()) {
      verdicts.answer(receiver, line.tickets.remove(line.tickets.size() - 1));
    }
    dropIfEmpty(line);
  }

  /** The keys of the lines whose receives could take such a message. */
  private static long[] keysFor(int source, int tag) {
    return new long[] {key(source, tag), key(ANY, tag), key(source, ANY), key(ANY, ANY)};
  }

  private boolean followsWildcard(Half receive) {
    for (long key : keysFor(receive.source(), receive.tag())) {
      Line line = lines.get(key);
      if (line != null && line.receives.lowerKey(receive.posted.id()) != null) {
        return true;
      }
    }
    return false;
  }

  private void blameTruncation(Half receive) {
    sendsFor(receive.posted.envelope())
        .filter(send -> send.posted.amount().bytes() > receive.posted.amount().bytes())
        .findFirst()
        .ifPresent(
            send -> verdicts.convict(Mistake.of(Kind.TOO_LONG, send.side(), receive.side())));
  }

  private Stream<Half> sendsFor(Envelope wanted) {
    Stream<Line> candidates =
        wanted.peer() != ANY && wanted.tag() != ANY
            ? Stream.ofNullable(lines.get(key(wanted.peer(), wanted.tag())))
            : lines.values().stream().filter(line -> wanted.covers(line.source, line.tag));
    return candidates.flatMap(line -> line.sends.values().stream());
  }

  boolean hasSend(Envelope wanted) {
    return sendsFor(wanted).findAny().isPresent();
  }

  /** Whether a probe, or a receive that is not among these ids, could take such a message. */
  boolean hasReceive(int source, int tag, List<Long> except) {
    return LongStream.of(keysFor(source, tag))
        .mapToObj(lines::get)
        .filter(Objects::nonNull)
        .anyMatch(line -> !line.probes.isEmpty() || !except.containsAll(line.receives.keySet()));
  }

  /** Pairs all that can be, at the job's end. The least particular receives choose last. */
  void pairAll() {
    List<Half> left = new ArrayList<>();
    for (Line line : lines.values()) {
      left.addAll(line.receives.values());
      left.addAll(line.probes.values());
    }
    left.sort(
        Comparator.comparing((Half half) -> half.received == null)
            .thenComparing(half -> half.source() == ANY)
            .thenComparing(half -> half.tag() == ANY)
            .thenComparingLong(half -> half.posted.id()));
    for (Half receive : left) {
      sendsFor(new Envelope(0, receive.source(), receive.tag()))
          .findFirst()
          .ifPresent(send -> pair(send, receive));
    }
  }

  private void pair(Half send, Half receive) {
    dropIfEmpty(takeOut(send));
    dropIfEmpty(takeOut(receive));
    paired.accept(send, receive);
  }
}
