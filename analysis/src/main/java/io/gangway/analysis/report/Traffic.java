package io.gangway.analysis.report;

import io.gangway.analysis.cause.Delivery;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Splits;
import io.gangway.analysis.cause.Stray;
import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Totals of a trace's messages and collectives, and the slowest of each. */
public final class Traffic {
  /** How many messages and collectives a report lists unless it is asked for all. */
  static final int LISTED = 100;

  private final Diagnosis diagnosis;
  private final Ops ops;
  private final Slowest slowestMessages = new Slowest(LISTED);
  private final Slowest slowestCollectives = new Slowest(LISTED);
  private long messages;
  private long underWay;
  private long measured;
  private long unexpected;
  private long collectives;

  /** One collective, as seen by the member that spent longest in it. */
  record Collective(int first, int slowest, int lastRank, Splits.Split split) {}

  /** Counts a diagnosed trace's traffic. */
  public Traffic(Diagnosis diagnosis) {
    this.diagnosis = diagnosis;
    Trace trace = diagnosis.trace();
    ops = trace.ops();
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.RECEIVE) && ops.partner(op) != Table.NONE) {
        unexpected += Delivery.isUnexpected(trace, op) ? 1 : 0;
        if (ops.isDone(op)) {
          messages++;
          measured += Delivery.measure(trace, op).isPresent() ? 1 : 0;
          slowestMessages.offer(op, blocked(op));
        } else {
          underWay++;
        }
      }
    }
    CollectiveMatcher.forEach(
        ops,
        members -> {
          if (members.length > 1) {
            collectives++;
            slowestCollectives.offer(members[0], blocked(slowest(members)));
          }
        });
  }

  long messages() {
    return messages;
  }

  /** Returns how many had met their receive and were not complete when the trace ended. */
  long underWay() {
    return underWay;
  }

  long measured() {
    return measured;
  }

  long unexpected() {
    return unexpected;
  }

  long collectives() {
    return collectives;
  }

  long neverReceived() {
    return diagnosis.strays().stream().mapToLong(Stray::count).sum();
  }

  /** Returns the receives of all delivered messages, or of those that blocked longest. */
  IntStream receives(boolean all) {
    return all ? allMessages() : slowestMessages.rows();
  }

  /** Returns all collectives, or those that blocked longest. */
  Stream<Collective> collectiveList(boolean all) {
    IntStream firsts =
        all
            ? IntStream.range(0, ops.size())
                .filter(op -> ops.is(op, Ops.FIRST_MEMBER) && !ops.isSolitary(op))
            : slowestCollectives.rows();
    return firsts.mapToObj(
        first -> {
          int slowest = slowest(members(first).toArray());
          return new Collective(
              first, slowest, ops.rank(ops.partner(slowest)), diagnosis.splits().split(slowest));
        });
  }

  /** Returns the operations of the collective that begins with {@code first}. */
  IntStream members(int first) {
    return IntStream.iterate(first, op -> op != Table.NONE, ops::link);
  }

  private IntStream allMessages() {
    return IntStream.range(0, ops.size())
        .filter(op -> ops.is(op, Ops.RECEIVE) && ops.isDone(op) && ops.partner(op) != Table.NONE);
  }

  private int slowest(int[] members) {
    int slowest = members[0];
    for (int member : members) {
      slowest = blocked(member) > blocked(slowest) ? member : slowest;
    }
    return slowest;
  }

  private long blocked(int op) {
    Calls calls = diagnosis.trace().calls();
    int call = ops.waitCall(op);
    return call == Table.NONE ? 0 : calls.end(call) - calls.begin(call);
  }
}
