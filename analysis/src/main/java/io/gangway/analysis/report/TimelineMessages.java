package io.gangway.analysis.report;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.report.Columns.Column;
import java.util.BitSet;
import java.util.List;

/** The arrows of a timeline: all messages if there is room, else the slowest and the close-ups'. */
final class TimelineMessages {
  // A message's fate, in the order of timeline-data.js.
  private static final int DELIVERED = 0;
  private static final int UNDER_WAY = 1;
  private static final int NEVER_RECEIVED = 2;

  private final Trace trace;
  private final Ops ops;
  private final TimelineLanes lanes;
  private final BitSet chosen = new BitSet();
  private final int total;

  TimelineMessages(Trace trace, TimelineLanes lanes, int[] ranks, CloseUps closeUps, int room) {
    this.trace = trace;
    this.lanes = lanes;
    ops = trace.ops();
    for (int rank : ranks) {
      for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
        if (ops.is(op, Ops.SEND)
            && !ops.is(op, Ops.VOID | Ops.UNKNOWABLE)
            && lanes.has(ops.peer(op))) {
          chosen.set(op);
        }
      }
    }
    total = chosen.cardinality();
    if (total > room) {
      thin(closeUps, Math.max(1, room / 8));
    }
  }

  private void thin(CloseUps closeUps, int room) {
    Slowest slowest = new Slowest(room);
    for (int send = chosen.nextSetBit(0); send >= 0; send = chosen.nextSetBit(send + 1)) {
      long sent = ops.begin(send);
      long posted = posted(send);
      if (!closeUps.touch(sent, sent) && !closeUps.touch(posted, posted)) {
        chosen.clear(send);
        slowest.offer(
            send, fate(send) == DELIVERED ? arrival(send) - Math.min(sent, posted) : Table.NEVER);
      }
    }
    slowest.rows().forEach(chosen::set);
  }

  void write(Columns columns) {
    Column froms = columns.add("from");
    Column tos = columns.add("to");
    Column sents = columns.add("sent");
    Column flights = columns.add("flight");
    Column earlies = columns.add("early");
    Column fates = columns.add("fate");
    Column tags = columns.add("tag");
    Column sizes = columns.add("bytes");
    Column communicators = columns.add("on");
    long before = trace.start();
    for (int send = chosen.nextSetBit(0); send >= 0; send = chosen.nextSetBit(send + 1)) {
      int receive = ops.partner(send);
      int from = lane(ops.rank(send), ops.postCall(send));
      froms.add(from);
      tos.add(lane(ops.peer(send), receive == Table.NONE ? Table.NONE : lastCall(receive)) - from);
      sents.add(ops.begin(send) - before);
      before = ops.begin(send);
      flights.add(arrival(send) - ops.begin(send));
      earlies.add(ops.begin(send) - posted(send));
      fates.add(fate(send));
      tags.add(ops.tag(send));
      sizes.add(ops.bytes(send));
      communicators.add(lanes.text(trace.communicators().name(ops.comm(send))));
    }
  }

  boolean isComplete() {
    return chosen.cardinality() == total;
  }

  /** Says which messages are missing, if any are. */
  void confess(List<String> sentences) {
    if (!isComplete()) {
      sentences.add(
          Words.format(
              "The page holds %,d of %s: those in the close-ups, and the slowest of the rest.",
              chosen.cardinality(), Words.count(total, "message")));
    }
  }

  private int lastCall(int op) {
    return ops.waitCall(op) == Table.NONE ? ops.postCall(op) : ops.waitCall(op);
  }

  private int lane(int rank, int call) {
    return lanes.find(rank, call == Table.NONE ? Rank.MAIN_THREAD : trace.calls().thread(call));
  }

  private int fate(int send) {
    int receive = ops.partner(send);
    return receive == Table.NONE ? NEVER_RECEIVED : ops.isDone(receive) ? DELIVERED : UNDER_WAY;
  }

  private long posted(int send) {
    return ops.begin(ops.partner(send) == Table.NONE ? send : ops.partner(send));
  }

  private long arrival(int send) {
    return fate(send) == DELIVERED ? ops.done(ops.partner(send)) : ops.begin(send);
  }
}
