package io.gangway.analysis.match;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Links the members' operations of each collective, by communicator and sequence number. */
public final class CollectiveMatcher {
  private CollectiveMatcher() {}

  /** Links all collectives, and marks those as unknowable of which a member's part is lost. */
  public static void match(Trace trace) {
    Ops ops = trace.ops();
    Map<Integer, List<OpQueue>> byComm = new HashMap<>();
    for (Rank rank : trace.ranks()) {
      Map<Integer, OpQueue> own = new HashMap<>();
      for (int op = ops.from(rank.id()), to = ops.to(rank.id()); op < to; op++) {
        if (ops.is(op, Ops.COLLECTIVE) && !ops.is(op, Ops.UNKNOWABLE)) {
          own.computeIfAbsent(ops.comm(op), comm -> new OpQueue(ops)).add(op);
        }
      }
      own.forEach(
          (comm, queue) -> byComm.computeIfAbsent(comm, added -> new ArrayList<>()).add(queue));
    }
    byComm.values().forEach(queues -> merge(ops, queues));
  }

  private static void merge(Ops ops, List<OpQueue> queues) {
    while (!queues.isEmpty()) {
      int sequence = ops.sequence(queues.get(0).peek());
      for (OpQueue queue : queues) {
        sequence += Math.min(0, ops.sequence(queue.peek()) - sequence);
      }
      OpQueue members = new OpQueue(ops);
      for (OpQueue queue : queues) {
        if (ops.sequence(queue.peek()) == sequence) {
          members.add(queue.remove());
        }
      }
      ops.mark(members.peek(), Ops.FIRST_MEMBER);
      queues.removeIf(OpQueue::isEmpty);
    }
  }

  /** Passes each collective's operations to {@code action}, in the order of their ranks. */
  public static void forEach(Ops ops, Consumer<int[]> action) {
    int[] members = new int[16];
    for (int first = 0; first < ops.size(); first++) {
      if (ops.is(first, Ops.FIRST_MEMBER)) {
        int count = 0;
        for (int op = first; op != Table.NONE; op = ops.link(op)) {
          if (count == members.length) {
            members = Arrays.copyOf(members, 2 * count);
          }
          members[count++] = op;
        }
        action.accept(Arrays.copyOf(members, count));
      }
    }
  }
}
