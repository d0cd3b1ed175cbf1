package io.gangway.analysis.model;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Rows of one width, grouped by rank. The first field of each row is a time. */
public abstract class Table {
  /** In place of a row: there is none. */
  public static final int NONE = -1;

  /** In place of a time: it did not happen within the trace. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final int CHUNK_BITS = 12;
  private static final int CHUNK_MASK = (1 << CHUNK_BITS) - 1;

  private final Scratch scratch;
  private final int rowBytes;
  private final int times;
  private ByteBuffer[] chunks = new ByteBuffer[4];
  private int[] starts = new int[4];
  private int ranks;
  private int size;

  /** Creates a table whose rows begin with {@code times} fields that are points in time. */
  protected Table(Scratch scratch, int rowBytes, int times) {
    this.scratch = scratch;
    this.rowBytes = rowBytes;
    this.times = times;
  }

  /** Makes the rows that follow belong to {@code rank}. Ranks come in ascending order. */
  public final void beginRank(int rank) {
    if (rank >= starts.length) {
      starts = Arrays.copyOf(starts, 2 * rank);
    }
    Arrays.fill(starts, ranks, rank + 1, size);
    ranks = rank + 1;
  }

  /** Returns the rank's first row. */
  public final int from(int rank) {
    return rank < ranks ? starts[rank] : size;
  }

  /** Returns the row after the rank's last. */
  public final int to(int rank) {
    return from(rank + 1);
  }

  /** Returns the number of rows. */
  public final int size() {
    return size;
  }

  /** Returns the time at which the row begins. */
  public final long begin(int row) {
    return getLong(row, 0);
  }

  /** Returns the rank's last row that begins by {@code time}, or the row before its first. */
  public final int lastBy(int rank, long time) {
    return firstWhere(from(rank), to(rank), row -> begin(row) > time) - 1;
  }

  /** Bisects for the first row that passes a test which all later rows pass too. */
  public static int firstWhere(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  final void align(int rank, Clock clock) {
    for (int row = from(rank), to = to(rank); row < to; row++) {
      for (int field = 0; field < times * Long.BYTES; field += Long.BYTES) {
        long time = getLong(row, field);
        if (time != NEVER) {
          setLong(row, field, clock.apply(time));
        }
      }
    }
  }

  /** Appends a row of zeros that begins at the given time. */
  protected final int addRow(long begin) {
    int chunk = size >>> CHUNK_BITS;
    if ((size & CHUNK_MASK) == 0) {
      if (chunk == chunks.length) {
        chunks = Arrays.copyOf(chunks, 2 * chunk);
      }
      chunks[chunk] = scratch.allocate(rowBytes << CHUNK_BITS);
    }
    setLong(size, 0, begin);
    return size++;
  }

  protected final long getLong(int row, int field) {
    return chunks[row >>> CHUNK_BITS].getLong((row & CHUNK_MASK) * rowBytes + field);
  }

  protected final void setLong(int row, int field, long value) {
    chunks[row >>> CHUNK_BITS].putLong((row & CHUNK_MASK) * rowBytes + field, value);
  }

  protected final int getInt(int row, int field) {
    return chunks[row >>> CHUNK_BITS].getInt((row & CHUNK_MASK) * rowBytes + field);
  }

  protected final void setInt(int row, int field, int value) {
    chunks[row >>> CHUNK_BITS].putInt((row & CHUNK_MASK) * rowBytes + field, value);
  }
}
