package io.gangway.internal.trace;

import io.gangway.bridge.StackCalls;
import io.gangway.internal.report.Host;
import io.gangway.internal.trace.Sampler.Followed;
import java.util.SplittableRandom;

/**
 * The thread that notes which of the program's methods the threads run between their MPI calls, and
 * where a long call was made. It is not the {@link Sampler}'s, because it waits for as long as a
 * compiled loop has no safepoint.
 */
final class StackSampler implements Runnable {
  /** So many of the sampler's periods lie between two samples, on average. */
  private static final int PERIODS = 3;

  private static final long REST_UNIT_NANOS = 15_000_000;
  private static final long LONG_CALL_NANOS = 250_000_000;

  private final Sampler sampler;
  private final long period;

  StackSampler(Sampler sampler, long samplerPeriod) {
    this.sampler = sampler;
    period = PERIODS * samplerPeriod;
  }

  @Override
  public void run() {
    long rest = 0;
    while (!sampler.isFinished()) {
      Host.pause(rest + untilTurn(System.nanoTime() + rest, period));
      long began = System.nanoTime();
      for (Followed thread : sampler.followed) {
        if (thread.track.thread.isAlive()) {
          sample(thread);
        }
      }
      // The JVM wakes a waiting thread every millisecond, which a rank with one core pays for.
      rest = Math.min(System.nanoTime() - began, LONG_CALL_NANOS) * (period / REST_UNIT_NANOS);
    }
  }

  /**
   * The time until the next sample. Each period has one at a random moment, because a steady beat
   * could fall in step with the program's. The ranks of a host draw the same moments, so that a job
   * loses their time once, and not in turn.
   */
  static long untilTurn(long now, long period) {
    long slot = Math.floorDiv(now, period);
    long turn = turnIn(slot, period);
    return (turn > now ? turn : turnIn(slot + 1, period)) - now;
  }

  private static long turnIn(long slot, long period) {
    return slot * period + new SplittableRandom(slot).nextLong(period);
  }

  private void sample(Followed thread) {
    Track track = thread.track;
    long since = track.since();
    long now = System.nanoTime();
    boolean inCall = track.isInCall();
    if (inCall && (since == thread.placed || now - since < LONG_CALL_NANOS)) {
      return;
    }
    int site = StackCalls.site(track.thread);
    // Most samples end within microseconds, and one that has waited long may have met a call.
    if (site != 0 && (!inCall || track.since() == since)) {
      thread.placed = inCall ? since : thread.placed;
      sampler.addStack(now, track.id, site);
    }
  }
}
