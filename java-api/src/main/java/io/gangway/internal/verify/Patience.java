package io.gangway.internal.verify;

import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Poller;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The waits for the judge. They leave the core to it, and keep an interrupt for the program. */
final class Patience {
  /** Only a message that the judge never hears of, as from native code, takes so long. */
  private static final long BRIEF_NANOS = 2_000_000_000L;

  /** Time for the other ranks' events to reach the judge. */
  private static final long VERDICT_NANOS = 200_000_000;

  private static final long FIRST_PAUSE_NANOS = 200_000;
  private static final long LONGEST_PAUSE_NANOS = 2_000_000;

  private Patience() {}

  /** Waits for an answer that depends on no further MPI call. */
  static void awaitBriefly(CountDownLatch answer) {
    await(answer, BRIEF_NANOS);
  }

  /** Gives the judge time to find the mistake behind a failure. */
  static void awaitVerdict() {
    await(new CountDownLatch(1), VERDICT_NANOS);
  }

  /** Keeps MPI moving until the wait is over, which the latch may tell sooner. */
  static void poll(String function, CountDownLatch signal, BooleanSupplier isOver) {
    Caller caller = Caller.current();
    caller.block(function, Caller.NONE, Caller.NONE, -1);
    try {
      for (long pause = FIRST_PAUSE_NANOS; !isOver.getAsBoolean(); ) {
        if (!await(signal, pause)) {
          pause = step(function) ? 0 : Math.min(pause + FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
        }
      }
    } finally {
      caller.unblock();
    }
  }

  private static boolean step(String function) {
    try (Call unused = Call.openAnytime(function)) {
      return Gate.isOpen() && Poller.step();
    }
  }

  private static boolean await(CountDownLatch answer, long nanos) {
    boolean interrupted = false;
    long deadline = System.nanoTime() + nanos;
    try {
      while (true) {
        try {
          return answer.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
