package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import java.util.Comparator;

/** A collective at a size at which it is measured: a multiple of 8 bytes, or 0 for a barrier. */
record Point(Collective collective, long bytes) implements Comparable<Point> {
  static final Point BARRIER = new Point(Collective.BARRIER, 0);

  private static final Comparator<Point> ORDER =
      Comparator.comparing(Point::collective).thenComparingLong(Point::bytes);

  boolean isBarrier() {
    return collective == Collective.BARRIER;
  }

  /**
   * Returns the nth size that costs about the same. It is only an item more, since a library that
   * copies in pieces can be twice as fast once the pieces start elsewhere in their pages.
   */
  long twinBytes(int n) {
    return bytes + (long) n * Long.BYTES;
  }

  /** Returns the series that has a candidate at the twin size, or if swapped at the size itself. */
  Series series(Form form, boolean swapped) {
    if (isBarrier()) {
      return alone(form);
    }
    return swapped
        ? new Series(collective, form, bytes, twinBytes(1))
        : new Series(collective, form, twinBytes(1), bytes);
  }

  /** Returns the series that needs no twin. */
  Series alone(Form form) {
    return new Series(collective, form, bytes, Series.NON_BLOCKING);
  }

  /** Returns the rule that gives a candidate the twin size, or if swapped the size itself. */
  Rule rule(Algorithm candidate, boolean swapped) {
    long size = swapped ? bytes : twinBytes(1);
    return new Rule(candidate, size, size + 1);
  }

  @Override
  public int compareTo(Point other) {
    return ORDER.compare(this, other);
  }
}
