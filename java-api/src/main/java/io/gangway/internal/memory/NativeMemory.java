package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that never moves, so that MPI can use it directly. It lives as long as this object. */
public final class NativeMemory extends Memory {
  private final Object owner;
  private long address;

  /** Wraps a direct buffer from its element 0. */
  public NativeMemory(Buffer buffer) {
    super(1);
    owner = buffer;
  }

  /** Allocates zeroed memory of any size. The library must be loaded. */
  public NativeMemory(long bytes) {
    super(1);
    Allocation allocation = new Allocation(bytes);
    owner = allocation;
    address = allocation.address();
    allocation.keepFor(this);
  }

  @Override
  public Object owner() {
    return owner;
  }

  /** Where it starts. The library must be loaded. */
  public long address() {
    if (address == 0) {
      address = MemoryCalls.addressOf((Buffer) owner);
    }
    return address;
  }

  /** A buffer in native order over a part of this memory, which it keeps alive. */
  public ByteBuffer view(long offset, int bytes) {
    ByteBuffer view = MemoryCalls.view(address() + offset, bytes);
    // Slices and typed views refer to the buffer that they came from.
    Allocation.keep(this, view);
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
