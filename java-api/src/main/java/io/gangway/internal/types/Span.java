package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Payload;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Statuses;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Memory, a type and a count: what a {@code Data} stands for. */
public final class Span implements Payload {
  private static final Span EMPTY =
      new Span(new ArrayMemory(new byte[0], 1), 0, TypeHandle.BYTE, 0, true);

  public final Memory memory;

  /** Where the first item is in the memory, in bytes. */
  public final long offset;

  public final TypeHandle type;
  public final long count;

  /** The bytes of data, without gaps. */
  public final long bytes;

  /** The same for one item. */
  public final long itemBytes;

  /** Items in a block, and items from one block to the next. The stride is 0 without gaps. */
  final long blockLength;

  public final long stride;
  public final boolean writable;

  /**
   * The first item's address once it is known to be usable as it is, or else 0. Like the other lazy
   * fields it is set under the gate, and a thread outside may see any of them without the rest.
   */
  public long address;

  /**
   * The handle of the type, once it is known that the {@link #address}, this and the {@link
   * #wireCount} are all that a message needs, or else 0.
   */
  public long plainType;

  /** The count that goes with {@link WireType#of}. */
  public final int wireCount;

  /** The type that describes all of this data at once, if it has needed one. */
  @Nullable WireType wireType;

  /** Whether this is consecutive items of a predefined type without gaps. */
  final boolean plain;

  /** Whether it is also a short run on the heap, which a message always copies in one piece. */
  public final boolean copiedWhole;

  // The latest message received here, which the next one is likely to equal. Guarded by the gate.
  private @Nullable Status latest;
  private long latestEnvelope;

  public Span(Memory memory, long offset, TypeHandle type, long count, boolean writable) {
    this(memory, offset, type, count, 0, 0, writable);
  }

  private Span(
      Memory memory,
      long offset,
      TypeHandle type,
      long count,
      long blockLength,
      long stride,
      boolean writable) {
    this.memory = memory;
    this.offset = offset;
    this.type = type;
    this.count = count;
    this.itemBytes = type.size();
    this.bytes = count * itemBytes;
    this.blockLength = blockLength;
    this.stride = stride;
    this.writable = writable;
    this.plain = stride == 0 && type.isPredefined() && type.map.gapless;
    this.copiedWhole =
        plain && bytes > 0 && bytes < Pinning.MIN_BYTES && memory instanceof ArrayMemory;
    this.wireCount = count > Integer.MAX_VALUE || WireType.describesStrides(this) ? 1 : (int) count;
  }

  /** All of a primitive array. */
  public static Span of(Object array) {
    return ArrayKind.ofArray("Data.of", array).span(array);
  }

  public static Span ofArray(Object array, int length, TypeHandle type) {
    return new Span(new ArrayMemory(array, (int) type.size()), 0, type, length, true);
  }

  public static Span empty() {
    return EMPTY;
  }

  public static Span allocate(TypeHandle type, long count) {
    Vendor.load();
    return allocate("Data.allocate", type, count, NativeMemory::new);
  }

  public static Span allocateFromLibrary(TypeHandle type, long count) {
    return allocate("MPI_Alloc_mem", type, count, LibraryMemory::allocate);
  }

  private static Span allocate(
      String operation, TypeHandle type, long count, LongFunction<Memory> source) {
    requireCount(operation, type, count);
    long before = Math.max(0, -type.map.lowest(count));
    long after = Math.max(Math.max(0, type.map.highest(count)), count * type.extent());
    return new Span(source.apply(before + after), before, type, count, true);
  }

  public Span slice(long start, long length) {
    requireUnstrided("Data.slice");
    if (start < 0 || length < 0 || length > count - start) {
      throw outside("Data.slice", length + " items from item " + start);
    }
    return new Span(memory, offset + start * type.extent(), type, length, writable);
  }

  public Span strided(long start, long blocks, long blockLength, long stride) {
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
        : new Span(
            memory, offset + start * type.extent(), type, items, blockLength, stride, writable);
  }

  public Span as(TypeHandle other) {
    long room = room();
    if (other.extent() <= 0 || room % other.extent() != 0) {
      throw Errors.refuse(
          "Data.as",
          ErrorClass.COUNT,
          room + " bytes are not a whole number of " + other + " items of " + other.extent());
    }
    return as(other, room / other.extent());
  }

  public Span as(TypeHandle other, long items) {
    return at(0, other, items);
  }

  public Span at(long byteOffset, TypeHandle other, long items) {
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
    return new Span(memory, offset + byteOffset, other, items, writable);
  }

  public ByteBuffer buffer() {
    long room = room();
    if (!(memory instanceof NativeMemory direct) || room > Integer.MAX_VALUE) {
      String reason = memory instanceof NativeMemory ? "passes 2 GiB: slice it" : "is on the heap";
      throw Errors.refuse("Data.buffer", ErrorClass.BUFFER, this + " " + reason);
    }
    Vendor.load();
    LibraryMemory.requireOurs("Data.buffer", direct);
    ByteBuffer view = direct.view(offset, (int) room);
    return writable ? view : view.asReadOnlyBuffer().order(ByteOrder.nativeOrder());
  }

  /** Like {@link Memory#hold}, and quicker for data that is known to have no arena. */
  public @Nullable ArenaHold hold() {
    return ArenaHold.POSSIBLE && address == 0 ? memory.hold() : null;
  }

  /** The status of a message that has been received here. Hold the gate. */
  public Status status(long envelope, long messageBytes) {
    Status status = latest;
    if (status == null || latestEnvelope != envelope || status.byteSize() != messageBytes) {
      status =
          Statuses.of(Outcomes.source(envelope), Outcomes.tag(envelope), messageBytes, itemBytes);
      latest = status;
      latestEnvelope = envelope;
    }
    return status;
  }

  @Override
  public long bytes() {
    return bytes;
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
  public static void requireCount(String operation, TypeHandle type, long items) {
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
