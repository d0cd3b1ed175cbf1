package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Memory that never moves, so that MPI can use it directly. It lives as long as this object. */
public final class NativeMemory extends Memory {
  private long address;

  /** Wraps a direct buffer from its element 0. */
  public NativeMemory(Buffer buffer) {
    super(buffer, 1);
  }

  /** Allocates zeroed memory of any size. The library must be loaded. */
  public NativeMemory(long bytes) {
    this(allocate(bytes));
  }

  private static Buffer allocate(long bytes) {
    Allocation.collectIfGrown();
    long start = BlockPool.allocate(bytes);
    Buffer view = MemoryCalls.view(start, (int) Math.min(bytes, Integer.MAX_VALUE));
    Allocation.track(view, bytes, () -> MemoryCalls.free(start));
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
    if (known == 0) {
      known = MemoryCalls.addressOf((Buffer) owner());
      address = known;
    }
    return known;
  }

  /** A buffer in native order over a part of this memory, which it keeps alive. */
  public ByteBuffer view(long offset, int bytes) {
    // Slices and typed views refer to the buffer that they came from.
    if (owner() instanceof ByteBuffer whole && offset + bytes <= whole.capacity()) {
      return whole.duplicate().clear().slice((int) offset, bytes).order(ByteOrder.nativeOrder());
    }
    ByteBuffer view = MemoryCalls.view(address() + offset, bytes);
    Allocation.keep(owner(), view);
    return view.order(ByteOrder.nativeOrder());
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    long mine = address() + offset;
    long staged = block.address() + at;
    try {
      MemoryCalls.copy(toBlock ? mine : staged, toBlock ? staged : mine, bytes);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
