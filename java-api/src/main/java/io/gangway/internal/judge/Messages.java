package io.gangway.internal.judge;

import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Posted;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Inbox.Half;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The job's messages whose two halves have not yet been paired. */
final class Messages {
  private final int ranks;
  private final Verdicts verdicts;

  // Both are keyed by name().
  private final Map<Long, Inbox> inboxes = new HashMap<>();
  private final Map<Long, Half> open = new HashMap<>();

  Messages(int ranks, Verdicts verdicts) {
    this.ranks = ranks;
    this.verdicts = verdicts;
  }

  /** One number for a rank and one of its ids, or a context, whose number is a hash anyway. */
  private long name(int rank, long id) {
    return id * ranks + rank;
  }

  private Inbox inbox(long context, int receiver) {
    Inbox inbox = inboxes.get(name(receiver, context));
    if (inbox == null) {
      inbox = new Inbox(receiver, verdicts, this::pair);
      inboxes.put(name(receiver, context), inbox);
    }
    return inbox;
  }

  void post(int rank, Posted posted) {
    Envelope envelope = posted.envelope();
    Inbox inbox = inbox(envelope.context(), posted.role() == Role.SEND ? envelope.peer() : rank);
    Half half = new Half(inbox, rank, posted);
    open.put(name(rank, posted.id()), half);
    inbox.add(half);
  }

  void receive(int rank, Event.Received received) {
    Half half = Objects.requireNonNull(open.get(name(rank, received.id())));
    half.inbox.complete(half, received);
  }

  void truncate(int rank, long id) {
    Half half = Objects.requireNonNull(open.get(name(rank, id)));
    half.inbox.truncate(half);
  }

  void withdraw(int rank, long id) {
    Half half = open.remove(name(rank, id));
    if (half != null) {
      half.inbox.remove(half);
    }
  }

  void ask(int rank, Event.Asked asked) {
    inbox(asked.message().context(), rank).ask(asked);
  }

  /** Threads that race for like messages may pair otherwise in the library, so sizes may differ. */
  private void pair(Half send, Half receive) {
    open.remove(name(send.rank, send.posted.id()));
    open.remove(name(receive.rank, receive.posted.id()));
    Event.Received got = receive.received;
    if (got != null
        && got.amount().bytes() == send.posted.amount().bytes()
        && !got.amount().matches(send.posted.amount())) {
      verdicts.convict(Mistake.of(Kind.TYPES, send.side(), receive.side()));
    }
  }

  /**
   * Whether what has been posted so far may let a rank's send, receive or probe end.
   *
   * @param claims the peer's, as in {@link Event.Stuck}
   */
  boolean mayEnd(int rank, Event.Need need, List<Long> claims) {
    Envelope envelope = need.envelope();
    if (need.role() != Role.SEND) {
      return inbox(envelope.context(), rank).hasSend(envelope);
    }
    Inbox inbox = inbox(envelope.context(), envelope.peer());
    boolean paired =
        need.id() != 0
            ? !open.containsKey(name(rank, need.id()))
            : !inbox.hasSend(new Envelope(envelope.context(), rank, envelope.tag()));
    return paired || inbox.hasReceive(rank, envelope.tag(), claims);
  }

  /** Convicts if a half would be left over once the open receives have taken what they can. */
  void finish() {
    inboxes.values().forEach(Inbox::pairAll);
    List<Half> left = new ArrayList<>(open.values());
    left.sort(
        Comparator.comparing((Half half) -> !half.sends())
            .thenComparingInt(half -> half.rank)
            .thenComparingLong(half -> half.posted.id()));
    if (!left.isEmpty()) {
      List<Side> sides = left.stream().map(Half::side).toList();
      verdicts.convict(
          new Mistake(left.get(0).sends() ? Kind.NEVER_RECEIVED : Kind.NEVER_COMPLETED, sides));
    }
  }
}
