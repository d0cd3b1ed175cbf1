package io.gangway.internal.memory;

import io.gangway.ErrorClass;
import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.report.Errors;
import java.util.Arrays;

/**
 * Reuses native memory, since fresh pages cost more to fault in than to copy. Sizes are powers of
 * two. Hold the gate.
 */
public final class BlockPool {
  private static final long SMALLEST_BYTES = 64;
  private static final long KEPT_BYTES = 256L << 20;

  /** Free blocks by size class, as stacks. */
  private static final Block[][] FREE = new Block[Long.SIZE][4];

  private static final int[] DEPTHS = new int[Long.SIZE];
  private static long keptBytes;

  private static boolean tinyIsTaken;

  private BlockPool() {}

  /** The block that serves one short message after another, for the price of a flag. */
  private static final class Tiny {
    static final Block BLOCK = fresh(SMALLEST_BYTES);
  }

  /** A block of at least this size, with any contents. */
  public static Block take(long bytes) {
    if (bytes > SMALLEST_BYTES || tinyIsTaken) {
      return pop(bytes);
    }
    Block block = Tiny.BLOCK;
    tinyIsTaken = true;
    return block;
  }

  private static Block pop(long bytes) {
    int sizeClass = sizeClass(bytes);
    if (DEPTHS[sizeClass] == 0) {
      return fresh(bytes > KEPT_BYTES ? bytes : 1L << sizeClass);
    }
    Block block = FREE[sizeClass][--DEPTHS[sizeClass]];
    keptBytes -= block.capacity;
    return block;
  }

  /** Takes back a block that neither Java nor MPI will touch again. */
  public static void give(Block block) {
    if (ArenaHold.POSSIBLE && block.hold != null) {
      ArenaHold.release(block.hold);
      block.hold = null;
    }
    if (ArenaHold.POSSIBLE && block.inPlace) {
      return;
    }
    if (tinyIsTaken && Tiny.BLOCK.equals(block)) {
      tinyIsTaken = false;
    } else if (block.readers == 0 || !SharedCopies.leave(block)) {
      push(block);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Skipping an unchanged reference skips G1's barrier.
  private static void push(Block block) {
    int sizeClass = sizeClass(block.capacity);
    int depth = DEPTHS[sizeClass];
    if ((keptBytes + block.capacity > KEPT_BYTES && !makeRoom(block.capacity))
        || (depth == FREE[sizeClass].length && !deepen(sizeClass))) {
      MemoryCalls.free(block.allocation);
      return;
    }
    if (FREE[sizeClass][depth] != block) {
      FREE[sizeClass][depth] = block;
    }
    DEPTHS[sizeClass]++;
    keptBytes += block.capacity;
  }

  /** Returns false if the heap is full. The block's operation has ended, and must not throw. */
  private static boolean deepen(int sizeClass) {
    try {
      FREE[sizeClass] = Arrays.copyOf(FREE[sizeClass], 2 * DEPTHS[sizeClass]);
      return true;
    } catch (OutOfMemoryError e) {
      return false;
    }
  }

  /** Frees blocks of other sizes, the largest first, since the program has moved on from them. */
  private static boolean makeRoom(long bytes) {
    for (int other = Long.SIZE - 1; other >= 0 && bytes <= KEPT_BYTES; other--) {
      while (other != sizeClass(bytes) && DEPTHS[other] > 0 && keptBytes + bytes > KEPT_BYTES) {
        Block old = FREE[other][--DEPTHS[other]];
        keptBytes -= old.capacity;
        MemoryCalls.free(old.allocation);
      }
    }
    return keptBytes + bytes <= KEPT_BYTES;
  }

  private static Block fresh(long capacity) {
    long allocation = allocate(capacity);
    Block block = new Block(Placement.start(allocation, capacity), capacity);
    block.allocation = allocation;
    return block;
  }

  /** The address of new, zeroed memory, with room for the {@link Placement} of this many bytes. */
  static long allocate(long bytes) {
    long address = MemoryCalls.allocate(Math.max(Placement.padded(bytes), 1));
    if (address == 0) {
      throw Errors.refuse(
          "allocate", ErrorClass.NO_MEMORY, "cannot get " + bytes + " bytes of native memory");
    }
    return address;
  }

  private static int sizeClass(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, SMALLEST_BYTES) - 1);
  }
}
