package io.gangway.internal.core;

/**
 * Infers from the duration of a burst of polls whether data moved, which MPI does not report.
 *
 * <p>Right after another burst, an idle one takes a steady time, and any excess is work. After a
 * sleep, cold caches cost about as much as a few fragments of a message. There a limit follows the
 * slowest fiftieth of the bursts, and passing it is only a hint, unless it happens again soon.
 */
public final class TransferDetector {
  /** What one burst suggests. */
  public enum Evidence {
    NONE,
    HINT,
    CLEAR
  }

  private static final long WARM_GAP_NANOS = 20_000;
  private static final long LONG_GAP_NANOS = 10_000_000;
  private static final long SLACK_NANOS = 1_000;
  private static final long REPEAT_NANOS = 5_000_000;
  private static final double RISE = 1.15;
  private static final double FALL = 0.997;
  private static final int FAR_ABOVE = 8;

  /** The limits after a short sleep and after a long one. */
  private final double[] coldLimits = {4_000, 60_000};

  private long quickestNanos = Long.MAX_VALUE / 16;
  private long endedAt;
  private long hintedAt;
  private int unconfirmedRises;

  /** Starts with no history. */
  TransferDetector(long now) {
    endedAt = now;
    hintedAt = now - REPEAT_NANOS;
  }

  /** Judges a burst that ran from {@code start} to {@code end} and did {@code work} nanoseconds. */
  Evidence judge(long start, long end, long work) {
    long gap = start - endedAt;
    endedAt = end;
    // The estimate creeps up, so that one lucky burst does not set it for ever.
    quickestNanos = Math.min(end - start, quickestNanos + quickestNanos / 1024 + 1);
    long warmLimit = quickestNanos + quickestNanos / 2 + SLACK_NANOS;
    if (gap < WARM_GAP_NANOS) {
      if (work <= warmLimit) {
        return Evidence.NONE;
      }
      // The hints that led here were right, so they must not make the next transfer harder to see.
      coldLimits[0] /= Math.pow(RISE, unconfirmedRises);
      unconfirmedRises = 0;
      return Evidence.CLEAR;
    }
    int which = gap < LONG_GAP_NANOS ? 0 : 1;
    double limit = Math.max(coldLimits[which], (double) warmLimit);
    coldLimits[which] = limit * (work > limit ? RISE : FALL);
    if (work <= limit) {
      return Evidence.NONE;
    }
    boolean repeated = start - hintedAt < REPEAT_NANOS;
    hintedAt = end;
    unconfirmedRises = (repeated ? unconfirmedRises : 0) + 1 - which;
    return repeated || work > FAR_ABOVE * limit ? Evidence.CLEAR : Evidence.HINT;
  }
}
