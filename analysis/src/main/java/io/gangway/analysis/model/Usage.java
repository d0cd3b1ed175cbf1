package io.gangway.analysis.model;

import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Running totals of what threads used, each rank's ordered by thread and then by time. */
public final class Usage extends Table {
  private static final int CPU = 8;
  private static final int LOST = 16;
  private static final int KERNEL = 24;
  private static final int MINOR = 32;
  private static final int MAJOR = 40;
  private static final int THREAD = 48;

  /** CPU time, time without a CPU and time in the kernel, in nanoseconds; and page faults. */
  public record Amounts(long cpu, long lost, long kernel, long minorFaults, long majorFaults) {
    /** Nothing used. */
    public static final Amounts ZERO = new Amounts(0, 0, 0, 0, 0);
  }

  Usage(Scratch scratch) {
    super(scratch, 56, 1);
  }

  /** Appends a sample. */
  public void add(long time, int thread, Amounts totals) {
    int row = addRow(time);
    setLong(row, CPU, totals.cpu());
    setLong(row, LOST, totals.lost());
    setLong(row, KERNEL, totals.kernel());
    setLong(row, MINOR, totals.minorFaults());
    setLong(row, MAJOR, totals.majorFaults());
    setInt(row, THREAD, thread);
  }

  /** Returns what a thread used in a window, or null if the samples cover less than half of it. */
  public @Nullable Amounts between(int rank, int thread, long from, long until) {
    int first = firstWhere(from(rank), to(rank), row -> getInt(row, THREAD) >= thread);
    int last = firstWhere(first, to(rank), row -> getInt(row, THREAD) > thread) - 1;
    if (last <= first
        || 2 * (Math.min(until, begin(last)) - Math.max(from, begin(first))) < until - from) {
      return null;
    }
    int early = firstWhere(first + 1, last, row -> begin(row) >= from);
    int late = firstWhere(early, last, row -> begin(row) >= until);
    IntToLongFunction used = field -> total(late, field, until) - total(early, field, from);
    return new Amounts(
        used.applyAsLong(CPU),
        used.applyAsLong(LOST),
        used.applyAsLong(KERNEL),
        used.applyAsLong(MINOR),
        used.applyAsLong(MAJOR));
  }

  /** Interpolates between a row and the one before it. */
  private long total(int row, int field, long time) {
    double part = (double) (time - begin(row - 1)) / Math.max(1, begin(row) - begin(row - 1));
    long before = getLong(row - 1, field);
    return before + (long) (Math.max(0, Math.min(1, part)) * (getLong(row, field) - before));
  }
}
