package io.gangway.internal.core;

import io.gangway.internal.report.CallSite;
import io.gangway.internal.report.Notices;

/** Tells the user that a thread cannot get through the gate, why, and what cures it. */
final class StuckReport {
  private StuckReport() {}

  /** Prints the report if a blocked call holds the gate, and returns whether it did. */
  static boolean print(Caller stuck, String operation, long nanos, int othersWaiting) {
    for (Caller holder : Caller.all()) {
      if (Gate.isHeldBy(holder) && holder.blockedCall() != 0) {
        Notices.print(
            stuck.describeThread()
                + " has waited "
                + Notices.seconds(nanos)
                + " to call "
                + operation
                + (othersWaiting > 0 ? ", with " + othersWaiting + " more behind it," : "")
                + " because "
                + holder.describeThread()
                + " is in "
                + holder.describeCall()
                + ", which keeps other threads out of MPI. Use that call's non-blocking form, or"
                + " set GANGWAY_THREAD_LEVEL=multiple."
                + CallSite.of(holder.thread()));
        return true;
      }
    }
    return false;
  }
}
