package io.gangway.analysis.otf2;

import io.gangway.analysis.model.Ops;
import java.io.IOException;

/** Encodes one thread's events. Their times never decrease, and stay within the trace. */
final class Events {
  private static final int ATTRIBUTES = 6;
  private static final int ENTER = 12;
  private static final int LEAVE = 13;
  private static final int SEND = 14;
  private static final int ISEND = 15;
  private static final int ISEND_COMPLETE = 16;
  private static final int IRECV_REQUEST = 17;
  private static final int RECV = 18;
  private static final int IRECV = 19;
  private static final int COLLECTIVE_BEGIN = 22;
  private static final int COLLECTIVE_END = 23;
  private static final int COLLECTIVE_REQUEST = 85;
  private static final int COLLECTIVE_COMPLETE = 86;

  private final ChunkedFile file;
  private final Ops ops;
  private final Exchanges exchanges;
  private final long origin;
  private final long end;
  private final Fields record = new Fields();
  private final Fields body = new Fields();
  private long now;

  Events(ChunkedFile file, Ops ops, Exchanges exchanges, long origin, long end) {
    this.file = file;
    this.ops = ops;
    this.exchanges = exchanges;
    this.origin = origin;
    this.end = end;
    now = origin;
  }

  /** Returns the time of the latest event. */
  long now() {
    return now;
  }

  void enter(long time, int region) throws IOException {
    write(time, record.octet(ENTER).number(region));
  }

  void enter(long time, int region, int sourceLocation) throws IOException {
    body.number(1).number(Definitions.SOURCE_ATTRIBUTE).octet(Definitions.SOURCE_TYPE);
    record.record(ATTRIBUTES, body.number(sourceLocation));
    enter(time, region);
  }

  void leave(long time, int region) throws IOException {
    write(time, record.octet(LEAVE).number(region));
  }

  /** Writes the beginning of an operation. Its row serves as the number of its request. */
  void post(long time, int op, boolean blocking) throws IOException {
    if (ops.is(op, Ops.SEND)) {
      envelope(op);
      write(time, blocking ? record.record(SEND, body) : record.record(ISEND, body.number(op)));
    } else if (ops.is(op, Ops.COLLECTIVE)) {
      write(
          time,
          blocking
              ? record.record(COLLECTIVE_BEGIN, body)
              : record.record(COLLECTIVE_REQUEST, body.number(op)));
    } else if (!blocking) {
      write(time, record.octet(IRECV_REQUEST).number(op));
    }
  }

  void complete(long time, int op, boolean blocking) throws IOException {
    if (ops.is(op, Ops.RECEIVE)) {
      envelope(op);
      write(time, blocking ? record.record(RECV, body) : record.record(IRECV, body.number(op)));
    } else if (ops.is(op, Ops.COLLECTIVE)) {
      Collective kind = exchanges.kind(op);
      boolean root = exchanges.isRoot(op);
      body.octet(kind.code).number(exchanges.communicator(op)).number(exchanges.root(op));
      body.number(kind.sends(root) ? ops.bytes(op) : 0);
      body.number(kind.receives(root) ? ops.bytes(op) : 0);
      write(
          time,
          blocking
              ? record.record(COLLECTIVE_END, body)
              : record.record(COLLECTIVE_COMPLETE, body.number(op)));
    } else if (!blocking) {
      write(time, record.octet(ISEND_COMPLETE).number(op));
    }
  }

  private void envelope(int op) {
    body.number(exchanges.peer(op)).number(exchanges.communicator(op));
    // A PERUSE log may lack the tag, and gives a receive's size as it was posted.
    int send = ops.is(op, Ops.SEND) ? op : ops.partner(op);
    body.number(Math.max(0, ops.tag(send))).number(ops.bytes(send));
  }

  private void write(long time, Fields event) throws IOException {
    now = Math.max(now, Math.min(time, end));
    file.event(now - origin, event);
    record.clear();
    body.clear();
  }
}
