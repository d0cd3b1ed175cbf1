package io.gangway;

import io.gangway.internal.memory.Block;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.windows.MemoryLease;
import io.gangway.internal.windows.MemoryLease.ElementAccess;
import io.gangway.internal.windows.WindowHandle;

/**
 * Direct access to one rank's memory in a {@link Window}, of any size, from any thread, and without
 * a call to MPI. It is no buffer, since a buffer could outlive the memory: once the window is
 * freed, every access throws. The window's synchronisation orders these accesses with other ranks'.
 */
public final class WindowMemory {
  /** Borrowed from the window, which ends it. */
  private final MemoryLease lease;

  private final long address;
  private final long bytes;
  private final int unit;

  /** The memory in pieces that a buffer can view. */
  private final Block[] blocks;

  private final Block first;

  WindowMemory(WindowHandle.Loan loan) {
    lease = loan.lease();
    address = loan.address();
    bytes = loan.bytes();
    unit = loan.unit();
    blocks = new Block[(int) (bytes / Block.VIEW_BYTES) + 1];
    for (int i = 0; i < blocks.length; i++) {
      long start = (long) i * Block.VIEW_BYTES;
      blocks[i] = new Block(address + start, Math.min(bytes - start, Block.VIEW_BYTES));
    }
    first = blocks[0];
  }

  /** The size in bytes ({@code MPI_WIN_SIZE}). */
  public long byteSize() {
    return bytes;
  }

  /** The bytes that one step of a displacement covers ({@code MPI_WIN_DISP_UNIT}). */
  public int displacementUnit() {
    return unit;
  }

  /** Where the memory starts in this process, for native code ({@code MPI_WIN_BASE}). */
  public long address() {
    lease.check();
    return address;
  }

  /** The {@code byte} with this index, counted in {@code byte}s. */
  public byte getByteAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Byte.BYTES).bytes.get(within(index, Byte.BYTES));
    }
  }

  /** Sets the {@code byte} with this index, counted in {@code byte}s. */
  public void setByteAt(long index, byte value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Byte.BYTES).bytes.put(within(index, Byte.BYTES), value);
    }
  }

  /** The {@code short} with this index, counted in {@code short}s. */
  public short getShortAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Short.BYTES).shorts.get(within(index, Short.BYTES));
    }
  }

  /** Sets the {@code short} with this index, counted in {@code short}s. */
  public void setShortAt(long index, short value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Short.BYTES).shorts.put(within(index, Short.BYTES), value);
    }
  }

  /** The {@code char} with this index, counted in {@code char}s. */
  public char getCharAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Character.BYTES).chars.get(within(index, Character.BYTES));
    }
  }

  /** Sets the {@code char} with this index, counted in {@code char}s. */
  public void setCharAt(long index, char value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Character.BYTES).chars.put(within(index, Character.BYTES), value);
    }
  }

  /** The {@code int} with this index, counted in {@code int}s. */
  public int getIntAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Integer.BYTES).ints.get(within(index, Integer.BYTES));
    }
  }

  /** Sets the {@code int} with this index, counted in {@code int}s. */
  public void setIntAt(long index, int value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Integer.BYTES).ints.put(within(index, Integer.BYTES), value);
    }
  }

  /** The {@code long} with this index, counted in {@code long}s. */
  public long getLongAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Long.BYTES).longs.get(within(index, Long.BYTES));
    }
  }

  /** Sets the {@code long} with this index, counted in {@code long}s. */
  public void setLongAt(long index, long value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Long.BYTES).longs.put(within(index, Long.BYTES), value);
    }
  }

  /** The {@code float} with this index, counted in {@code float}s. */
  public float getFloatAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Float.BYTES).floats.get(within(index, Float.BYTES));
    }
  }

  /** Sets the {@code float} with this index, counted in {@code float}s. */
  public void setFloatAt(long index, float value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Float.BYTES).floats.put(within(index, Float.BYTES), value);
    }
  }

  /** The {@code double} with this index, counted in {@code double}s. */
  public double getDoubleAt(long index) {
    try (ElementAccess unused = lease.forElement()) {
      return block(index, Double.BYTES).doubles.get(within(index, Double.BYTES));
    }
  }

  /** Sets the {@code double} with this index, counted in {@code double}s. */
  public void setDoubleAt(long index, double value) {
    try (ElementAccess unused = lease.forElement()) {
      block(index, Double.BYTES).doubles.put(within(index, Double.BYTES), value);
    }
  }

  /** Fills the data from consecutive items that start this many bytes into the memory. */
  public void read(long byteOffset, Data into) {
    into.span.requireWritable("WindowMemory.read");
    copy(false, byteOffset, into.span);
  }

  /** Copies the data to consecutive items that start this many bytes into the memory. */
  public void write(long byteOffset, Data from) {
    copy(true, byteOffset, from.span);
  }

  private void copy(boolean writes, long byteOffset, Span data) {
    long lowest = data.type.map.lowest(data.count);
    long highest = data.type.map.highest(data.count);
    if (byteOffset < Math.max(0, -lowest) || byteOffset > bytes - highest) {
      throw outside(data + " at byte " + byteOffset);
    }
    try (MemoryLease.Copy unused = lease.forCopy()) {
      if (data.bytes > 0) {
        Block block = new Block(address + byteOffset + lowest, highest - lowest);
        if (writes) {
          Staging.copyIn(data, block);
        } else {
          Staging.copyOut(data, block, 0, data.bytes);
        }
      }
    }
  }

  /** With one block this compares only {@code int}s, which the compiler moves out of a loop. */
  private Block block(long index, int width) {
    int shift = Integer.numberOfTrailingZeros(width);
    int narrow = (int) index;
    if (blocks.length == 1) {
      if (narrow == index && narrow >= 0 && narrow < (int) bytes >> shift) {
        return first;
      }
    } else if (index >= 0 && index < bytes >> shift) {
      return blocks[(int) ((index << shift) >>> Block.VIEW_SHIFT)];
    }
    throw outside("index %d of %d-byte elements".formatted(index, width));
  }

  private int within(long index, int width) {
    return blocks.length == 1 ? (int) index : (int) index & (Block.VIEW_BYTES / width - 1);
  }

  private MpiException outside(String what) {
    return new MpiException(
        "WindowMemory", ErrorClass.RMA_RANGE, what + " reaches outside the " + bytes + " bytes");
  }
}
