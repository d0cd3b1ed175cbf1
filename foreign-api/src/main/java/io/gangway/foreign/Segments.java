package io.gangway.foreign;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.WindowMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;

/**
 * Sees a {@link MemorySegment} as {@link Data}, and the other way round. Nothing is copied, and the
 * memory may pass 2 GiB.
 *
 * <pre>{@code
 * try (Arena arena = Arena.ofConfined()) {
 *   MemorySegment cells = arena.allocate(ValueLayout.JAVA_DOUBLE, 1000);
 *   world.broadcast(Segments.data(cells, Datatype.DOUBLE), 0);
 * }
 * }</pre>
 *
 * <p>An operation keeps its segment's arena open: closing the arena meanwhile throws an {@link
 * IllegalStateException}. An operation that starts after the arena was closed throws an {@link
 * io.gangway.MpiException}.
 */
public final class Segments {
  private Segments() {}

  /**
   * The whole segment as items of a type, which must fill it exactly. A read-only segment can only
   * be sent. One on the heap is pinned or copied, as an array is.
   */
  public static Data data(MemorySegment segment, Datatype type) {
    return Insides.data(SegmentSpans.bytesOf(segment, Insides.handle(type))).as(type);
  }

  /**
   * A segment over data without strides, in native memory or in an array. It keeps that memory
   * alive. If the data came from a segment, this one ends with the same arena.
   */
  public static MemorySegment of(Data data) {
    return SegmentSpans.segmentOf(data);
  }

  /**
   * A segment over one rank's memory in a window, for any thread. Freeing the window revokes it, so
   * that every later access throws. The window cannot be freed while an operation uses the segment.
   */
  @SuppressWarnings("restricted") // The window vouches for the size, and closes the arena.
  public static MemorySegment of(WindowMemory memory) {
    Arena arena = (Arena) Insides.lease(memory).arena(Arena::ofShared);
    return MemorySegment.ofAddress(memory.address()).reinterpret(memory.byteSize(), arena, null);
  }

  /**
   * The datatype of a struct, sequence or value, whose extent is the layout's size. Padding is not
   * sent. MPI must be running. Close the type as any other, unless the layout is a single value:
   * that gives a predefined one.
   */
  public static Datatype type(MemoryLayout layout) {
    return LayoutTypes.of(layout);
  }
}
