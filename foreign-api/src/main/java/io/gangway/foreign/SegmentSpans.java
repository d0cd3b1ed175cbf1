package io.gangway.foreign;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.memory.VirtualMemory;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Turns a segment into the memory that the layers below the API work with, and back. */
final class SegmentSpans {
  private SegmentSpans() {}

  /** The segment's bytes, in memory that can be cut into items of the type. */
  static Span bytesOf(MemorySegment segment, TypeHandle type) {
    if (!segment.scope().isAlive()) {
      throw new MpiException(
          "Segments.data",
          ErrorClass.BUFFER,
          "the segment's arena has been closed, or its window freed");
    }
    long size = segment.byteSize();
    if (segment.isNative()) {
      // Even an empty buffer carries the address and the arena.
      return bytes(segment, new NativeMemory(segment.asSlice(0, 0).asByteBuffer(), size), 0);
    }
    Memory array = segment.heapBase().map(base -> Span.of(base).memory).orElse(null);
    if (array != null && (segment.address() | type.map.granularity) % array.granularity() == 0) {
      return bytes(segment, array, segment.address());
    }
    return bytes(segment, copied(segment), 0);
  }

  private static Span bytes(MemorySegment segment, Memory memory, long offset) {
    return new Span(memory, offset, TypeHandle.BYTE, segment.byteSize(), !segment.isReadOnly());
  }

  /** For a segment that hides its array, or whose items would split the array's elements. */
  private static Memory copied(MemorySegment segment) {
    return new VirtualMemory(
        segment.heapBase().orElse(segment),
        1,
        (toBlock, offset, block, at, bytes) -> {
          MemorySegment staged = MemorySegment.ofBuffer(block.bytes).asSlice(at, bytes);
          MemorySegment own = segment.asSlice(offset, bytes);
          (toBlock ? staged : own).copyFrom(toBlock ? own : staged);
        });
  }

  @SuppressWarnings("restricted") // The size is that of memory which the buffer keeps alive.
  static MemorySegment segmentOf(Data data) {
    Span span = Insides.span(data);
    if (span.stride != 0 || span.type.extent() < 0 || span.type.map.lowest(span.count) < 0) {
      throw refuse(data + " has strides or reaches below its start: use the data it came from");
    }
    MemorySegment whole;
    if (span.memory instanceof NativeMemory memory) {
      ByteBuffer start = data.as(Datatype.BYTE, 0).buffer();
      long rest = Math.max(memory.size - span.offset, span.type.map.highest(span.count));
      whole = MemorySegment.ofBuffer(start).reinterpret(rest);
    } else if (span.memory instanceof ArrayMemory) {
      whole = ofArray(span.memory.owner()).asSlice(span.offset);
    } else {
      throw refuse(data + " lies neither in native memory nor in one array that it can reach");
    }
    // The padding after the last item belongs to the segment, if the memory has it.
    long padded = Math.min(span.count * span.type.extent(), whole.byteSize());
    MemorySegment items = whole.asSlice(0, Math.max(padded, span.type.map.highest(span.count)));
    return span.writable ? items : items.asReadOnly();
  }

  private static MemorySegment ofArray(Object array) {
    if (array instanceof byte[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof char[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof short[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof int[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof long[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof float[] typed) {
      return MemorySegment.ofArray(typed);
    } else if (array instanceof double[] typed) {
      return MemorySegment.ofArray(typed);
    }
    throw refuse("Java has no segment over a boolean[]");
  }

  private static MpiException refuse(String reason) {
    return new MpiException("Segments.of", ErrorClass.BUFFER, reason);
  }
}
