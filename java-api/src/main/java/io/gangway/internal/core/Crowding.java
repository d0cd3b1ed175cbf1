package io.gangway.internal.core;

import io.gangway.CollectiveMode;
import io.gangway.internal.settings.Settings;

/**
 * How to wait where ranks outnumber cores. A rank that spins there keeps the core from the rank
 * that it waits for, until the kernel takes it away some milliseconds later.
 */
public final class Crowding {
  /** As {@code GW_FEW_POLLS} in {@code waits.h}. */
  private static final int FEW_POLLS = 8;

  // Written before MPI starts.
  private static boolean polled;

  private Crowding() {}

  public static void configure() {
    polled = Settings.choice("collectives", CollectiveMode.LIBRARY) == CollectiveMode.POLLED;
  }

  /** Whether a blocking collective is the non-blocking one and a wait that yields. */
  public static boolean isPolled() {
    return polled;
  }

  /** How often a wait polls before it offers the core to others. */
  public static int polls() {
    return Settled.POLLS;
  }

  /** The first wait comes after {@link #configure}, and a constant spares each one a load. */
  private static final class Settled {
    static final int POLLS = polled ? FEW_POLLS : Waiter.POLLS;
  }
}
