package io.gangway;

import io.gangway.internal.core.Outcomes;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.BufferSpans;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.LibraryMemory;
import io.gangway.internal.types.Rows;
import io.gangway.internal.types.WireType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a message is sent from or received into: memory, a datatype and a count of items. It refers
 * to the memory and holds no copy, so make it once and use it for many calls, from any thread.
 *
 * <p>MPI uses direct buffers where they are. Arrays and heap buffers are pinned or copied, and a
 * receive changes only the elements that the message covers.
 */
public final class Data {
  private static final Data EMPTY = new Data(new ArrayMemory(new byte[0], 1), 0, Datatype.BYTE, 0);

  public final Memory memory;

  /** Where the first item is in the memory, in bytes. */
  public final long offset;

  public final Datatype type;
  public final long count;

  /** The bytes of data, without gaps. */
  public final long bytes;

  /** Items in a block, and items from one block to the next. The stride is 0 without gaps. */
  public final long blockLength;

  public final long stride;
  public final boolean writable;

  /** The first item's address once it is known to be usable as it is, or else 0. */
  public long address;

  /** The type that describes all of this data at once, if it has needed one. */
  public @Nullable WireType wireType;

  /** Whether this is consecutive items of a predefined type without gaps. */
  public final boolean plain;

  // The latest message received here, which the next one is likely to equal. Guarded by the gate.
  private @Nullable Status latest;
  private long latestEnvelope;

  private Data(Memory memory, long offset, Datatype type, long count) {
    this(memory, offset, type, count, true);
  }

  public Data(Memory memory, long offset, Datatype type, long count, boolean writable) {
    this(memory, offset, type, count, 0, 0, writable);
  }

  private Data(
      Memory memory,
      long offset,
      Datatype type,
      long count,
      long blockLength,
      long stride,
      boolean writable) {
    this.memory = memory;
    this.offset = offset;
    this.type = type;
    this.count = count;
    this.bytes = count * type.size();
    this.blockLength = blockLength;
    this.stride = stride;
    this.writable = writable;
    this.plain = stride == 0 && type.isPredefined() && type.map.gapless;
  }

  private static Data ofArray(Object array, int length, Datatype type) {
    return new Data(new ArrayMemory(array, (int) type.size()), 0, type, length);
  }

  /** The empty message. */
  public static Data empty() {
    return EMPTY;
  }

  /** The whole array, as {@link Datatype#BOOLEAN}. */
  public static Data of(boolean[] array) {
    return ofArray(array, array.length, Datatype.BOOLEAN);
  }

  /** The whole array, as {@link Datatype#INT8}. */
  public static Data of(byte[] array) {
    return ofArray(array, array.length, Datatype.INT8);
  }

  /** The whole array, as {@link Datatype#CHAR}. */
  public static Data of(char[] array) {
    return ofArray(array, array.length, Datatype.CHAR);
  }

  /** The whole array, as {@link Datatype#SHORT}. */
  public static Data of(short[] array) {
    return ofArray(array, array.length, Datatype.SHORT);
  }

  /** The whole array, as {@link Datatype#INT}. */
  public static Data of(int[] array) {
    return ofArray(array, array.length, Datatype.INT);
  }

  /** The whole array, as {@link Datatype#LONG}. */
  public static Data of(long[] array) {
    return ofArray(array, array.length, Datatype.LONG);
  }

  /** The whole array, as {@link Datatype#FLOAT}. */
  public static Data of(float[] array) {
    return ofArray(array, array.length, Datatype.FLOAT);
  }

  /** The whole array, as {@link Datatype#DOUBLE}. */
  public static Data of(double[] array) {
    return ofArray(array, array.length, Datatype.DOUBLE);
  }

