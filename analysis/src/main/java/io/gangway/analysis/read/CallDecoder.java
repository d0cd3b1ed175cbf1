package io.gangway.analysis.read;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Turns one rank's call ring into calls, operations and regions. */
final class CallDecoder implements Consumer<Slot> {
  /** Failed tests at most this far apart are a program that spins, which is a way to wait. */
  private static final long SPIN_INTERVAL = 50 * Words.MICROSECOND;

  /** A spin survives a break of this length, such as a time slice given to another process. */
  private static final long SPIN_BREAK = 10 * Words.MILLISECOND;

  private final Trace trace;
  private final Calls calls;
  private final Ops ops;
  private final Definitions defined;
  private final int rank;
  private final Map<Integer, Integer> requests = new HashMap<>();
  private final List<Caller> callers = new ArrayList<>();
  private long firstTime = Table.NEVER;
  private long now;
  private long end;
  private boolean unknownCommunicator;
  private boolean nativeCode;

  /** What one thread has open. */
  private static final class Caller {
    final Deque<Frame> frames = new ArrayDeque<>();
    final Deque<Integer> regions = new ArrayDeque<>();
    int spin = Table.NONE;
  }

  /** An open call, and the operations that end with it, as a list through their links. */
  private static final class Frame {
    final int call;
    int blocking = Table.NONE;

    Frame(int call) {
      this.call = call;
    }
  }

  CallDecoder(Trace trace, int rank, Definitions defined) {
    this.trace = trace;
    this.rank = rank;
    this.defined = defined;
    calls = trace.calls();
    ops = trace.ops();
  }

  long end() {
    return Math.max(now, end);
  }

  /** Tells whether the rank may have messages that the trace does not show. */
  boolean isOpaque() {
    return unknownCommunicator || nativeCode;
  }

  boolean ranNativeCode() {
    return nativeCode;
  }

  @Override
  public void accept(Slot slot) {
    now = Math.max(now, slot.time());
    firstTime = Math.min(firstTime, now);
    Caller caller = caller(slot.thread());
    switch (slot.type()) {
      case Slot.CALL -> {
        nativeCode |= slot.has(Slot.NATIVE);
        calls.mark(
            enter(slot, caller).call, slot.has(Slot.FINALIZE) ? Calls.FINALIZE : Calls.OTHER);
      }
      case Slot.SEND -> post(slot, caller, Ops.SEND);
      case Slot.RECEIVE -> post(slot, caller, Ops.RECEIVE);
      case Slot.PROBE -> post(slot, caller, Ops.PROBE);
      case Slot.COLLECTIVE -> post(slot, caller, Ops.COLLECTIVE);
      case Slot.WAIT -> await(slot, caller);
      case Slot.COMPLETE -> complete(slot, caller);
      case Slot.RETURN -> leave(slot, caller);
      case Slot.POLLS, Slot.ENGINE -> poll(slot, caller);
      case Slot.REGION_BEGIN -> caller.regions.push(span(Spans.Type.REGION, slot, Table.NEVER, 0));
      case Slot.REGION_END -> {
        if (!caller.regions.isEmpty()) {
          trace.spans(Spans.Type.REGION).setEnd(caller.regions.pop(), now);
        }
      }
      case Slot.PAUSE -> span(Spans.Type.TRACER, slot, endOf(slot), endOf(slot) - now);
      case Slot.VARIABLE -> span(Spans.Type.VARIABLE, slot, now, slot.value());
      default -> {}
    }
  }

  private Caller caller(int thread) {
    while (callers.size() <= thread) {
      callers.add(new Caller());
    }
    return callers.get(thread);
  }

  private long endOf(Slot slot) {
    return Math.max(now, slot.endTime());
  }

  private int span(Spans.Type type, Slot slot, long until, long amount) {
    return trace.spans(type).add(now, until, slot.thread(), defined.name(slot.name()), amount);
  }

  private Frame enter(Slot slot, Caller caller) {
    Frame frame = caller.frames.peek();
    if (frame != null && slot.has(Slot.INSIDE)) {
      return frame;
    }
    boolean endsSpin = (slot.type() == Slot.WAIT || slot.type() == Slot.PROBE) && spins(caller);
    frame =
        new Frame(
            endsSpin ? caller.spin : calls.add(now, slot.thread(), defined.name(slot.name()), 0));
    calls.setEnd(frame.call, Table.NEVER);
    caller.spin = Table.NONE;
    caller.frames.push(frame);
    return frame;
  }

