package io.gangway.analysis.model;

import java.nio.LongBuffer;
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
  private static final long[] SPILLED = {};

  private final Scratch scratch;
  private final int rowWords;
  private final int times;
  private LongBuffer[] buffers = new LongBuffer[4];
  private long[][] arrays = new long[4][];
  private int[] starts = new int[4];
  private int[] hints = new int[4];
  private int ranks;
  private int size;

  /** Creates a table whose rows begin with {@code times} fields that are points in time. */
  protected Table(Scratch scratch, int rowBytes, int times) {
    this.scratch = scratch;
    rowWords = rowBytes / Long.BYTES;
    this.times = times;
  }

  /** Makes the rows that follow belong to {@code rank}. Ranks come in ascending order. */
  public final void beginRank(int rank) {
    if (rank >= starts.length) {
      starts = Arrays.copyOf(starts, 2 * rank);
      hints = Arrays.copyOf(hints, 2 * rank);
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
    int from = from(rank);
    int to = to(rank);
    if (from == to) {
      return from - 1;
    }
    // Analysis moves forward in time, so the answer is mostly near the rank's previous one.
    int low = Math.max(from, hints[rank]);
    int high = low + 1;
    for (long step = 1; low > from && begin(low) > time; step *= 2) {
      high = low;
      low = (int) Math.max(from, low - step);
    }
    for (long step = 1; high < to && begin(high) <= time; step *= 2) {
      low = high;
      high = (int) Math.min(to, high + step);
    }
    hints[rank] = firstWhere(low, high, row -> begin(row) > time) - 1;
    return hints[rank];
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
      if (chunk == arrays.length) {
        arrays = Arrays.copyOf(arrays, 2 * chunk);
        buffers = Arrays.copyOf(buffers, 2 * chunk);
      }
      buffers[chunk] = scratch.allocate(rowWords << CHUNK_BITS);
      arrays[chunk] = buffers[chunk].hasArray() ? buffers[chunk].array() : SPILLED;
    }
    setLong(size, 0, begin);
    return size++;
  }

  /** Reads the field at a byte offset. Arrays are used directly because that is much faster. */
  protected final long getLong(int row, int field) {
    long[] array = arrays[row >>> CHUNK_BITS];
    int word = (row & CHUNK_MASK) * rowWords + field / Long.BYTES;
    return array != SPILLED ? array[word] : buffers[row >>> CHUNK_BITS].get(word);
  }

  protected final void setLong(int row, int field, long value) {
    long[] array = arrays[row >>> CHUNK_BITS];
    int word = (row & CHUNK_MASK) * rowWords + field / Long.BYTES;
    if (array != SPILLED) {
      array[word] = value;
    } else {
      buffers[row >>> CHUNK_BITS].put(word, value);
    }
  }

  protected final int getInt(int row, int field) {
    return (int) (getLong(row, field) >> shift(field));
  }

  protected final void setInt(int row, int field, int value) {
    long others = getLong(row, field) & ~(0xffff_ffffL << shift(field));
    setLong(row, field, others | Integer.toUnsignedLong(value) << shift(field));
  }

  private static int shift(int field) {
    return field % Long.BYTES * Byte.SIZE;
  }
}
