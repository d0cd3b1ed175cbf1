package io.gangway.internal.settings;

import io.gangway.bridge.load.DebugAgent;

/**
 * Whether a rank of this job may stand still in a debugger. No wait is then too long, so nothing
 * reports one or gives up on it.
 */
public final class Debugging {
  private enum Choice {
    AUTO,
    ON,
    OFF,
    TRUE,
    FALSE
  }

  private static volatile Choice choice = Choice.AUTO;

  private Debugging() {}

  public static void configure() {
    choice = Settings.choice("debug", Choice.AUTO);
  }

  /** Ask only once a limit has passed, which spares most jobs the search for an agent. */
  public static boolean isOn() {
    Choice chosen = choice;
    return chosen == Choice.AUTO
        ? DebugAgent.isLoaded()
        : chosen == Choice.ON || chosen == Choice.TRUE;
  }
}
