package io.gangway.internal.core;

import io.gangway.internal.settings.Settings;

/** The progress engine's idle policy: how long to sleep after each step. */
public final class Pace {

  private static final long LISTEN_NANOS = 35_000;

  /** The shortest pause that is worth a sleep. */
  static final long SHORTEST_NANOS = 50_000;

  private final long intervalNanos;
  private final long heartbeatNanos;
  private final long lingerNanos;
  private final double budget;
  private long spinUntil;
  private long busyAt;
  private long urgedAt;
  private long bufferedAt;
  private boolean idle;

  /**
   * What a step costs that finds nothing to do. It rises only by degrees, since one long step has
   * moved data, and a pause to pay for that would stall the rest of the transfer.
   */
  private long idleStepNanos;

  /** A policy that starts out idle. */
  Pace(long intervalNanos, long heartbeatNanos, long lingerNanos, double budget, long now) {
    this.intervalNanos = intervalNanos;
    this.heartbeatNanos = Math.max(heartbeatNanos, intervalNanos);
    this.lingerNanos = lingerNanos;
    this.budget = budget;
    busyAt = now - Math.max(lingerNanos, this.heartbeatNanos) - 1;
    urgedAt = busyAt;
    bufferedAt = busyAt;
    spinUntil = busyAt;
  }

  /** The policy that the settings ask for. */
  public static Pace fromSettings() {
    return new Pace(
        Settings.nanos("progress.interval", 2_000_000),
        Settings.nanos("progress.heartbeat", 50_000_000),
        Settings.nanos("progress.linger", 750_000_000),
        Settings.fraction("progress.budget", 0.03),
        System.nanoTime());
  }

  /** Keeps polling for a moment, in which a peer that woke at the same time can answer. */
  void listen(long now) {
    spinUntil = now + LISTEN_NANOS;
  }

  /** Notes a reason to look again soon, such as a thread that has just parked. */
  void urged(long now) {
    urgedAt = now;
  }

  /** Notes a long buffered send, whose end the library does not report. Hold the gate. */
  void buffered(long now) {
    bufferedAt = now;
  }

  /** Whether such a send is recent enough to listen for. Hold the gate. */
  boolean mayHoldBuffered(long now) {
    return now - bufferedAt <= lingerNanos;
  }

  /** Notes an open request, or a call that may have left data in the library. */
  void busy(long now) {
    busyAt = now;
  }

  /** The pause after a step that used {@code stepNanos} of CPU time; 0 means poll again at once. */
  long pause(long now, long stepNanos) {
    idle = now - busyAt > lingerNanos;
    if (now - spinUntil < 0) {
      return 0;
    }
    long longest = idle ? heartbeatNanos : intervalNanos;
    // Each pause is about as long as the quiet before it.
    long quiet = now - urgedAt;
    long period = longest;
    while (period > quiet && period / 2 >= SHORTEST_NANOS) {
      period /= 2;
    }
    if (quiet >= longest) {
      idleStepNanos = Math.min(stepNanos, 2 * idleStepNanos + SHORTEST_NANOS);
    }
    long withinBudget = (long) (idleStepNanos / budget) - idleStepNanos;
    long earliest = quiet < longest || withinBudget < longest ? now : now + withinBudget;
    // The ranks of a host share a clock, so on this grid their engines are awake together. A
    // transfer that needs both can then get going, and a job loses their time once, not in turn.
    return earliest - now + period - Math.floorMod(earliest, period);
  }

  /** Whether the latest pause was a heartbeat, which new work should cut short. */
  boolean isIdle() {
    return idle;
  }

  /** The usual pause while work is open. */
  long interval() {
    return intervalNanos;
  }

  /** The longest pause. */
  long heartbeat() {
    return heartbeatNanos;
  }
}
