package io.gangway.analysis.cause;

import java.util.Locale;

/** How time was lost. */
public enum Kind {
  LATE_SENDER,
  LATE_RECEIVER,
  STALLED_TRANSFER,
  LATE_TO_COLLECTIVE,
  PENDING_TRAFFIC,
  UNMATCHED,
  DEADLOCK,
  MISMATCHED_COLLECTIVES,
  IMBALANCE,
  SMALL_MESSAGES,
  COMMUNICATION_BOUND;

  /** Returns the name that scripts rely on. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Tells whether it concerns the run as a whole, and no moment of it. */
  public boolean isRunWide() {
    return this == IMBALANCE || this == SMALL_MESSAGES || this == COMMUNICATION_BOUND;
  }

  /** Tells whether the rank at fault posted late, and so may itself have been kept waiting. */
  boolean isLateness() {
    return this == LATE_SENDER || this == LATE_RECEIVER || this == LATE_TO_COLLECTIVE;
  }
}
