package io.gangway.internal.memory;

import java.nio.ByteBuffer;

/** A primitive array, which the collector may move. */
public final class ArrayMemory extends Memory {
  /** Up to this size, a bulk copy's checks cost more than copying element by element. */
  private static final int FEW_BYTES = 32;

  public ArrayMemory(Object array, int elementBytes) {
    super(array, elementBytes);
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    int first = (int) (offset >> shift);
    if (bytes <= FEW_BYTES && owner() instanceof double[] values) {
      copyFew(toBlock, values, first, block.bytes, at, bytes);
    } else if (toBlock) {
      read(owner(), first, block, at >> shift, bytes >> shift);
    } else {
      write(owner(), first, block, at >> shift, bytes >> shift);
    }
  }

  /**
   * Copies one number to the start of the block, or returns false if the bytes are anything else.
   * Counts, flags and sums travel alone, and even a loop's set-up shows in their latency.
   */
  public boolean readOne(long offset, Block block, long bytes) {
    if (bytes == Double.BYTES && owner() instanceof double[] values) {
      block.doubles.put(0, values[(int) (offset >> 3)]);
    } else if (bytes == Integer.BYTES && owner() instanceof int[] values) {
      block.ints.put(0, values[(int) (offset >> 2)]);
    } else if (bytes == Long.BYTES && owner() instanceof long[] values) {
      block.longs.put(0, values[(int) (offset >> 3)]);
    } else {
      return false;
    }
    return true;
  }

  /** The reverse of {@link #readOne}. */
  public boolean writeOne(long offset, Block block, long bytes) {
    if (bytes == Double.BYTES && owner() instanceof double[] values) {
      values[(int) (offset >> 3)] = block.doubles.get(0);
    } else if (bytes == Integer.BYTES && owner() instanceof int[] values) {
      values[(int) (offset >> 2)] = block.ints.get(0);
    } else if (bytes == Long.BYTES && owner() instanceof long[] values) {
      values[(int) (offset >> 3)] = block.longs.get(0);
    } else {
      return false;
    }
    return true;
  }

  private static void copyFew(
      boolean toBlock, double[] values, int first, ByteBuffer view, int at, int bytes) {
    for (int i = 0; i < bytes; i += Double.BYTES) {
      if (toBlock) {
        view.putDouble(at + i, values[first + (i >> 3)]);
      } else {
        values[first + (i >> 3)] = view.getDouble(at + i);
      }
    }
  }

  private static void read(Object array, int from, Block block, int at, int count) {
    if (array instanceof double[] values) {
      block.doubles.put(at, values, from, count);
    } else if (array instanceof int[] values) {
      block.ints.put(at, values, from, count);
    } else if (array instanceof byte[] values) {
      block.bytes.put(at, values, from, count);
    } else if (array instanceof long[] values) {
      block.longs.put(at, values, from, count);
    } else if (array instanceof float[] values) {
      block.floats.put(at, values, from, count);
    } else if (array instanceof short[] values) {
      block.shorts.put(at, values, from, count);
    } else if (array instanceof char[] values) {
      block.chars.put(at, values, from, count);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        block.bytes.put(at + i, (byte) (values[from + i] ? 1 : 0));
      }
    }
  }

  private static void write(Object array, int to, Block block, int at, int count) {
    if (array instanceof double[] values) {
      block.doubles.get(at, values, to, count);
    } else if (array instanceof int[] values) {
      block.ints.get(at, values, to, count);
    } else if (array instanceof byte[] values) {
      block.bytes.get(at, values, to, count);
    } else if (array instanceof long[] values) {
      block.longs.get(at, values, to, count);
    } else if (array instanceof float[] values) {
      block.floats.get(at, values, to, count);
    } else if (array instanceof short[] values) {
      block.shorts.get(at, values, to, count);
    } else if (array instanceof char[] values) {
      block.chars.get(at, values, to, count);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        values[to + i] = block.bytes.get(at + i) != 0;
      }
    }
  }
}
