package io.gangway.internal.core;

import java.util.concurrent.locks.LockSupport;

/**
 * How a thread that polls for its own wait rests between rounds. It spins at first and while data
 * moves, and otherwise naps for a small part of the time that it has waited. The waits of pinned
 * arrays do the same in {@code waits.c}.
 */
public final class Backoff {
  /** With the kernel's slack, a wait still ends within half a millisecond of its message. */
  static final long LONGEST_NAP_NANOS = 250_000;

  /** A thread that is out of work trades some of that speed for waking seldom. */
  private static final long IDLE_NAP_NANOS = 10_000_000;

  /** By then an engine of this host has made its step, and is listening for an answer. */
  private static final long BEHIND_ENGINE_NANOS = 25_000;

  /** A wait that sees data move outlasts one nap of its peer's, or they would nap in turns. */
  private static final long PEER_NAP_NANOS = 500_000;

  /**
   * It does so only once in this time, since a noisy machine makes idle polls look like movement.
   */
  private static final long LINGER_INTERVAL_NANOS = 8_000_000;

  /** A wait this short does not look for movement. */
  private static final long SHORT_NANOS = 200_000;

  private static final long SPIN_NANOS = 3_000_000;
  private static final int NAP_DIVISOR = 32;
  private static final int NAPS_IN_SHIM = 64;

  /** A yield that takes this long has run another thread, which has work to do on this core. */
  private static final long CONTENDED_YIELD_NANOS = 500_000;

  private static volatile long contendedAt = System.nanoTime();
  private static volatile long lingeredAt = System.nanoTime() - LINGER_INTERVAL_NANOS;

  /** Whether the thread is out of work, and polls for nothing else. */
  boolean idle;

  private long since;
  private boolean productive;

  /** A wait begins. */
  void begin(long now) {
    since = now;
  }

  /**
   * Begins a round, and tells how often it should poll. A negative number has the shim nap between
   * polls, which costs less than napping here but keeps other threads out. Hold the gate.
   */
  int polls(long leftNanos) {
    if (!watch(since)) {
      return Crowding.polls();
    }
    long now = System.nanoTime();
    boolean dozes =
        !idle
            && nap(now - since, isMoving(now)) == LONGEST_NAP_NANOS
            && leftNanos > 2 * NAPS_IN_SHIM * LONGEST_NAP_NANOS
            && !OtherThreads.exist();
    return dozes ? -NAPS_IN_SHIM : 1;
  }

  /** A round has ended, and may have finished some request. Hold the gate. */
  void polled(boolean finishedAny) {
    productive = finishedAny;
    since = finishedAny ? System.nanoTime() : since;
  }

  /** Rests, for no longer than is left. Do not hold the gate. */
  void rest(long leftNanos) {
    if (!productive) {
      rest(since, leftNanos, idle ? IDLE_NAP_NANOS : LONGEST_NAP_NANOS);
    }
    productive = false;
  }

  /** Looks for movement, unless the wait is still short. Hold the gate. */
  public static boolean watch(long since) {
    return System.nanoTime() - since >= SHORT_NANOS && Poller.burst(true);
  }

  /** Rests in a wait that began at the given time. */
  public static void rest(long since, long leftNanos) {
    rest(since, leftNanos, LONGEST_NAP_NANOS);
  }

  private static void rest(long since, long leftNanos, long longest) {
    long now = System.nanoTime();
    long nap = nap(now - since, isMoving(now), longest);
    boolean contended = contendedAt - since > 0 && now - contendedAt < SPIN_NANOS;
    if (nap == 0 && !contended && !Caller.current().isVirtual()) {
      // On a core of its own this returns at once, and the wait is as quick as C's.
      Thread.yield();
      long after = System.nanoTime();
      if (after - now > CONTENDED_YIELD_NANOS) {
        contendedAt = after;
      }
      return;
    }
    boolean interrupted = Thread.interrupted();
    if (interrupted) {
      // An interrupt also leaves a permit, which would turn the wait into a spin.
      LockSupport.parkNanos(1);
    }
    LockSupport.parkNanos(Math.min(leftNanos, inStep(nap, now)));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Ends a nap just after the instants at which engines wake. Otherwise a transfer with a rank that
   * computes would move one piece in each of that engine's intervals.
   */
  static long inStep(long nap, long now) {
    if (nap == 0 || nap > LONGEST_NAP_NANOS) {
      return Math.max(nap, Pace.SHORTEST_NANOS);
    }
    long period = nap < LONGEST_NAP_NANOS ? LONGEST_NAP_NANOS / 2 : LONGEST_NAP_NANOS;
    return period - Math.floorMod(now - BEHIND_ENGINE_NANOS, period);
  }

  private static boolean isMoving(long now) {
    return spins(Poller.isMoving(now), now);
  }

  /** Whether a long wait stays awake, given whether data seems to move. */
  static boolean spins(boolean moving, long now) {
    if (moving && now - lingeredAt >= LINGER_INTERVAL_NANOS) {
      lingeredAt = now;
    }
    return moving || now - lingeredAt < PEER_NAP_NANOS;
  }

  /** How long to sleep after waiting for so long; 0 means not at all. */
  static long nap(long waited, boolean moving) {
    return nap(waited, moving, LONGEST_NAP_NANOS);
  }

  private static long nap(long waited, boolean moving, long longest) {
    return moving || waited < SPIN_NANOS ? 0 : Math.min(waited / NAP_DIVISOR, longest);
  }
}
