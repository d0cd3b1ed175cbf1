package io.gangway.internal.core;

import io.gangway.bridge.Constants;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;

/**
 * The progress step, which the engine or the program drives. It tests a receive that never matches,
 * since on every library that moves all traffic, and then the open requests. Hold the gate.
 */
public final class Poller {
  private static final String OPERATION = "Progress.step";

  /** The polls in a burst, as in {@code waits.c}. */
  private static final int BURST = 16;

  /** Time spent on moving data buys this many times as much polling, to wait for the next piece. */
  private static final int PATIENCE = 8;

  private static final long MOST_PATIENCE_NANOS = 2_000_000;

  /** A duplicate of the self communicator, and the receive on it that never matches. */
  private static long quiet;

  private static long standing;
  private static volatile long movingUntil = System.nanoTime();

  private Poller() {}

  /** Posts the receive that never matches, unless that has been done. */
  public static void start() {
    if (standing == 0) {
      try (Call call = Call.open("MPI_Comm_dup")) {
        Block made = call.out();
        standing = Errors.result(RequestCalls.startStanding(made.address()), call.operation());
        quiet = made.asLong();
      }
    }
  }

  /** A message of its own ends the receive on every library; cancelling is less well trodden. */
  public static void stop() {
    if (standing != 0) {
      Errors.check(RequestCalls.endStanding(standing, quiet), "MPI_Finalize");
      standing = 0;
    }
  }

  /** Polls the library, and tells whether anything finished or a transfer is under way. */
  public static boolean step() {
    Observation.observer().starting();
    // Fewer polls leave queued sends stalled on MPICH, which serves its queues only now and then.
    int polls = 0;
    while (polls < 2 * BURST && burst(false)) {
      polls += BURST;
    }
    // One poll can move data for longer than any patience lasts.
    boolean moved = isMoving(System.nanoTime());
    int completed = OpenRequests.poll(1);
    Counters.POLLS.addAndGet(polls + 1);
    Counters.COMPLETIONS.addAndGet(completed);
    Observation.observer().stepped();
    if (completed > 0 && OpenRequests.size() == 0) {
      movingUntil = System.nanoTime();
    }
    return completed > 0 || moved;
  }

  /** Takes the gate and steps, unless MPI has finished or this thread may not call it. */
  static boolean stepIfAllowed() {
    Caller caller = Caller.current();
    Gate.lock(caller, OPERATION);
    try {
      boolean allowed = Gate.isOpen() && Gate.admits(caller);
      if (allowed) {
        step();
      }
      return allowed;
    } finally {
      Gate.leave(caller);
    }
  }

  /** Whether more data is likely to move at once. This needs no gate. */
  static boolean isMoving(long now) {
    return now - movingUntil < 0;
  }

  /** Polls the standing receive and notes movement. Returns false if there is no such receive. */
  static boolean burst(boolean waits) {
    if (standing != 0 && Quirk.TESTS_LEAVE_THE_NETWORK_OUT.applies()) {
      Errors.result(
          PointToPointCalls.probe(Constants.ANY_SOURCE, 0, Constants.COMM_WORLD, false, 1),
          "MPI_Iprobe");
    }
    long work = standing == 0 ? 0 : Errors.result(RequestCalls.burst(standing, waits), "MPI_Test");
    if (work > 0) {
      long now = System.nanoTime();
      long left = Math.max(0, movingUntil - now);
      movingUntil = now + Math.min(left + PATIENCE * work, MOST_PATIENCE_NANOS);
    }
    return standing != 0;
  }
}
