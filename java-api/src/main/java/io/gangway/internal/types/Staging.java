package io.gangway.internal.types;

import io.gangway.internal.core.Caller;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.memory.SharedCopies;
import org.jspecify.annotations.Nullable;

/**
 * Gives MPI an address for any {@link Span}. What MPI cannot use directly passes through a pooled
 * block, in which the items follow each other at their type's extent. Hold the gate.
 *
 * <p>Memory whose arena can be closed always gets a block, which keeps the arena open for as long
 * as MPI has the address. If no copy is needed, that block is {@linkplain Block#inPlace in place}.
 */
public final class Staging {
  private Staging() {}

  /** Whether MPI can use the data as an address, a count and the data's own type. */
  public static boolean isDirect(Span data) {
    return data.address != 0 || resolve(data);
  }

  private static boolean resolve(Span data) {
    if (data.stride == 0 && data.memory instanceof NativeMemory memory) {
      if (ArenaHold.POSSIBLE && memory.arena() != null) {
        // The short paths, which hold no arena, take only data that knows its address.
        return true;
      }
      data.address = memory.address() + data.offset;
      if (data.plain && data.count > 0 && data.count == data.wireCount) {
        data.plainType = data.type.handle;
      }
      return true;
    }
    return false;
  }

  /** Whether a blocking call of this thread should pin the data instead of staging it. */
  public static boolean shouldPin(Span data, Caller caller) {
    return data.bytes >= Pinning.MIN_BYTES
        && data.stride == 0
        && data.memory instanceof ArrayMemory
        && Pinning.allows(caller)
        // A pinned call polls only its own request, and nobody else may be polling.
        && !OpenRequests.othersNeedPolls();
  }

  /** A block for the data, filled from it if MPI is to read it. Null if none is needed. */
  public static @Nullable Block stageIfNeeded(Span data, boolean fill) {
    return isDirect(data) ? inPlace(data) : stage(data, fill);
  }

  private static @Nullable Block inPlace(Span data) {
    ArenaHold hold = data.hold();
    return hold == null ? null : Block.inPlace(address(data, null), hold);
  }

  /** A block for the data, filled from it if MPI is to read it. */
  public static Block stage(Span data, boolean fill) {
    TypeMap map = data.type.map;
    long bytes = data.plain ? data.bytes : map.highest(data.count) - map.lowest(data.count);
    Block block =
        ArenaHold.POSSIBLE && data.memory.arena() != null
            ? takeHolding(data, bytes)
            : BlockPool.take(bytes);
    if (fill) {
      copyIn(data, block);
    }
    return block;
  }

  /** The same with fewer questions, for data that is {@linkplain Span#copiedWhole copied whole}. */
  public static Block stageWhole(Span data, boolean fill) {
    Block block = BlockPool.take(data.bytes);
    if (fill) {
      copyIn(data, block);
    }
    return block;
  }

  private static Block takeHolding(Span data, long bytes) {
    Block block = BlockPool.take(bytes);
    try {
      block.hold = data.hold();
    } catch (RuntimeException e) {
      BlockPool.give(block);
      throw e;
    }
    return block;
  }

  /** The address of the first item, in the block if there is one. */
  public static long address(Span data, @Nullable Block block) {
    if (block != null) {
      return block.address() - (data.plain || block.inPlace ? 0 : data.type.map.lowest(data.count));
    }
    // Some callers lack the gate, and a second read could give an older value than the first.
    long known = data.address;
    return known != 0 ? known : ((NativeMemory) data.memory).address() + data.offset;
  }

  public static void copyIn(Span data, Block block) {
    if (!(data.plain
        && data.memory instanceof ArrayMemory array
        && array.readOne(data.offset, block, data.bytes))) {
      copy(true, data, block, 0, data.bytes);
    }
  }

