package io.gangway.analysis.read;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.PeruseEvent;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Ties one rank's PERUSE events to the sends and receives that its call ring gave. */
final class PeruseDecoder implements Consumer<Slot> {
  private static final PeruseEvent[] EVENTS = PeruseEvent.values();

  /** How many operations other threads may have posted since the one that is being activated. */
  private static final int OVERTAKERS = 8;

  private final Trace trace;
  private final Ops ops;
  private final Definitions defined;
  private final int firstOp;
  private final Map<Long, Integer> active = new HashMap<>();
  private int posted;
  private long now;

  PeruseDecoder(Trace trace, int rank, Definitions defined) {
    this.trace = trace;
    this.defined = defined;
    ops = trace.ops();
    firstOp = ops.from(rank);
    posted = firstOp;
  }

  @Override
  public void accept(Slot slot) {
    if (slot.type() < Slot.FIRST_PERUSE || slot.type() > Slot.LAST_PERUSE) {
      return;
    }
    now = Math.max(now, slot.time());
    PeruseEvent event = EVENTS[slot.type() - Slot.FIRST_PERUSE];
    long id = slot.longAt(40);
    if (event == PeruseEvent.REQ_ACTIVATE) {
      active.put(id, activate(slot));
    }
    int op = id == 0 ? Table.NONE : active.getOrDefault(id, Table.NONE);
    if (op != Table.NONE && now <= ops.done(op)) {
      trace.transfers().record(ops.detail(op), event, now);
    }
    trace
        .spans(Spans.Type.PERUSE)
        .add(now, now, slot.thread(), trace.names().number(event.name()), op);
  }

  private int activate(Slot slot) {
    while (posted < ops.size() && ops.begin(posted) <= now) {
      posted++;
    }
    int found = Table.NONE;
    for (int op = posted - 1;
        op >= firstOp
            && (posted - op <= OVERTAKERS || ops.postCall(op) == ops.postCall(posted - 1));
        op--) {
      if (fits(op, slot)) {
        found = op;
      }
    }
    if (found != Table.NONE) {
      ops.setDetail(found, trace.transfers().add(now));
    }
    return found;
  }

  private boolean fits(int op, Slot slot) {
    Definitions.Comm comm = defined.comm(slot.comm());
    return ops.detail(op) == Table.NONE
        && ops.is(op, slot.has(Slot.PERUSE_RECEIVE) ? Ops.RECEIVE : Ops.SEND)
        && !ops.is(op, Ops.HEADLESS)
        && trace.calls().end(ops.postCall(op)) >= now
        && ops.comm(op) == comm.number()
        && (slot.peer() == Ops.ANY || ops.peer(op) == comm.worldRank(slot.peer()))
        && (slot.tag() == Ops.ANY || ops.tag(op) == slot.tag());
  }
}
