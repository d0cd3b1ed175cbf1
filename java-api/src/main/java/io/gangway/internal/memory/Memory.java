package io.gangway.internal.memory;

import org.jspecify.annotations.Nullable;

/** Where a message's elements live. Offsets and lengths are in bytes, and whole elements. */
public abstract sealed class Memory permits ArrayMemory, BufferMemory, NativeMemory, VirtualMemory {
  /** An element has {@code 1 << shift} bytes. */
  final int shift;

  private final Object owner;

  Memory(Object owner, int elementBytes) {
    this.owner = owner;
    shift = Integer.numberOfTrailingZeros(elementBytes);
  }

  /** The smallest unit that can be copied. */
  public final int granularity() {
    return 1 << shift;
  }

  /** The array or buffer behind this memory. */
  public final Object owner() {
    return owner;
  }

  /** What keeps this memory's arena open, if it has one that can be closed. */
  public @Nullable ArenaHold arena() {
    return null;
  }

  /** Keeps the arena open, if there is one, until {@link ArenaHold#release}. Throws if it ended. */
  public final @Nullable ArenaHold hold() {
    ArenaHold arena = ArenaHold.POSSIBLE ? arena() : null;
    if (arena != null) {
      arena.take();
    }
    return arena;
  }

  /** Throws if {@link #hold} would, for a call that must refuse before it has taken anything. */
  public final void requireOpen() {
    ArenaHold.release(hold());
  }

  /** Copies between this memory and a block, in the direction that {@code toBlock} gives. */
  public final void copy(boolean toBlock, long offset, Block block, long at, long bytes) {
    if (at + bytes <= Block.VIEW_BYTES) {
      copyInView(toBlock, offset, block, (int) at, (int) bytes);
    } else {
      copyInPieces(toBlock, offset, block.address() + at, bytes);
    }
  }

  private void copyInPieces(boolean toBlock, long offset, long address, long bytes) {
    for (long done = 0; done < bytes; done += Block.VIEW_BYTES) {
      int piece = (int) Math.min(bytes - done, Block.VIEW_BYTES);
      copyInView(toBlock, offset + done, new Block(address + done, piece), 0, piece);
    }
  }

  abstract void copyInView(boolean toBlock, long offset, Block block, int at, int bytes);
}
