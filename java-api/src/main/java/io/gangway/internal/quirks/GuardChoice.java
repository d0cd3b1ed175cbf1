package io.gangway.internal.quirks;

import io.gangway.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/** The setting of the overrun guard. */
public enum GuardChoice {
  /** On, except on RDMA networks, where the guard gives up direct transfers and is untried. */
  AUTO,
  ON,
  OFF;

  public static GuardChoice fromSettings() {
    return Settings.choice("overrun.guard", AUTO);
  }

  /** Whether the loaded library has a fault that the guard cures. */
  public static boolean matters() {
    return Quirk.LONG_MESSAGES_OVERRUN.applies()
        || Quirk.TRUNCATION_CRASHES.applies()
        || Quirk.TRUNCATION_GOES_UNREPORTED.applies();
  }

  /** Whether receives are guarded; on Open MPI, if the messaging layer is ob1. */
  public boolean guards(@Nullable Networks networks) {
    if (this != AUTO) {
      return this == ON && (networks != null || matters());
    }
    // Where no memory is at stake, the guard is worth its price only to a user who asks for it.
    return networks != null
        ? !networks.ob1MayUseRdma()
        : Quirk.TRUNCATION_CRASHES.applies() && !ThisSite.mayUseRdma();
  }
}
