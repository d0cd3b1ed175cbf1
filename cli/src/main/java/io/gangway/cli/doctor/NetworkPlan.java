package io.gangway.cli.doctor;

import io.gangway.ThreadLevel;
import io.gangway.internal.job.ThreadChoice;
import io.gangway.internal.quirks.GuardChoice;
import io.gangway.internal.quirks.Networks;
import java.util.List;

/**
 * What a job on Open MPI would do about this host's networks.
 *
 * @param threadLevel the level that the library is asked for
 * @param overrunGuard whether receives are guarded if the messaging layer is ob1
 */
record NetworkPlan(
    ThreadLevel threadLevel,
    String threadLevelReason,
    boolean overrunGuard,
    String overrunGuardReason) {

  /** Makes the choices as start-up does, and adds its warnings to the list. */
  static NetworkPlan of(Networks networks, List<String> warnings) {
    ThreadChoice threads = new ThreadChoice();
    ThreadLevel asked = threads.toAsk(networks);
    if (asked == ThreadLevel.SERIALIZED
        && (networks.mayUseUcxForMessages() || networks.oneThreadHelper() != null)) {
      warnings.add(
          "A job may get a component that Open MPI makes for one thread, and UCX does not say that"
              + " it was built with --enable-mt. Such a job runs without the progress engine.");
    }
    if (threads.losesRdmacm(networks)) {
      warnings.add(ThreadChoice.NO_RDMACM);
    }
    GuardChoice guard = GuardChoice.fromSettings();
    boolean guards = guard.guards(networks);
    return new NetworkPlan(
        asked,
        asked == threads.wanted()
            ? "as GANGWAY_THREAD_LEVEL or its default says"
            : "since the job may get UCX, hcoll or UCC, which serve only one thread below that",
        guards,
        guardReason(guard, guards));
  }

  private static String guardReason(GuardChoice guard, boolean guards) {
    if (guards) {
      return "if the messaging layer is ob1, which alone needs it";
    }
    return guard == GuardChoice.OFF
        ? "as GANGWAY_OVERRUN_GUARD says"
        : "since ob1 may use an RDMA network, where it is untried; GANGWAY_OVERRUN_GUARD=on asks"
            + " for it";
  }
}
