package io.gangway;

import io.gangway.bridge.PointToPointCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.Caller;
import io.gangway.internal.Counters;
import io.gangway.internal.Errors;
import io.gangway.internal.Gate;
import org.jspecify.annotations.Nullable;

/**
 * The progress step, which the engine or the program drives. It tests a receive that never matches,
 * since on every library that moves all traffic, and then the open requests. Hold the gate.
 *
 * <p>MPI does not report partial progress, so a burst that takes clearly longer than the quickest
 * recent one counts as movement.
 */
final class Poller {
  private static final String OPERATION = "Progress.step";

  /** One poll leaves queued sends stalled on MPICH, which serves its queues only now and then. */
  private static final int BURST = 16;

  /** The first burst after a sleep finds cold caches, so it gets more slack. */
  private static final long COLD_SLACK_NANOS = 25_000;

  private static final long WARM_SLACK_NANOS = 1_500;

  /** The CPU time that losing the core and getting it back may cost. */
  private static final long PREEMPTION_NANOS = 20_000;

  private static @Nullable Communicator quiet;
  private static long standing;
  private static long quickestNanos = Long.MAX_VALUE / 16;
  private static volatile boolean moved;

  private Poller() {}

  static void start(Communicator self) {
    Communicator comm = self.duplicate();
    quiet = comm;
    long request =
        PointToPointCalls.startReceive(
            0, 0, Datatype.BYTE.handle, 0, 0, comm.handle, OverrunGuard.UNGUARDED);
    standing = Errors.result(request, "MPI_Irecv");
  }

  static void stop() {
    if (quiet != null) {
      // A message of its own ends the receive on every library; cancelling is less well trodden.
      Request receive = new Request("MPI_Irecv", Request.Kind.OTHER);
      OpenRequests.add(receive, standing);
      standing = 0;
      quiet.send(Data.empty(), 0, 0);
      Completion.await(receive, Waiter.FOREVER, false);
      quiet.close();
      quiet = null;
    }
  }

  /** Polls the library, and tells whether anything moved. */
  static boolean step() {
    long began = Tracing.now();
    boolean slow = false;
    int polls = 1;
    if (standing != 0) {
      slow = burstsFindWork();
      polls += 2 * BURST;
    }
    int completed = OpenRequests.poll(1);
    Counters.stepped(polls, completed);
    Tracing.stepped(began);
    moved = slow || completed > 0;
    return moved;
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
  static boolean moved() {
    return moved;
  }

  private static boolean burstsFindWork() {
    long preemptions = SystemCalls.threadPreemptions();
    long cpu = SystemCalls.threadCpuNanos();
    long cold = burst();
    long warm = burst();
    if (Gate.isWanted()) {
      // The bursts were cut short, and their times mean nothing.
      return false;
    }
    // The estimate creeps up, so that one lucky burst does not set it for ever.
    quickestNanos = Math.min(Math.min(cold, warm), quickestNanos + quickestNanos / 256 + 1);
    long coldLimit = 4 * quickestNanos + COLD_SLACK_NANOS;
    if (cold <= coldLimit && warm <= 2 * quickestNanos + WARM_SLACK_NANOS) {
      return false;
    }
    // With more ranks than cores, Open MPI gives the core away in every idle poll.
    long lost = SystemCalls.threadPreemptions() - preemptions;
    return lost == 0 || SystemCalls.threadCpuNanos() - cpu - lost * PREEMPTION_NANOS > coldLimit;
  }

  private static long burst() {
    long start = System.nanoTime();
    Errors.check(RequestCalls.burst(standing, BURST), "MPI_Test");
    return System.nanoTime() - start;
  }
}
