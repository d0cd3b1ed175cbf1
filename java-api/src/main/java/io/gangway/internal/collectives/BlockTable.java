package io.gangway.internal.collectives;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeRecipe;
import io.gangway.internal.types.WireType;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Each rank's count and displacement, and their forms for the shim. */
public final class BlockTable {
  private final long[] counts;
  private final long[] displacements;
  public final long total;
  private final long end;

  /** The items in the largest part. */
  final long largest;

  /**
   * The items that {@link #narrowAddress} takes off every displacement. An {@code int} also counts
   * below zero, so this doubles the reach of the functions that lack large counts.
   */
  final long shift;

  /** The shim's form: the number of blocks, the counts, the displacements. Guarded by the gate. */
  private @Nullable IntBuffer table;

  private long tableAddress;
  private @Nullable LongBuffer wideTable;

  private BlockTable(long[] counts, long[] displacements) {
    if (counts.length != displacements.length) {
      throw refuse(
          counts.length + " counts do not go with " + displacements.length + " displacements");
    }
    long sum = 0;
    long last = 0;
    long most = 0;
    long farthest = 0;
    for (int i = 0; i < counts.length; i++) {
      sum += counts[i];
      if ((counts[i] | displacements[i] | sum | counts[i] + displacements[i]) < 0) {
        throw refuse("rank " + i + " cannot have " + counts[i] + " items at " + displacements[i]);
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

  private static MpiException refuse(String reason) {
    return Errors.refuse("Blocks.of", ErrorClass.COUNT, reason);
  }

  public static BlockTable of(int... counts) {
    return of(TypeRecipe.widen(counts));
  }

  public static BlockTable of(long[] counts) {
    long[] displacements = new long[counts.length];
    for (int i = 1; i < counts.length; i++) {
      displacements[i] = displacements[i - 1] + counts[i - 1];
    }
    return new BlockTable(counts.clone(), displacements);
  }

  static BlockTable equal(long count, int parts) {
    return of(LongStream.range(0, parts).map(part -> count).toArray());
  }

  public static BlockTable of(long[] counts, long[] displacements) {
    return new BlockTable(counts.clone(), displacements.clone());
  }

  public int size() {
    return counts.length;
  }

  public long count(int rank) {
    return counts[rank];
  }

  public long displacement(int rank) {
    return displacements[rank];
  }

  /** The greatest number that a library may work out from these blocks. */
  long reach() {
    return Math.max(total, end);
  }

  /** The same blocks, counted in units of which an item has {@code factor}. */
  BlockTable times(long factor) {
    return new BlockTable(
        Arrays.stream(counts).map(count -> count * factor).toArray(),
        Arrays.stream(displacements).map(at -> Math.min(at, end) * factor).toArray());
  }

  /** Throws unless there is one part per rank, and all lie inside the data. */
  void requireFits(String operation, int ranks, Span data) {
    if (counts.length != ranks) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, counts.length + " blocks do not suit " + ranks + " ranks");
    }
    if (end > data.count) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, "the blocks reach item " + end + ", outside " + data);
    }
  }

  void requireConsecutive(String operation) {
    long next = 0;
    for (int i = 0; i < counts.length; next += counts[i++]) {
      if (counts[i] != 0 && displacements[i] != next) {
        throw Errors.refuse(
            operation, ErrorClass.COUNT, "the blocks must follow each other, but have " + this);
      }
    }
  }

  /** The address of the shim's form, valid while this object is reachable. */
  long narrowAddress(String operation) {
    if (table == null) {
      IntBuffer ints =
          NativeMemory.buffer((1 + 2 * counts.length) * Integer.BYTES)
              .asIntBuffer()
              .put(0, counts.length);
      for (int i = 0; i < counts.length; i++) {
        ints.put(1 + i, WireType.narrow(operation, counts[i]));
        long displacement = counts[i] == 0 ? 0 : displacements[i] - shift;
        ints.put(1 + counts.length + i, WireType.narrow(operation, displacement));
      }
      tableAddress = MemoryCalls.addressOf(ints);
      table = ints;
    }
    return tableAddress;
  }

  /** Like {@link #narrowAddress}, for the functions with large counts. It ignores the shift. */
  long wideAddress() {
    if (wideTable == null) {
      wideTable =
          NativeMemory.buffer((1 + 2 * counts.length) * Long.BYTES)
              .asLongBuffer()
              .put(counts.length)
              .put(counts);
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
