package io.gangway.analysis.report;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Keeps the rows with the greatest times. */
final class Slowest {
  private final int limit;
  private final PriorityQueue<Entry> kept =
      new PriorityQueue<>(Comparator.comparingLong(Entry::time));

  private record Entry(int row, long time) {}

  Slowest(int limit) {
    this.limit = limit;
  }

  void offer(int row, long time) {
    if (kept.size() < limit) {
      kept.add(new Entry(row, time));
    } else if (time > kept.element().time) {
      kept.remove();
      kept.add(new Entry(row, time));
    }
  }

  /** Returns the rows, slowest first. */
  IntStream rows() {
    return kept.stream()
        .sorted(Comparator.comparingLong(Entry::time).reversed())
        .mapToInt(Entry::row);
  }
}
