package io.gangway.internal.messages;

import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;

/**
 * Receives from any source, on a library that loses a message which it has already taken in from
 * the network. A receive that names the source gets such a message, and one that is posted before
 * the message comes is safe too. Hold the gate.
 */
final class AnySource {
  private AnySource() {}

  static boolean isUnsafe(CommHandle comm, int source) {
    return source == Ranks.ANY_SOURCE
        && Quirk.ANY_SOURCE_LOSES_ARRIVED_MESSAGES.applies()
        && (comm.inter || comm.size() > 1);
  }

  /** The library's number for the source of a receive that is posted before any further poll. */
  static int nativeSource(String operation, CommHandle comm, int source, int tag) {
    if (isUnsafe(comm, source)) {
      int found = PointToPointCalls.probeArrived(Ranks.nativeTag(tag), comm.handle);
      if (Errors.result(found, operation) != 0) {
        return Outcomes.source(Outcomes.envelope());
      }
    }
    return Ranks.nativeRank(source);
  }
}
