package io.gangway.analysis.cause;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.profile.Profile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ranks whose job is to wait for others' work.
 *
 * @param farm whether they hand out tasks and get the results back
 */
record Coordinators(BitSet ranks, boolean farm) {
  /** A rank that hands out tasks works at most this part as much as the others do. */
  private static final double LIGHT = 1 / 3.0;

  /** A rank that is alone in working less than this part has no share of the work at all. */
  private static final double IDLE = 0.1;

  private static final int LEAST_RESULTS = 2;

  /** A result may come in so many messages. */
  private static final int PARTS = 4;

  static Coordinators find(Trace trace, Profile profile) {
    List<Profile.Share> shares = profile.ranks();
    long all = profile.sum(Profile.Share::outside);
    BitSet farmers = new BitSet();
    BitSet idle = new BitSet();
    for (Profile.Share share : shares) {
      double others = (double) (all - share.outside()) / Math.max(1, shares.size() - 1);
      farmers.set(
          share.rank(), share.outside() < LIGHT * others && handsOutTasks(trace, share.rank()));
      idle.set(share.rank(), share.outside() < IDLE * others);
    }
    boolean lone = farmers.isEmpty() && idle.cardinality() == 1 && shares.size() > 2;
    return new Coordinators(lone ? idle : farmers, !farmers.isEmpty());
  }

  /** Tells whether most of what a rank receives answers what it has sent. */
  private static boolean handsOutTasks(Trace trace, int rank) {
    Ops ops = trace.ops();
    Map<Integer, Integer> lastSends = new HashMap<>();
    BitSet workers = new BitSet();
    long received = 0;
    long results = 0;
    for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
      if (ops.is(op, Ops.SEND)) {
        lastSends.put(ops.peer(op), op);
      } else if (ops.is(op, Ops.RECEIVE) && ops.partner(op) != Table.NONE) {
        received++;
        int worker = ops.rank(ops.partner(op));
        int task = answeredBy(ops, ops.partner(op));
        // In an exchange between equals, a newer message is already on its way.
        if (task != Table.NONE
            && ops.rank(task) == rank
            && (ops.is(op, Ops.WILDCARD) || task >= lastSends.getOrDefault(worker, task))) {
          results++;
          workers.set(worker);
        }
      }
    }
    return results >= LEAST_RESULTS
        && 2 * results >= received
        && workers.cardinality() >= Math.min(2, trace.size() - 1);
  }

  /** Returns the send of the message that a rank had last received when it made this one. */
  private static int answeredBy(Ops ops, int send) {
    int first = Math.max(ops.from(ops.rank(send)), send - PARTS);
    for (int op = send - 1; op >= first && !ops.is(op, Ops.COLLECTIVE); op--) {
      if (ops.is(op, Ops.RECEIVE)) {
        return ops.done(op) <= ops.begin(send) ? ops.partner(op) : Table.NONE;
      }
    }
    return Table.NONE;
  }
}
