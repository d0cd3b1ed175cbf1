package io.gangway.analysis.match;

import io.gangway.analysis.model.Clock;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Words;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * What cause and effect say about two clocks. An event of the first rank that precedes one of the
 * second bounds the second clock's lead from above, and the reverse bounds it from below.
 */
final class ClockBounds {
  /** A rank's reading of its clock may be off by so many nanoseconds. */
  private static final long READING_ERROR = 1000;

  private static final int BUCKETS = 24;
  private static final double MAX_DRIFT = 0.02;
  private static final int SEARCH_STEPS = 70;

  /** Bounds this close together are trusted over the moment at which the ranks left MPI_Init. */
  private static final long TIGHT = Words.MILLISECOND;

  /** How far that moment may differ between ranks, and how fast slewed clocks may part after it. */
  private static final long START_ERROR = 20 * Words.MILLISECOND;

  private static final double USUAL_DRIFT = 1e-3;
  private static final int MANY_MESSAGES = 8;

  private final long span;
  private final Side upper = new Side();

  /** Holds the bounds negated, so that one class serves both sides. */
  private final Side lower = new Side();

  /** The conversion from the first clock to the second, and how wrong it may be. */
  record Fit(Clock clock, long uncertainty) {}

  /** The tightest bound in each stretch of time, which is all that a fitted line can touch. */
  private final class Side {
    final long[] times = new long[BUCKETS];
    final long[] bounds = new long[BUCKETS];
    long count;

    Side() {
      Arrays.fill(bounds, Table.NEVER);
    }

    void add(long time, long bound) {
      int bucket = (int) Math.max(0, Math.min(BUCKETS - 1, time / (span / BUCKETS + 1)));
      count++;
      if (bound < bounds[bucket]) {
        bounds[bucket] = bound;
        times[bucket] = time;
      }
    }

    /** Returns the highest offset that a line of this slope can have. */
    double limit(double slope) {
      double limit = Double.POSITIVE_INFINITY;
      for (int i = 0; i < BUCKETS; i++) {
        if (bounds[i] != Table.NEVER) {
          limit = Math.min(limit, bounds[i] - slope * times[i]);
        }
      }
      return limit;
    }

    double meanTime() {
      return IntStream.range(0, BUCKETS)
          .filter(i -> bounds[i] != Table.NEVER)
          .mapToDouble(i -> (double) times[i])
          .average()
          .orElse(0);
    }
  }

  ClockBounds(long span) {
    this.span = span;
  }

  void firstPrecedes(long firstTime, long secondTime) {
    upper.add(firstTime, secondTime - firstTime);
  }

  void secondPrecedes(long firstTime, long secondTime) {
    lower.add(firstTime, firstTime - secondTime);
  }

  /** Tells whether the second clock can lead the first by a constant {@code offset}. */
  boolean allows(long offset) {
    return offset - READING_ERROR <= upper.limit(0) && -offset - READING_ERROR <= lower.limit(0);
  }

  /** Fits a line. If {@code startedTogether}, a lead of 0 is the best guess without evidence. */
  Fit fit(boolean startedTogether) {
    if (upper.count == 0 || lower.count == 0) {
      Side side = upper.count == 0 ? lower : upper;
      Clock line = fitOneSide(side, startedTogether);
      return new Fit(
          upper.count == 0 ? new Clock(-line.offset(), -line.drift()) : line, START_ERROR);
    }
    // Drift must pay for itself: bounds that are tight at one moment alone would take any slope.
    double drift =
        best(slope -> 100 * Math.min(0, room(slope)) + room(slope) - 0.05 * span * Math.abs(slope));
    double high = upper.limit(drift);
    double low = -lower.limit(-drift);
    double offset =
        high - low < TIGHT
            ? (low + high) / 2
            : startedTogether ? Math.max(low, Math.min(high, 0)) : (low + high) / 2;
    return new Fit(new Clock(Math.round(offset), drift), (long) (Math.abs(high - low) / 2));
  }

  private double room(double slope) {
    return upper.limit(slope) + lower.limit(-slope);
  }

  /** With traffic in one direction, the fastest messages are taken to need no time. */
  private Clock fitOneSide(Side side, boolean startedTogether) {
    if (!startedTogether) {
      return new Clock((long) side.limit(0), 0);
    }
    double middle = side.meanTime();
    double drift =
        best(slope -> side.limit(slope) + slope * middle - 0.05 * span * Math.abs(slope));
    Clock line = new Clock((long) side.limit(drift), drift);
    boolean believable =
        line.offset() <= START_ERROR && drift * span <= START_ERROR + USUAL_DRIFT * span;
    return side.count >= MANY_MESSAGES && believable
        ? line
        : new Clock((long) Math.min(0, side.limit(0)), 0);
  }

  /** Returns the slope at which a concave function peaks. */
  private static double best(DoubleUnaryOperator merit) {
    double low = -MAX_DRIFT;
    double high = MAX_DRIFT;
    for (int step = 0; step < SEARCH_STEPS; step++) {
      double third = (high - low) / 3;
      if (merit.applyAsDouble(low + third) < merit.applyAsDouble(high - third)) {
        low += third;
      } else {
        high -= third;
      }
    }
    return merit.applyAsDouble(0) >= merit.applyAsDouble(low) ? 0 : low;
  }
}
