package io.gangway.benchmarks.soak;

import java.util.Arrays;

/**
 * One rank's readings. The first third is warm-up. Growth is the median of the last third less that
 * of the middle third, so that a passing peak does not count.
 */
final class History {
  static final int SAMPLES = 30;

  private static final int THIRD = SAMPLES / 3;

  // Allocated at once, so that the record of a leak is none itself.
  private final long[][] readings = new long[Gauge.values().length][SAMPLES];
  private final long[] rounds = new long[SAMPLES];

  void record(int sample, long round, long[] values) {
    rounds[sample] = round;
    for (int gauge = 0; gauge < values.length; gauge++) {
      readings[gauge][sample] = values[gauge];
    }
  }

  long growth(Gauge gauge) {
    return rise(readings[gauge.ordinal()]);
  }

  /** The rounds over which the growth came. */
  long rounds() {
    return rise(rounds);
  }

  private static long rise(long[] values) {
    return median(values, 2 * THIRD) - median(values, THIRD);
  }

  private static long median(long[] values, int from) {
    return Arrays.stream(values, from, from + THIRD).sorted().toArray()[THIRD / 2];
  }
}
