package io.gangway.analysis.cause;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Transfers;
import java.util.Optional;

/**
 * A received message's time, without the wait for the sender and with it apart.
 *
 * @param waiting from the receive's posting until the message was there
 * @param transfer from then until the last byte had arrived
 */
public record Delivery(long waiting, long transfer) {
  /** Estimates from the calls. Until a wait, time in which nothing drove MPI is no transfer. */
  public static Delivery estimate(Trace trace, int receive) {
    Ops ops = trace.ops();
    long done = ops.done(receive);
    long ready = Math.min(done, Math.max(ops.begin(receive), ops.begin(ops.partner(receive))));
    long idle =
        ops.waitCall(receive) == ops.postCall(receive) || ops.waitCall(receive) == Table.NONE
            ? 0
            : trace.calls().absence(ops.rank(receive), ready, done);
    return new Delivery(ready - ops.begin(receive), Math.max(0, done - ready - idle));
  }

  /** Returns what PERUSE measured, if it did. */
  public static Optional<Delivery> measure(Trace trace, int receive) {
    Transfers transfers = trace.transfers();
    int row = trace.ops().detail(receive);
    if (row == Table.NONE
        || transfers.completed(row) == Table.NEVER
        || transfers.matched(row) > transfers.completed(row)) {
      return Optional.empty();
    }
    return Optional.of(
        new Delivery(
            isUnexpected(trace, receive) ? 0 : transfers.matched(row) - trace.ops().begin(receive),
            transfers.completed(row) - transfers.matched(row)));
  }

  /** Tells whether the message came before its receive: as PERUSE saw, or else by the postings. */
  public static boolean isUnexpected(Trace trace, int receive) {
    Ops ops = trace.ops();
    boolean sentFirst = ops.begin(ops.partner(receive)) < ops.begin(receive);
    if (ops.detail(receive) == Table.NONE) {
      return sentFirst;
    }
    // A receive that probes first finds every message in the unexpected queue, even a late one.
    return trace.transfers().unexpected(ops.detail(receive)) && (sentFirst || trace.isTextLog());
  }
}
