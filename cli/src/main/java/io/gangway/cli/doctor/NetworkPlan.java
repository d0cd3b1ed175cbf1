package io.gangway.cli.doctor;

import io.gangway.ThreadLevel;
import io.gangway.internal.job.ThreadChoice;
import io.gangway.internal.quirks.GuardChoice;
import io.gangway.internal.quirks.Networks;
import io.gangway.internal.quirks.Quirk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job would do about this host's networks.
 *
 * @param threadLevel the level that the library is asked for
 * @param overrunGuard whether receives are guarded; on Open MPI, if the messaging layer is ob1
 */
record NetworkPlan(
    ThreadLevel threadLevel,
    String threadLevelReason,
    boolean overrunGuard,
    String overrunGuardReason) {

  /** Makes the choices as start-up does, and adds its warnings to the list. */
  static NetworkPlan of(@Nullable Networks networks, List<String> warnings) {
    ThreadChoice threads = new ThreadChoice();
    ThreadLevel asked = threads.toAsk(networks);
    if (networks != null
        && asked == ThreadLevel.SERIALIZED
        && (networks.mayUseUcxForMessages() || networks.oneThreadHelper() != null)) {
      warnings.add(
          "A job may get a component that Open MPI makes for one thread, and UCX does not say that"
              + " it was built with --enable-mt. Such a job runs without the progress engine.");
    }
    if (networks != null && threads.losesRdmacm(networks)) {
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
        guardReason(guard, guards, networks != null));
  }

  private static String guardReason(GuardChoice guard, boolean guards, boolean layered) {
    if (guards && layered) {
      return "if the messaging layer is ob1, which alone needs it";
    } else if (guards || guard == GuardChoice.OFF) {
      return "as GANGWAY_OVERRUN_GUARD or its default says";
    }
    String why =
        Quirk.TRUNCATION_GOES_UNREPORTED.applies()
            ? "since this library harms no memory"
            : "since the job may use an RDMA network, where it is untried";
    return why + "; GANGWAY_OVERRUN_GUARD=on asks for it";
  }
}
