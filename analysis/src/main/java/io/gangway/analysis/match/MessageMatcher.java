package io.gangway.analysis.match;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;

/** Pairs sends with receives by MPI's rule that messages with one envelope do not overtake. */
public final class MessageMatcher {
  private static final int LANES = 64;

  private final Trace trace;
  private final Ops ops;
  private final int receiver;
  private final Map<Long, Channel> channels = new LinkedHashMap<>();

  private MessageMatcher(Trace trace, int receiver) {
    this.trace = trace;
    this.receiver = receiver;
    ops = trace.ops();
  }

  /** Sets the partner of every send, receive and probe that has one. */
  public static void match(Trace trace) {
    Ops ops = trace.ops();
    OpQueue[] incoming = new OpQueue[trace.size()];
    trace.ranks().forEach(rank -> incoming[rank.id()] = new OpQueue(ops));
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.COLLECTIVE | Ops.VOID | Ops.UNKNOWABLE)) {
        continue;
      }
      if (ops.is(op, Ops.SEND) && trace.has(ops.peer(op))) {
        incoming[ops.peer(op)].add(op);
      } else if (!trace.has(ops.peer(op)) && (ops.peer(op) != Ops.ANY || ops.is(op, Ops.SEND))) {
        ops.mark(op, Ops.UNKNOWABLE);
      }
    }
    trace.ranks().forEach(rank -> new MessageMatcher(trace, rank.id()).match(incoming[rank.id()]));
  }

  private void match(OpQueue sends) {
    while (!sends.isEmpty()) {
      int send = sends.remove();
      channel(ops.comm(send), ops.rank(send)).addSend(send);
    }
    if (trace.rank(receiver).lostStart()) {
      forEachReceive(
          op -> {
            if (ops.is(op, Ops.RECEIVE) && ops.isDone(op) && hasEnvelope(op)) {
              channel(ops.comm(op), ops.peer(op)).noteStatus(op);
            }
          });
    }
    forEachReceive(
        op -> {
          if (hasEnvelope(op)) {
            pair(op, channel(ops.comm(op), ops.peer(op)).find(op));
          }
        });
    channels.values().forEach(Channel::setAllAside);
    // A wildcard that never completed can only have met a message that nothing else took.
    forEachReceive(
        op -> {
          if (!hasEnvelope(op)) {
            matchWildcard(op);
          }
        });
  }

  private void forEachReceive(IntConsumer action) {
    for (int op = ops.from(receiver), to = ops.to(receiver); op < to; op++) {
      if (ops.is(op, Ops.RECEIVE | Ops.PROBE) && !ops.is(op, Ops.VOID | Ops.UNKNOWABLE)) {
        action.accept(op);
      }
    }
  }

  private boolean hasEnvelope(int op) {
    return ops.peer(op) != Ops.ANY && ops.tag(op) != Ops.ANY;
  }

  private void matchWildcard(int op) {
    for (Channel channel : channels.values()) {
      if (channel.comm == ops.comm(op)
          && (ops.peer(op) == Ops.ANY || ops.peer(op) == channel.sender)) {
        int tag =
            ops.tag(op) == Ops.ANY
                ? channel.aside.keySet().stream().findFirst().orElse(Ops.ANY)
                : ops.tag(op);
        int send = channel.fromAside(tag, ops.is(op, Ops.RECEIVE));
        if (send != Table.NONE) {
          pair(op, send);
          return;
        }
      }
    }
  }

  private void pair(int op, int send) {
    ops.setPartner(op, send);
    if (send != Table.NONE && ops.is(op, Ops.RECEIVE)) {
      ops.setPartner(send, op);
    }
  }

  private Channel channel(int comm, int sender) {
    return channels.computeIfAbsent(
        (long) comm * Trace.MAX_RANKS + sender, added -> new Channel(comm, sender));
  }

  /** The sends of one rank to the receiver on one communicator. */
  private final class Channel {
    final int comm;
    final int sender;
    final OpQueue sends = new OpQueue(ops);

    /** Sends that were passed over in search of another tag. */
    final Map<Integer, OpQueue> aside = new LinkedHashMap<>();

    /** By tag mod 64; only where a ring has dropped its start. */
    final Map<Integer, Lane> lanes = new HashMap<>();

    final boolean lossy;

    Channel(int comm, int sender) {
      this.comm = comm;
      this.sender = sender;
      lossy = trace.rank(receiver).lostStart() || trace.rank(sender).lostStart();
    }

    Lane lane(int op) {
      return lanes.computeIfAbsent(ops.tag(op) & (LANES - 1), added -> new Lane());
    }

    void addSend(int send) {
      sends.add(send);
      if (lossy && !lane(send).sawSend) {
        lane(send).sawSend = true;
        lane(send).surplus -= ops.sequence(send);
      }
    }

    void noteStatus(int receive) {
      Lane lane = lane(receive);
      int earlier = ops.sequence(receive) - lane.firstStatus;
      if (!lane.sawStatus || earlier < 0) {
        lane.sawStatus = true;
        lane.firstStatus += earlier;
        lane.surplus += earlier;
      }
    }

    int find(int op) {
      boolean takes = ops.is(op, Ops.RECEIVE);
      if (lossy
          && lane(op).surplus < 0
          && (lane(op).sawStatus || !trace.rank(receiver).lostStart())) {
        lane(op).surplus += takes ? 1 : 0;
        ops.mark(op, Ops.UNKNOWABLE);
        return Table.NONE;
      }
      int send = fromAside(ops.tag(op), takes);
      while (send == Table.NONE && !sends.isEmpty()) {
        int next = sends.remove();
        if (lostItsReceive(next)) {
          continue;
        }
        if (ops.tag(next) == ops.tag(op)) {
          send = next;
        }
        if (send == Table.NONE || !takes) {
          setAside(next);
        }
      }
      return send;
    }

    boolean lostItsReceive(int send) {
      if (!trace.rank(receiver).lostStart()) {
        return false;
      }
      Lane lane = lane(send);
      boolean lost = lane.sawStatus ? lane.surplus > 0 : ops.begin(send) < trace.start(receiver);
      if (lost) {
        lane.surplus--;
        ops.mark(send, Ops.UNKNOWABLE);
      }
      return lost;
    }

    void setAside(int send) {
      aside.computeIfAbsent(ops.tag(send), added -> new OpQueue(ops)).add(send);
    }

    void setAllAside() {
      while (!sends.isEmpty()) {
        int send = sends.remove();
        if (!lostItsReceive(send)) {
          setAside(send);
        }
      }
    }

    int fromAside(int tag, boolean takes) {
      OpQueue queue = aside.isEmpty() ? null : aside.get(tag);
      if (queue == null) {
        return Table.NONE;
      }
      int send = takes ? queue.remove() : queue.peek();
      if (queue.isEmpty()) {
        aside.remove(tag);
      }
      return send;
    }
  }

  /** What the sequence numbers say of the operations that the rings dropped. */
  private static final class Lane {
    boolean sawSend;
    boolean sawStatus;
    int firstStatus;

    /** Dropped receives less dropped sends: so many kept sends have no kept receive. */
    int surplus;
  }
}
