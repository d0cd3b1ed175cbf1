package io.gangway.internal.core;

import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.internal.report.Notices;
import io.gangway.internal.trace.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What any layer may need when the job ends: work to do before it finishes, and aborting. */
public final class Ending {
  public static final String FINISHED = "MPI has finished";

  private static final int LISTED = 20;

  /** Time for the launcher to forward this rank's last words, which an abort may cut off. */
  private static final long FORWARDING_NANOS = 100_000_000;

  private static final List<Runnable> HOOKS = new CopyOnWriteArrayList<>();

  /** Requests that failed, until the program sees that. Guarded by the gate. */
  private static final List<RequestState> FAILED = new ArrayList<>();

  /** Receives that took a message after the program had given up on their futures. */
  private static final List<RequestState> FORSAKEN = new CopyOnWriteArrayList<>();

  /** Given up to report an error when the heap is full. G1 frees a whole region for this size. */
  @SuppressWarnings("UnusedVariable")
  private static byte @Nullable [] ballast;

  private Ending() {}

  /** Sets aside the memory for {@link #abort(String, Throwable)}. */
  public static void prepare() {
    long region = Long.highestOneBit(Math.min(Runtime.getRuntime().maxMemory() / 1024, 32 << 20));
    ballast = new byte[(int) Math.max(region, 1 << 20) / 2];
  }

  public static void dropBallast() {
    ballast = null;
  }

  /** Adds work for the start of finishing, to run in reverse order while MPI still works. */
  public static void beforeFinish(Runnable hook) {
    HOOKS.add(0, hook);
  }

  public static void runHooks() {
    HOOKS.forEach(Runnable::run);
  }

  static void noteFailure(RequestState request) {
    FAILED.removeIf(RequestState::isWatched);
    if (FAILED.size() < LISTED && request.follower == null) {
      FAILED.add(request);
    }
  }

  static synchronized void noteForsaken(RequestState request) {
    FORSAKEN.removeIf(old -> !old.forsaken || old.collected || old.equals(request));
    if (FORSAKEN.size() < LISTED) {
      FORSAKEN.add(request);
    }
  }

  public static void reportUnseenFailures() {
    FORSAKEN.removeIf(old -> !old.forsaken || old.collected);
    if (!FORSAKEN.isEmpty()) {
      Notices.list(
          "nobody collected the messages that these receives took after a wait for them was given"
              + " up. After a time-out, wait for the same request or future again, or cancel it"
              + " and check that no message came first",
          FORSAKEN);
    }
    for (RequestState request : FAILED) {
      if (!request.isWatched()) {
        Notices.print("nobody waited for " + request + ", which failed: " + request.failure());
      }
    }
  }

  /** Prints why, and ends every rank. */
  public static void abort(String reason, Throwable cause) {
    dropBallast();
    try {
      if (Observation.VERIFIES) {
        Observation.observer().aborting();
      }
      Notices.print(reason, cause);
    } finally {
      abort(1);
    }
  }

  public static void abort(int status) {
    Recorder.aborting();
    System.out.flush();
    System.err.flush();
    Engine.stop();
    // The gate may be held for ever, and ending the job matters more than taking turns.
    long deadline = System.nanoTime() + FORWARDING_NANOS;
    boolean holdsGate = false;
    while (System.nanoTime() - deadline < 0) {
      holdsGate = holdsGate || Gate.tryLock(Caller.current());
      LockSupport.parkNanos(FORWARDING_NANOS / 100);
    }
    if (!holdsGate || Gate.isOpen()) {
      JobCalls.abort(Constants.COMM_WORLD, status);
    }
    Runtime.getRuntime().halt(status);
  }
}
