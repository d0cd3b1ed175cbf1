package io.gangway.internal.quirks;

import io.gangway.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/** The setting of the overrun guard, which cures {@link Quirk#LONG_MESSAGES_OVERRUN}. */
public enum GuardChoice {
  /** On, except on RDMA networks, where the guard gives up direct transfers and is untried. */
  AUTO,
  ON,
  OFF;

  public static GuardChoice fromSettings() {
    return Settings.choice("overrun.guard", AUTO);
  }

  /** Whether receives are guarded if the messaging layer is ob1. */
  public boolean guards(@Nullable Networks networks) {
    return networks != null && (this == ON || (this == AUTO && !networks.ob1MayUseRdma()));
  }
}
