package io.gangway.analysis.cause;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Messages with one envelope that were sent and never received.
 *
 * @param send the first of them
 * @param nearMiss an unmatched receive that differs in only its tag or only its communicator
 */
public record Stray(int send, long count, int nearMiss) {
  private static final int MAX_ENVELOPES = 10_000;
  private static final int MAX_CANDIDATES = 1000;

  /** Finds them, wherever the receiver's trace is whole enough to tell. */
  static List<Stray> find(Trace trace, Hangs hangs) {
    Ops ops = trace.ops();
    Map<Integer, List<Integer>> unmatched = new HashMap<>();
    Map<List<Integer>, Stray> strays = new LinkedHashMap<>();
    for (int op = 0; op < ops.size(); op++) {
      if (!ops.is(op, Ops.SEND)
          || ops.partner(op) != Table.NONE
          || ops.is(op, Ops.VOID | Ops.UNKNOWABLE)) {
        continue;
      }
      Rank receiver = trace.rank(ops.peer(op));
      if (receiver.opaque() || receiver.ending() == Rank.Ending.CUT) {
        continue;
      }
      List<Integer> envelope = List.of(ops.rank(op), receiver.id(), ops.comm(op), ops.tag(op));
      Stray known = strays.get(envelope);
      if (known != null) {
        strays.put(envelope, new Stray(known.send, known.count + 1, known.nearMiss));
      } else if (strays.size() < MAX_ENVELOPES) {
        int send = op;
        int nearMiss =
            unmatched.computeIfAbsent(receiver.id(), rank -> unmatchedReceives(ops, rank)).stream()
                .filter(receive -> nearlyMatches(ops, send, receive))
                .max(Comparator.comparing(hangs::isBlockedOn))
                .orElse(Table.NONE);
        strays.put(envelope, new Stray(op, 1, nearMiss));
      }
    }
    return List.copyOf(strays.values());
  }

  /** Returns the latest receives that never completed or were cancelled. */
  private static List<Integer> unmatchedReceives(Ops ops, int rank) {
    return IntStream.iterate(ops.to(rank) - 1, op -> op >= ops.from(rank), op -> op - 1)
        .filter(
            op ->
                ops.is(op, Ops.RECEIVE | Ops.PROBE)
                    && ops.partner(op) == Table.NONE
                    && (!ops.isDone(op) || ops.is(op, Ops.VOID)))
        .limit(MAX_CANDIDATES)
        .boxed()
        .toList();
  }

  private static boolean nearlyMatches(Ops ops, int send, int receive) {
    boolean sameTag = ops.tag(receive) == ops.tag(send) || ops.tag(receive) == Ops.ANY;
    return (ops.peer(receive) == ops.rank(send) || ops.peer(receive) == Ops.ANY)
        && sameTag != (ops.comm(receive) == ops.comm(send));
  }
}