  /** Copies back the first {@code bytes} of a message that starts at item {@code start}. */
  public static void copyOut(Span data, Block block, long start, long bytes) {
    long length = Math.min(bytes, data.bytes);
    if (length > 0
        && !(data.plain
            && start == 0
            && data.memory instanceof ArrayMemory array
            && array.writeOne(data.offset, block, length))) {
      copy(false, data, block, start, length);
    }
  }

  /** Copies back what a message of this size covers, if any, and gives up the block, if any. */
  public static void finish(Span data, @Nullable Block block, long receivedBytes) {
    if (block != null) {
      copyOut(data, block, 0, receivedBytes);
      BlockPool.give(block);
    }
  }

  /**
   * Whether the two may share bytes, which MPI forbids within one call. Calls ask this before they
   * stage either, so it also throws if the arena of one is closed.
   */
  @SuppressWarnings("ReferenceEquality") // The question is whether it is the same array.
  public static boolean mayOverlap(Span a, Span b) {
    a.memory.requireOpen();
    b.memory.requireOpen();
    if (a.memory instanceof NativeMemory && b.memory instanceof NativeMemory) {
      long first = address(a, null);
      long second = address(b, null);
      return first == second
          || (!interleave(a, b, second - first)
              && first + a.type.map.lowest(spanned(a)) < second + b.type.map.highest(spanned(b))
              && second + b.type.map.lowest(spanned(b)) < first + a.type.map.highest(spanned(a)));
    }
    return a.memory.owner() == b.memory.owner();
  }

  /** Whether each one's blocks lie in the other's gaps, as two columns of a grid do. */
  private static boolean interleave(Span a, Span b, long distance) {
    long extent = a.type.map.extent;
    long period = a.stride * extent;
    if (period <= 0 || a.stride != b.stride || !a.type.equals(b.type) || !a.type.isPredefined()) {
      return false;
    }
    long shift = Math.floorMod(distance, period);
    return shift >= a.blockLength * extent && shift + b.blockLength * extent <= period;
  }

  /** The items from the data's first to its last, with the gaps between its blocks. */
  private static long spanned(Span data) {
    return data.stride == 0
        ? data.count
        : (data.count / data.blockLength - 1) * data.stride + data.blockLength;
  }

  /** Copies {@code bytes} of the message, from item {@code start}, to or from the block. */
  public static void copy(boolean toBlock, Span data, Block block, long start, long bytes) {
    if (ArenaHold.POSSIBLE && block.inPlace) {
      return;
    }
    if (data.plain && start == 0) {
      data.memory.copy(toBlock, data.offset, block, 0, bytes);
      return;
    }
    TypeMap map = data.type.map;
    long at = start * map.extent - map.lowest(data.count);
    if (data.stride == 0) {
      map.copy(toBlock, data.memory, data.offset + start * map.extent, block, at, bytes);
    } else {
      copyBlocks(toBlock, data, block, at, start, bytes);
    }
  }

  private static void copyBlocks(
      boolean toBlock, Span data, Block block, long firstAt, long start, long bytes) {
    TypeMap map = data.type.map;
    long at = firstAt;
    long skipped = start % data.blockLength;
    long blockStart = start / data.blockLength * data.stride;
    for (long left = bytes; left > 0; blockStart += data.stride) {
      long items = data.blockLength - skipped;
      long piece = Math.min(left, items * map.size);
      long offset = data.offset + (blockStart + skipped) * map.extent;
      map.copy(toBlock, data.memory, offset, block, at, piece);
      at += items * map.extent;
      left -= piece;
      skipped = 0;
    }
  }

  /** The block through which a point-to-point message must pass, or null. */
  public static @Nullable Block stageMessage(Span data, boolean fill) {
    return isDirect(data) || WireType.describesStrides(data) ? inPlace(data) : stage(data, fill);
  }

  /** Like {@link #stageMessage}, for a send that may stay open beside others of the same data. */
  public static @Nullable Block stageOpenSend(Span data) {
    Block block = stageMessage(data, true);
    return block == null || !data.plain || block.hold != null
        ? block
        : SharedCopies.share(block, data.bytes, data.memory, data.offset);
  }
}
