package io.gangway.analysis.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** What each rank counted from the end of init to the start of finalize. Times are lengths. */
public final class Totals extends Table {
  /** The row counts threads other than the one that initialised MPI. */
  public static final int OTHER_THREADS = 1;

  /** The row is a region's. Its {@code moved} is the time inside MPI. */
  public static final int REGION = 2;

  /** Calls from different lines were alike, so some may be counted at the wrong one. */
  public static final int DOUBTFUL = 8;

  private static final long CALL_NANOS = 20 * Words.MICROSECOND;
  private static final long BYTE_NANOS = 10;

  private final Map<Integer, Extent> extents = new HashMap<>();

  /**
   * The calls of one function from one site.
   *
   * @param moved the bytes that the calls may have had to move, which a wait has too
   * @param excess the sum of {@link #excess} over the calls
   * @param inferred how many got their site from an earlier call that was like them
   */
  public record Row(
      int name,
      int site,
      int flags,
      long calls,
      long nanos,
      long bytes,
      long moved,
      long excess,
      long inferred) {
    /** Tells whether the row has any of the flags. */
    public boolean is(int any) {
      return (flags & any) != 0;
    }
  }

  /**
   * A rank's time.
   *
   * @param mainInside the part in which the thread that initialised MPI was in a call
   * @param anyInside the part in which any thread was
   * @param complete whether the totals cover the whole run, and not only the events that were kept
   */
  public record Extent(
      long whole, long mainInside, long anyInside, long collecting, boolean complete) {}

  Totals(Scratch scratch) {
    super(scratch, 64, 0);
  }

  /** Returns the part of a call that its work cannot explain, at 20 us a call and 100 MB/s. */
  public static long excess(long nanos, long moved) {
    return Math.max(0, nanos - CALL_NANOS - BYTE_NANOS * Math.min(moved, nanos));
  }

  /** Appends a row. A rank may have several for one function and site. */
  public void add(Row total) {
    int row = addRow(total.nanos);
    setInt(row, 8, total.name);
    setInt(row, 12, total.site);
    setInt(row, 16, total.flags);
    setLong(row, 24, total.calls);
    setLong(row, 32, total.bytes);
    setLong(row, 40, total.moved);
    setLong(row, 48, total.excess);
    setLong(row, 56, total.inferred);
  }

  /** Returns a rank's rows. */
  public List<Row> rows(int rank) {
    return IntStream.range(from(rank), to(rank))
        .mapToObj(
            row ->
                new Row(
                    getInt(row, 8),
                    getInt(row, 12),
                    getInt(row, 16),
                    getLong(row, 24),
                    getLong(row, 0),
                    getLong(row, 32),
                    getLong(row, 40),
                    getLong(row, 48),
                    getLong(row, 56)))
        .toList();
  }

  public void setExtent(int rank, Extent extent) {
    extents.put(rank, extent);
  }

  /** Returns the time of a rank that left a trace file. */
  public Extent extent(int rank) {
    return Objects.requireNonNull(extents.get(rank));
  }
}
