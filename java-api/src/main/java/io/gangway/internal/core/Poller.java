package io.gangway.internal.core;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.core.TransferDetector.Evidence;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;

/**
 * The progress step, which the engine or the program drives. It tests a receive that never matches,
 * since on every library that moves all traffic, and then the open requests. Hold the gate.
 */
public final class Poller {
  private static final String OPERATION = "Progress.step";

  /** One poll leaves queued sends stalled on MPICH, which serves its queues only now and then. */
  private static final int BURST = 32;

  /** The CPU time that losing the core and getting it back may cost. */
  private static final long PREEMPTION_NANOS = 20_000;

  private static final TransferDetector DETECTOR = new TransferDetector(System.nanoTime());

  /** A duplicate of the self communicator, and the receive on it that never matches. */
  private static long quiet;

  private static long standing;
  private static volatile boolean moved;

  private Poller() {}

  /** Posts the receive that never matches, unless that has been done. */
  public static void start() {
    if (standing == 0) {
      try (Call call = Call.open("MPI_Comm_dup")) {
        Block made = call.out();
        call.check(CommunicatorCalls.duplicate(Constants.COMM_SELF, made.address()));
        quiet = made.asLong();
        call.check(CommunicatorCalls.returnErrors(quiet));
        standing =
            Errors.result(
                PointToPointCalls.startReceive(0, 0, Constants.value("MPI_BYTE"), 0, 0, quiet, 0),
                "MPI_Irecv");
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

  /** Polls the library, and tells whether a transfer seems to be under way. */
  public static Evidence step() {
    Observation.observer().starting();
    Evidence evidence = standing == 0 ? Evidence.NONE : burst();
    int completed = OpenRequests.poll(1);
    Counters.stepped(standing == 0 ? 1 : BURST + 1, completed);
    Observation.observer().stepped();
    moved = evidence != Evidence.NONE || completed > 0;
    boolean moreMayFollow = completed > 0 && OpenRequests.size() > 0;
    return evidence == Evidence.NONE && moreMayFollow ? Evidence.HINT : evidence;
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

  /** Whether the latest step moved anything. */
  public static boolean moved() {
    return moved;
  }

  private static Evidence burst() {
    long preemptions = SystemCalls.threadPreemptions();
    long cpu = SystemCalls.threadCpuNanos();
    long start = System.nanoTime();
    Errors.check(RequestCalls.burst(standing, BURST), "MPI_Test");
    long end = System.nanoTime();
    if (Gate.isWanted()) {
      // The burst was cut short, and its time means nothing.
      return Evidence.NONE;
    }
    // With more ranks than cores, Open MPI gives the core away in every idle poll.
    long lost = SystemCalls.threadPreemptions() - preemptions;
    long work =
        lost == 0 ? end - start : SystemCalls.threadCpuNanos() - cpu - lost * PREEMPTION_NANOS;
    return DETECTOR.judge(start, end, work);
  }
}
