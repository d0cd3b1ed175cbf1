package io.gangway.analysis.match;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;

/** A queue of operations, threaded through their links so that it takes no memory per entry. */
final class OpQueue {
  private final Ops ops;
  private int head = Table.NONE;
  private int tail = Table.NONE;

  OpQueue(Ops ops) {
    this.ops = ops;
  }

  void add(int op) {
    ops.setLink(op, Table.NONE);
    if (head == Table.NONE) {
      head = op;
    } else {
      ops.setLink(tail, op);
    }
    tail = op;
  }

  boolean isEmpty() {
    return head == Table.NONE;
  }

  int peek() {
    return head;
  }

  int remove() {
    int op = head;
    head = ops.link(op);
    return op;
  }
}
