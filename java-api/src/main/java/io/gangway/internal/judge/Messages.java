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
import org.jspecify.annotations.Nullable;

/** The job's messages whose two halves have not yet been paired. */
final class Messages {
  private final int ranks;
  private final Verdicts verdicts;

  /** By context, and then by receiver. */
  private final Map<Long, @Nullable Inbox[]> inboxes = new HashMap<>();

  /** By {@link #name}. */
  private final Map<Long, Half> open = new HashMap<>();

  Messages(int ranks, Verdicts verdicts) {
    this.ranks = ranks;
    this.verdicts = verdicts;
  }

  private long name(int rank, long id) {
    return id * ranks + rank;
  }

  private Inbox inbox(long context, int receiver) {
    @Nullable Inbox[] all = inboxes.get(context);
    if (all == null) {
      all = new Inbox[ranks];
      inboxes.put(context, all);
    }
    Inbox inbox = all[receiver];
    if (inbox == null) {
      inbox = new Inbox(receiver, verdicts, this::pair);
      all[receiver] = inbox;
    }
    return inbox;
  }

  private Inbox inboxOf(Half half) {
    Envelope envelope = half.posted.envelope();
    return inbox(envelope.context(), half.sends() ? envelope.peer() : half.rank);
  }

  void post(int rank, Posted posted) {
    Half half = new Half(rank, posted);
    open.put(name(rank, posted.id()), half);
    inboxOf(half).add(half);
  }

  void receive(int rank, Event.Received received) {
    Half half = Objects.requireNonNull(open.get(name(rank, received.id())));
    inboxOf(half).complete(half, received);
  }

  void truncate(int rank, long id) {
    Half half = Objects.requireNonNull(open.get(name(rank, id)));
    inboxOf(half).truncate(half);
  }

  void withdraw(int rank, long id) {
    Half half = open.remove(name(rank, id));
    if (half != null) {
      inboxOf(half).remove(half);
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
    for (@Nullable Inbox[] all : inboxes.values()) {
      for (Inbox inbox : all) {
        if (inbox != null) {
          inbox.pairAll();
        }
      }
    }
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
