package io.gangway.internal.job;

/** The total and the 99th percentile of any number of durations, in fixed memory. */
final class Durations {
  /** A bucket is a float's exponent and its first 7 bits of mantissa: under 0.8% wide. */
  private static final int DROPPED_BITS = 16;

  private static final int FIRST = bits(1);

  private final long[] counts = new long[bits(Long.MAX_VALUE) - FIRST + 1];
  private long count;
  private long total;

  private static int bits(long nanos) {
    return Float.floatToRawIntBits((float) nanos) >> DROPPED_BITS;
  }

  synchronized void add(long nanos) {
    counts[bits(Math.max(1, nanos)) - FIRST]++;
    count++;
    total += nanos;
  }

  /** Returns the sum, or -1 if there is no duration. */
  synchronized long total() {
    return count == 0 ? -1 : total;
  }

  /** Returns the duration that 99% do not exceed, or -1 if there is none. */
  synchronized long percentile99() {
    long above = count / 100;
    for (int bucket = counts.length - 1; bucket >= 0; bucket--) {
      above -= counts[bucket];
      if (above < 0) {
        return (long) Float.intBitsToFloat((bucket + FIRST) << DROPPED_BITS);
      }
    }
    return -1;
  }
}