  /**
   * The rows of a rectangular array, one after the other. It refers to the rows that the array has
   * now, so swapping or replacing rows later has no effect here.
   */
  public static Data of(double[][] rows) {
    return Rows.of(rows, Datatype.DOUBLE);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(boolean[][] rows) {
    return Rows.of(rows, Datatype.BOOLEAN);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(byte[][] rows) {
    return Rows.of(rows, Datatype.INT8);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(char[][] rows) {
    return Rows.of(rows, Datatype.CHAR);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(short[][] rows) {
    return Rows.of(rows, Datatype.SHORT);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(int[][] rows) {
    return Rows.of(rows, Datatype.INT);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(long[][] rows) {
    return Rows.of(rows, Datatype.LONG);
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(float[][] rows) {
    return Rows.of(rows, Datatype.FLOAT);
  }

  /**
   * The elements between the buffer's present position and limit. No call moves those, and moving
   * them later has no effect here. A direct typed view must be in native byte order.
   */
  public static Data of(Buffer buffer) {
    return BufferSpans.of(buffer);
  }

  /** The buffer's remaining bytes as items of a type. The buffer must be in native byte order. */
  public static Data of(ByteBuffer buffer, Datatype type) {
    if (type.size() > 1) {
      BufferSpans.requireNativeOrder(buffer.order());
    }
    return BufferSpans.of(buffer).as(type);
  }

  /**
   * New, zeroed native memory, which may pass a buffer's limit of 2 GiB. Reach it with {@link
   * #buffer}. It is freed when neither this data nor any slice or buffer of it is reachable.
   */
  public static Data allocate(Datatype type, long count) {
    Library.load();
    return allocate("Data.allocate", type, count, NativeMemory::new);
  }

  /**
   * New, zeroed memory from the library ({@code MPI_Alloc_mem}), which some networks reach faster.
   * It ends with MPI and so has no {@link #buffer}: use {@link #copyTo}. Once it is unreachable, a
   * later call of this method frees it ({@code MPI_Free_mem}).
   */
  public static Data allocateFromLibrary(Datatype type, long count) {
    return allocate("MPI_Alloc_mem", type, count, LibraryMemory::allocate);
  }

  private static Data allocate(
      String operation, Datatype type, long count, LongFunction<Memory> source) {
    requireCount(operation, type, count);
    long before = Math.max(0, -type.map.lowest(count));
    long after = Math.max(Math.max(0, type.map.highest(count)), count * type.extent());
    return new Data(source.apply(before + after), before, type, count);
  }

  /** The type of the items. */
  public Datatype type() {
    return type;
  }

  /** The number of items. */
  public long count() {
    return count;
  }

  /** The size of the message, in bytes. */
  public long byteSize() {
    return bytes;
  }

  /** {@code length} consecutive items, from item {@code start}. */
  public Data slice(long start, long length) {
    requireUnstrided("Data.slice");
    if (start < 0 || length < 0 || length > count - start) {
      throw outside("Data.slice", length + " items from item " + start);
    }
    return new Data(memory, offset + start * type.extent(), type, length, writable);
  }

  /**
   * Evenly spaced blocks of items, such as a matrix's column (like {@code MPI_Type_vector}). The
   * other side of a message sees only their {@code blocks * blockLength} items.
   *
   * @param start the first item of the first block
   * @param stride the items from the start of one block to the start of the next
   */
  public Data strided(long start, long blocks, long blockLength, long stride) {
    String operation = "Data.strided";
    requireUnstrided(operation);
    if (blocks < 0 || blockLength < 0 || stride < blockLength) {
      throw Errors.refuse(
          operation,
          ErrorClass.COUNT,
          "blocks, block length and stride are "
              + List.of(blocks, blockLength, stride)
              + ", but none may be negative and blocks may not overlap");
    }
    if (blocks == 0 || blockLength == 0) {
      return slice(start, 0);
    }
    if (start < 0
        || blockLength > count - start
        || blocks - 1 > (count - start - blockLength) / stride) {
      throw outside(
          operation,
          blocks + " blocks of " + blockLength + " from item " + start + " at stride " + stride);
    }
    long items = blocks * blockLength;
    return blocks == 1 || stride == blockLength
        ? slice(start, items)
        : new Data(
            memory, offset + start * type.extent(), type, items, blockLength, stride, writable);
  }

  /** The same memory as items of another type, which must fill it exactly. */
  public Data as(Datatype other) {
    long room = room();
    if (other.extent() <= 0 || room % other.extent() != 0) {
      throw Errors.refuse(
          "Data.as",
          ErrorClass.COUNT,
          room + " bytes are not a whole number of " + other + " items of " + other.extent());
    }
    return as(other, room / other.extent());
  }

  /** The start of the same memory as {@code items} items of another type. */
  public Data as(Datatype other, long items) {
    return at(0, other, items);
  }

  /**
   * Items of another type, the first of which is {@code byteOffset} bytes into the same memory. The
   * type may reach below that offset, but not outside this data.
   */
  public Data at(long byteOffset, Datatype other, long items) {
    String operation = "Data.as";
    requireCount(operation, other, items);
    long room = room();
    if (byteOffset < 0
        || byteOffset > room
        || byteOffset + other.map.lowest(items) < 0
        || byteOffset + other.map.highest(items) > room) {
      String from = byteOffset == 0 ? "" : " from byte " + byteOffset;
      throw outside(operation, items + " items of " + other + from);
    }
    if (((other.map.granularity | byteOffset) & memory.granularity() - 1) != 0) {
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          other + " would split the elements of " + this + ": use a ByteBuffer or a byte[]");
    }
    return new Data(memory, offset + byteOffset, other, items, writable);
  }

  /**
   * Copies these items to the start of the target, as a message to this rank itself would. Either
   * side may have gaps. MPI must be running.
   */
  public void copyTo(Data target) {
    Compaction.copy(this, target);
  }

  /**
   * A buffer in native order over this data, which must be in native memory. Take a {@link #slice}
   * first if it passes 2 GiB.
   */
  public ByteBuffer buffer() {
    long room = room();
    if (!(memory instanceof NativeMemory direct) || room > Integer.MAX_VALUE) {
      String reason = memory instanceof NativeMemory ? "passes 2 GiB: slice it" : "is on the heap";
      throw Errors.refuse("Data.buffer", ErrorClass.BUFFER, this + " " + reason);
    }
    Library.load();
    LibraryMemory.requireOurs("Data.buffer", direct);
    ByteBuffer view = direct.view(offset, (int) room);
    return writable ? view : view.asReadOnlyBuffer().order(ByteOrder.nativeOrder());
  }

  /** The status of a message that has been received here. Hold the gate. */
  public Status status(long envelope, long messageBytes) {
    Status status = latest;
    if (status == null || latestEnvelope != envelope || status.byteSize() != messageBytes) {
      status =
          Status.of(Outcomes.source(envelope), Outcomes.tag(envelope), messageBytes, type.size());
      latest = status;
      latestEnvelope = envelope;
    }
    return status;
  }

  /** Throws if MPI may not write here. */
  public void requireWritable(String operation) {
    if (!writable) {
      throw Errors.refuse(operation, ErrorClass.BUFFER, "cannot receive into a read-only buffer");
    }
  }

  /** The bytes from the first item on that are known to lie inside the memory. */
  private long room() {
    requireUnstrided("Data");
    if (type.extent() < 0) {
      throw Errors.refuse(
          "Data", ErrorClass.BUFFER, this + " runs backwards: start from the data it came from");
    }
    return Math.max(0, type.map.highest(count));
  }

  private void requireUnstrided(String operation) {
    if (stride != 0) {
      throw Errors.refuse(
          operation, ErrorClass.BUFFER, "strided data has gaps: start from the data it came from");
    }
  }

  /** Throws if the count is negative, or so large that offsets could overflow. */
  public static void requireCount(String operation, Datatype type, long items) {
    long itemBytes = Math.max(1, Math.max(type.size(), Math.abs(type.extent())));
    if (items < 0 || items > Long.MAX_VALUE / 4 / itemBytes) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, "cannot have " + items + " items of " + type);
    }
  }

  private MpiException outside(String operation, String wanted) {
    return Errors.refuse(operation, ErrorClass.COUNT, wanted + " reach outside " + this);
  }

  @Override
  public String toString() {
    return "data of " + count + " " + type + " items";
  }
}
