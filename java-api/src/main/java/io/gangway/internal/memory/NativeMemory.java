package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.SegmentCalls;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Memory that never moves, so that MPI can use it directly. It lives as long as this object, unless
 * it has an {@link #arena}.
 */
public final class NativeMemory extends Memory {
  /** The bytes that are known to exist. A typed buffer has more. */
  public final long size;

  /** Stays 0 for memory with an arena, so that one read tells a thread that there is none. */
  private long address;

  private volatile @Nullable Scoped scoped;

  private record Scoped(long address, ArenaHold arena) {}

  /** Wraps a direct buffer from its element 0. */
  public NativeMemory(Buffer buffer) {
    this(buffer, buffer.capacity());
  }

  /** Wraps memory of any size, of which the buffer views the start. */
  public NativeMemory(Buffer start, long size) {
    super(start, 1);
    this.size = size;
  }

  /** Allocates zeroed memory of any size. The library must be loaded. */
  public NativeMemory(long bytes) {
    this(allocate(bytes), bytes);
  }

  private static Buffer allocate(long bytes) {
    Allocation.collectIfGrown();
    long allocation = BlockPool.allocate(bytes);
    long start = Placement.start(allocation, bytes);
    Buffer view = MemoryCalls.view(start, (int) Math.min(bytes, Integer.MAX_VALUE));
    Allocation.track(view, bytes, () -> MemoryCalls.free(allocation));
    return view;
  }

  /** A zeroed buffer in native order, for the runtime's own use. */
  public static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  /** The same for words, which are quicker to reach through a buffer of their own type. */
  public static LongBuffer longs(int count) {
    return buffer(Math.multiplyExact(count, Long.BYTES)).asLongBuffer();
  }

  /** Where it starts. The library must be loaded. */
  public long address() {
    // Threads may race here, and a second read could give an older value than the first.
    long known = address;
    return known != 0 ? known : locate();
  }

  private long locate() {
    Scoped found = scoped;
    if (found != null) {
      return found.address;
    }
    long known = ArenaHold.addressUnlessSegment((Buffer) owner());
    if (known == ArenaHold.SEGMENT) {
      return locateSegment();
    }
    address = known;
    return known;
  }

  private synchronized long locateSegment() {
    long known = MemoryCalls.addressOf((Buffer) owner());
    ArenaHold arena = ArenaHold.of((Buffer) owner());
    if (arena == null) {
      address = known;
    } else if (scoped == null) {
      scoped = new Scoped(known, arena);
    }
    return known;
  }

  @Override
  public @Nullable ArenaHold arena() {
    if (address != 0) {
      return null;
    }
    locate();
    Scoped found = scoped;
    return found == null ? null : found.arena;
  }

  /** A buffer in native order over a part of this memory, which it keeps alive. */
  public ByteBuffer view(long offset, int bytes) {
    // Slices and typed views refer to the buffer that they came from.
    if (owner() instanceof ByteBuffer whole && offset + bytes <= whole.capacity()) {
      return whole.duplicate().clear().slice((int) offset, bytes).order(ByteOrder.nativeOrder());
    }
    ByteBuffer view = MemoryCalls.view(address() + offset, bytes);
    Allocation.keep(owner(), view);
    if (arena() != null) {
      SegmentCalls.shareScope((Buffer) owner(), view);
    }
    return view.order(ByteOrder.nativeOrder());
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    long mine = address() + offset;
    long staged = block.address() + at;
    ArenaHold hold = hold();
    try {
      MemoryCalls.copy(toBlock ? mine : staged, toBlock ? staged : mine, bytes);
    } finally {
      ArenaHold.release(hold);
      Reference.reachabilityFence(this);
    }
  }
}
