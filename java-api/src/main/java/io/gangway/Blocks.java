package io.gangway;

import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.collectives.CollectiveCall;
import io.gangway.internal.report.Errors;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Each rank's part of some data, for the collectives whose parts differ in size: a count and a
 * displacement per rank, in items. Immutable, so make it once and reuse it.
 */
public final class Blocks {
  private static final String OPERATION = "Blocks.of";

  private final long[] counts;
  private final long[] displacements;
  private final long total;
  private final long end;
  private final long largest;

  /**
   * The items that {@link #address} takes off every displacement. An {@code int} also counts below
   * zero, so this doubles the reach of the functions that lack large counts.
   */
  public final long shift;

  /** The shim's form: the number of blocks, the counts, the displacements. Guarded by the gate. */
  private @Nullable IntBuffer table;

  private long tableAddress;
  private @Nullable LongBuffer wideTable;

  private Blocks(long[] counts, long[] displacements) {
    if (counts.length != displacements.length) {
      throw Errors.refuse(
          OPERATION,
          ErrorClass.COUNT,
          counts.length + " counts do not go with " + displacements.length + " displacements");
    }
    long sum = 0;
    long last = 0;
    long most = 0;
    long farthest = 0;
    for (int i = 0; i < counts.length; i++) {
      sum += counts[i];
      if ((counts[i] | displacements[i] | sum | counts[i] + displacements[i]) < 0) {
        throw Errors.refuse(
            OPERATION,
            ErrorClass.COUNT,
            "rank " + i + " cannot have " + counts[i] + " items at " + displacements[i]);
      }
      last = counts[i] == 0 ? last : Math.max(last, displacements[i] + counts[i]);
      most = Math.max(most, counts[i]);
      farthest = counts[i] == 0 ? farthest : Math.max(farthest, displacements[i]);
    }
    this.counts = counts;
    this.displacements = displacements;
    this.total = sum;
    this.end = last;
    this.largest = most;
    this.shift = Math.max(0, farthest - Integer.MAX_VALUE);
  }

  /** Parts with these counts, one after the other. */
  public static Blocks of(int... counts) {
    return of(widen(counts));
  }

  /** Parts with these counts, one after the other. */
  public static Blocks of(long[] counts) {
    long[] displacements = new long[counts.length];
    for (int i = 1; i < counts.length; i++) {
      displacements[i] = displacements[i - 1] + counts[i - 1];
    }
    return new Blocks(counts.clone(), displacements);
  }

  /** Parts with these counts, each starting at its displacement. */
  public static Blocks of(int[] counts, int[] displacements) {
    return new Blocks(widen(counts), widen(displacements));
  }

  /** Parts with these counts, each starting at its displacement. */
  public static Blocks of(long[] counts, long[] displacements) {
    return new Blocks(counts.clone(), displacements.clone());
  }

  public static long[] widen(int[] values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  /** The number of parts. */
  public int size() {
    return counts.length;
  }

  /** The items in a rank's part. */
  public long count(int rank) {
    return counts[rank];
  }

  /** The item at which a rank's part starts. */
  public long displacement(int rank) {
    return displacements[rank];
  }

  /** The items in all parts together. */
  public long total() {
    return total;
  }

  /** The items in the largest part. */
  public long largest() {
    return largest;
  }

  /** The greatest number that a library may work out from these blocks. */
  public long reach() {
    return Math.max(total, end);
  }

  /** The same blocks, counted in units of which an item has {@code factor}. */
  public Blocks times(long factor) {
    return new Blocks(
        Arrays.stream(counts).map(count -> count * factor).toArray(),
        Arrays.stream(displacements).map(at -> Math.min(at, end) * factor).toArray());
  }

  /** Throws unless there is one part per rank, and all lie inside the data. */
  public void requireFits(String operation, int ranks, Data data) {
    if (counts.length != ranks) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, counts.length + " blocks do not suit " + ranks + " ranks");
    }
    if (end > data.count) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, "the blocks reach item " + end + ", outside " + data);
    }
  }

  /** The address of the shim's form, valid while this object is reachable. */
  public long address(String operation) {
    if (table == null) {
      IntBuffer ints = Buffers.ints(1 + 2 * counts.length).put(0, counts.length);
      for (int i = 0; i < counts.length; i++) {
        ints.put(1 + i, CollectiveCall.narrow(operation, counts[i]));
        long displacement = counts[i] == 0 ? 0 : displacements[i] - shift;
        ints.put(1 + counts.length + i, CollectiveCall.narrow(operation, displacement));
      }
      tableAddress = MemoryCalls.addressOf(ints);
      table = ints;
    }
    return tableAddress;
  }

  /** Like {@link #address}, for the functions with large counts. It ignores the shift. */
  public long wideAddress() {
    if (wideTable == null) {
      wideTable = Buffers.longs(1 + 2 * counts.length).put(counts.length).put(counts);
      for (int i = 0; i < counts.length; i++) {
        wideTable.put(counts[i] == 0 ? 0 : displacements[i]);
      }
    }
    return MemoryCalls.addressOf(wideTable);
  }

  @Override
  public String toString() {
    return "counts " + Arrays.toString(counts) + " at " + Arrays.toString(displacements);
  }
}