  private boolean spins(Caller caller) {
    return caller.spin != Table.NONE && now - calls.end(caller.spin) < SPIN_BREAK;
  }

  private void poll(Slot slot, Caller caller) {
    long until = endOf(slot);
    end = Math.max(end, until);
    int name =
        slot.type() == Slot.ENGINE
            ? trace.names().number("progress engine")
            : defined.name(slot.name());
    long polls = Integer.toUnsignedLong(slot.sequence());
    if (slot.type() == Slot.ENGINE || polls < 2 || (until - now) / (polls - 1) > SPIN_INTERVAL) {
      calls.setEnd(calls.add(now, slot.thread(), name, Calls.BACKGROUND), until);
      return;
    }
    if (!spins(caller)) {
      caller.spin = calls.add(now, slot.thread(), name, Calls.SPIN);
    }
    calls.setEnd(caller.spin, until);
  }

  private void post(Slot slot, Caller caller, int kind) {
    Frame frame = enter(slot, caller);
    boolean blocking = slot.request() == 0 || kind == Ops.PROBE;
    int op = ops.add(now, rank, kind, frame.call);
    address(op, slot);
    if (slot.has(Slot.SYNCHRONOUS)) {
      ops.mark(op, Ops.SYNCHRONOUS);
    }
    if (slot.peer() == Ops.ANY) {
      ops.mark(op, Ops.WILDCARD);
    }
    if (blocking) {
      ops.setWaitCall(op, frame.call);
      ops.setLink(op, frame.blocking);
      frame.blocking = op;
    } else {
      requests.put(slot.request(), op);
      if (kind != Ops.COLLECTIVE && !slot.has(Slot.INSIDE)) {
        calls.mark(frame.call, Calls.STARTS);
      }
    }
  }

  private void address(int op, Slot slot) {
    Definitions.Comm comm = defined.comm(slot.comm());
    ops.address(op, comm.number(), comm.worldRank(slot.peer()), slot.tag(), slot.bytes());
    ops.setSequence(op, slot.sequence());
    if (comm.number() == Table.NONE) {
      ops.mark(op, Ops.UNKNOWABLE);
      unknownCommunicator = true;
    } else if (slot.peer() == Ops.NO_RANK && !ops.is(op, Ops.COLLECTIVE)) {
      ops.mark(op, Ops.VOID);
    }
  }

  private void await(Slot slot, Caller caller) {
    int call = enter(slot, caller).call;
    if (slot.has(Slot.ANY)) {
      calls.mark(call, Calls.ANY);
    }
    Integer op = requests.get(slot.request());
    if (op != null) {
      ops.setWaitCall(op, call);
    }
  }

  private void complete(Slot slot, Caller caller) {
    Integer op = requests.remove(slot.request());
    if (op == null) {
      finishHeadless(slot);
    } else if (slot.has(Slot.FREED)) {
      ops.mark(op, Ops.FREED);
    } else {
      Frame frame = caller.frames.peek();
      int waiter = ops.waitCall(op);
      if (waiter == Table.NONE || calls.end(waiter) != Table.NEVER) {
        ops.setWaitCall(
            op, frame != null && frame.call == ops.postCall(op) ? frame.call : Table.NONE);
      }
      finish(op, slot);
    }
  }

  private void leave(Slot slot, Caller caller) {
    Frame frame = caller.frames.poll();
    if (frame == null) {
      // Without its beginning, a probe's status cannot be told from a receive's.
      if (slot.sequence() != 0) {
        finishHeadless(slot);
      }
      return;
    }
    calls.setEnd(frame.call, now);
    calls.setSite(frame.call, defined.name(slot.site()));
    for (int op = frame.blocking; op != Table.NONE; op = ops.link(op)) {
      finish(op, slot);
    }
  }

  private void finishHeadless(Slot slot) {
    if (slot.has(Slot.STATUS)) {
      finish(ops.add(firstTime, rank, Ops.RECEIVE | Ops.HEADLESS, Table.NONE), slot);
    }
  }

  private void finish(int op, Slot slot) {
    ops.setDone(op, now);
    if (slot.has(Slot.STATUS) && ops.is(op, Ops.RECEIVE | Ops.PROBE)) {
      address(op, slot);
    } else if (slot.has(Slot.VOID)) {
      ops.mark(op, Ops.VOID);
    }
  }
}
