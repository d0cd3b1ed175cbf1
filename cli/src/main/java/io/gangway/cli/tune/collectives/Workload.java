package io.gangway.cli.tune.collectives;

import io.gangway.analysis.CollectiveUse;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.rules.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What is worth measuring.
 *
 * @param points the most important first, since a short budget drops the last
 * @param largest for each collective, the largest size that matters
 * @param mostBytes the longest buffer that a rank may need for a point
 * @param rankCounts the sizes of a traced job's communicators
 */
record Workload(
    List<Point> points,
    Map<Collective, Long> largest,
    long mostBytes,
    SortedSet<Integer> rankCounts) {
  /** Every fourth power of two from 8 B to 8 MiB. Each beginning of the list spans the range. */
  private static final List<Integer> POWERS = List.of(21, 3, 17, 13, 19, 15, 9, 11, 23, 7, 5);

  private static final long USUAL_BYTES = 17 << 20;
  private static final long LONGEST_TRACED_BYTES = 64 << 20;

  /** Of each collective. Intel MPI takes few more ranges than this. */
  private static final int MOST_TRACED_SIZES = 12;

  /** All collectives over the whole range of sizes. */
  static Workload everything() {
    List<Point> points = new ArrayList<>();
    Map<Collective, Long> largest = new EnumMap<>(Collective.class);
    for (int power : POWERS) {
      for (Collective collective : Collective.values()) {
        Point point =
            collective == Collective.BARRIER ? Point.BARRIER : new Point(collective, 1L << power);
        if (!points.contains(point)) {
          points.add(point);
        }
        largest.put(collective, Rule.ENDLESS);
      }
    }
    return new Workload(points, largest, USUAL_BYTES, new TreeSet<>());
  }

  /** The calls that a job made, those that took the most time first. */
  static Workload of(List<CollectiveUse> uses) {
    Map<Point, Long> nanos = new TreeMap<>();
    Map<Collective, Long> largest = new EnumMap<>(Collective.class);
    SortedSet<Integer> rankCounts = new TreeSet<>();
    for (CollectiveUse use : uses) {
      for (Collective collective : Collective.values()) {
        if (collective.function().equals(use.function())) {
          rankCounts.add(use.ranks());
          for (long bytes : sizes(collective, use)) {
            long most = LONGEST_TRACED_BYTES / collective.parts(use.ranks());
            nanos.merge(
                new Point(collective, (Math.min(bytes, most) + 7) / 8 * 8), use.nanos(), Long::sum);
            largest.merge(collective, bytes, Math::max);
          }
        }
      }
    }
    List<Point> points = new ArrayList<>();
    nanos.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .forEachOrdered(
            point -> {
              if (points.stream().filter(p -> p.collective() == point.collective()).count()
                      < MOST_TRACED_SIZES
                  && points.stream().noneMatch(kept -> standsFor(kept, point))) {
                points.add(point);
              }
            });
    return new Workload(points, largest, 4 * LONGEST_TRACED_BYTES, rankCounts);
  }

  /** A trace has what a rank sent, which for an all-gather is its part, or in place the whole. */
  private static List<Long> sizes(Collective collective, CollectiveUse use) {
    long part = use.bytes() / use.ranks();
    List<Long> sizes =
        switch (collective) {
          case ALLTOALL -> List.of(part);
          case ALLGATHER -> List.of(use.bytes(), part);
          default -> List.of(use.bytes());
        };
    return collective == Collective.BARRIER
        ? List.of(0L)
        : sizes.stream().filter(bytes -> bytes > 0).toList();
  }

  private static boolean standsFor(Point kept, Point other) {
    return kept.collective() == other.collective()
        && Math.max(kept.bytes(), other.bytes())
            <= Ranges.REACH * Math.min(kept.bytes(), other.bytes());
  }
}
