package io.gangway;

import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.Memory;

/** Which bytes one item of a datatype covers, for bounds checks and for staging. */
final class TypeMap {
  /** The bytes of data in an item. */
  final long size;

  final long lowerBound;
  final long extent;

  /** The offsets of an item's first byte of data, and of the byte after its last. */
  final long first;

  final long end;

  /** A power of two that divides every offset and length. */
  final int granularity;

  /** Whether consecutive items are one run of bytes, in order. */
  final boolean gapless;

  /** Offset and length of each run of data, in the order of the message. */
  private final long[] runs;

  /** A predefined type, whose runs ascend from 0. */
  TypeMap(long extent, int granularity, long... runs) {
    long total = 0;
    for (int i = 0; i < runs.length; i += 2) {
      total += runs[i + 1];
    }
    this.size = total;
    this.lowerBound = 0;
    this.extent = extent;
    this.first = 0;
    this.end = runs[runs.length - 2] + runs[runs.length - 1];
    this.granularity = granularity;
    this.gapless = total == extent;
    this.runs = runs;
  }

  /** The lowest offset that {@code count} items touch. */
  long lowest(long count) {
    return count == 0 ? 0 : first + Math.min(0, (count - 1) * extent);
  }

  /** The offset after the highest that {@code count} items touch. */
  long highest(long count) {
    return count == 0 ? 0 : end + Math.max(0, (count - 1) * extent);
  }

  /**
   * Copies the first {@code bytes} of data in consecutive items, and nothing in their gaps. The
   * first item is at {@code offset} in the memory and at {@code at} in the block.
   */
  void copy(boolean toBlock, Memory memory, long offset, Block block, long at, long bytes) {
    if (gapless) {
      memory.copy(toBlock, offset + first, block, at + first, bytes);
      return;
    }
    long left = bytes;
    for (long item = 0; left > 0; item += extent) {
      for (int i = 0; i < runs.length && left > 0; i += 2) {
        long start = item + runs[i];
        long length = Math.min(runs[i + 1], left);
        memory.copy(toBlock, offset + start, block, at + start, length);
        left -= length;
      }
    }
  }
}
