package io.gangway.analysis.report;

import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The stretches of time in which a timeline shows everything, however large the trace: round each
 * finding, and near the middle of the run, where a job's usual step can be seen.
 */
final class CloseUps {
  /** A stretch, and the number of its finding from 1, or 0 for the middle of the run. */
  record Stretch(long from, long until, int finding) {}

  private final List<Table> tables;
  private final int[] ranks;
  private final long start;
  private final long end;
  private final List<Stretch> stretches = new ArrayList<>();

  /** Chooses stretches in which at most {@code rows} of these ranks' rows begin in all. */
  CloseUps(
      List<Table> tables,
      int[] ranks,
      long start,
      long end,
      List<Finding.Place> findings,
      int rows) {
    this.tables = tables;
    this.ranks = ranks;
    this.start = start;
    this.end = end;
    int each = rows / (findings.size() + 1);
    for (int i = 0; i < findings.size(); i++) {
      Finding.Place worst = findings.get(i);
      // If other ranks were busy meanwhile, the end of the delay has to do.
      boolean fits = rows(worst.from(), worst.until()) <= each / 2;
      widen(fits ? worst.from() : worst.until(), worst.until(), each, i + 1);
    }
    long eighth = (end - start) / 8;
    long middle =
        IntStream.of(4, 5, 3, 6, 2, 7, 1)
            .mapToLong(eighths -> start + eighths * eighth)
            .filter(time -> !touch(time, time))
            .findFirst()
            .orElse(start + 4 * eighth);
    widen(middle, middle, each, 0);
  }

  private void widen(long from, long until, int most, int finding) {
    long margin = 0;
    for (long step = Long.highestOneBit(end - start); step > margin >> 6; step >>= 1) {
      if (rows(from - margin - step, until + margin + step) <= most) {
        margin += step;
      }
    }
    if (rows(from - margin, until + margin) <= most) {
      stretches.add(
          new Stretch(Math.max(start, from - margin), Math.min(end, until + margin), finding));
    }
  }

  private long rows(long from, long until) {
    long rows = 0;
    for (Table table : tables) {
      for (int rank : ranks) {
        rows += table.lastBy(rank, until) - table.lastBy(rank, from - 1);
      }
    }
    return rows;
  }

  List<Stretch> stretches() {
    return stretches;
  }

  /** Tells whether any stretch has a moment in common with this one. */
  boolean touch(long from, long until) {
    for (int i = 0; i < stretches.size(); i++) {
      if (from <= stretches.get(i).until && until >= stretches.get(i).from) {
        return true;
      }
    }
    return false;
  }
}
