package io.gangway;

import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.ForeignMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.windows.MemoryLease;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Direct access to one rank's memory in a {@link Window}, of any size, from any thread, and without
 * a call to MPI. It is no buffer, since a buffer could outlive the memory: once the window is
 * freed, every access throws. The window's synchronisation orders these accesses with other ranks'.
 */
public final class WindowMemory {
  private static final int VIEW_SHIFT = 30;
  private static final int VIEW_BYTES = 1 << VIEW_SHIFT;

  private final MemoryLease lease;
  private final long address;
  private final long bytes;
  private final int unit;
  private final ByteBuffer[] views;

  WindowMemory(MemoryLease lease, long address, long bytes, int unit) {
    this.lease = lease;
    this.address = address;
    this.bytes = bytes;
    this.unit = unit;
    views = new ByteBuffer[(int) ((bytes + VIEW_BYTES - 1) >> VIEW_SHIFT)];
    for (int i = 0; i < views.length; i++) {
      long start = (long) i << VIEW_SHIFT;
      int length = (int) Math.min(bytes - start, VIEW_BYTES);
      views[i] = MemoryCalls.view(address + start, length).order(ByteOrder.nativeOrder());
    }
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
    return (byte) get(index, Byte.BYTES);
  }

  /** Sets the {@code byte} with this index, counted in {@code byte}s. */
  public void setByteAt(long index, byte value) {
    set(index, Byte.BYTES, value);
  }

  /** The {@code short} with this index, counted in {@code short}s. */
  public short getShortAt(long index) {
    return (short) get(index, Short.BYTES);
  }

  /** Sets the {@code short} with this index, counted in {@code short}s. */
  public void setShortAt(long index, short value) {
    set(index, Short.BYTES, value);
  }

  /** The {@code char} with this index, counted in {@code char}s. */
  public char getCharAt(long index) {
    return (char) get(index, Character.BYTES);
  }

  /** Sets the {@code char} with this index, counted in {@code char}s. */
  public void setCharAt(long index, char value) {
    set(index, Character.BYTES, value);
  }

  /** The {@code int} with this index, counted in {@code int}s. */
  public int getIntAt(long index) {
    return (int) get(index, Integer.BYTES);
  }

  /** Sets the {@code int} with this index, counted in {@code int}s. */
  public void setIntAt(long index, int value) {
    set(index, Integer.BYTES, value);
  }

  /** The {@code long} with this index, counted in {@code long}s. */
  public long getLongAt(long index) {
    return get(index, Long.BYTES);
  }

  /** Sets the {@code long} with this index, counted in {@code long}s. */
  public void setLongAt(long index, long value) {
    set(index, Long.BYTES, value);
  }

  /** The {@code float} with this index, counted in {@code float}s. */
  public float getFloatAt(long index) {
    return Float.intBitsToFloat((int) get(index, Float.BYTES));
  }

  /** Sets the {@code float} with this index, counted in {@code float}s. */
  public void setFloatAt(long index, float value) {
    set(index, Float.BYTES, Float.floatToRawIntBits(value));
  }

  /** The {@code double} with this index, counted in {@code double}s. */
  public double getDoubleAt(long index) {
    return Double.longBitsToDouble(get(index, Double.BYTES));
  }

  /** Sets the {@code double} with this index, counted in {@code double}s. */
  public void setDoubleAt(long index, double value) {
    set(index, Double.BYTES, Double.doubleToRawLongBits(value));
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
    lease.enter();
    try {
      lease.check();
      if (data.bytes > 0) {
        Block block = ForeignMemory.block(address + byteOffset + lowest, highest - lowest);
        if (writes) {
          Staging.copyIn(data, block);
        } else {
          Staging.copyOut(data, block, 0, data.bytes);
        }
      }
    } finally {
      lease.leave();
    }
  }

  private long get(long index, int width) {
    if (!MemoryLease.mustCount()) {
      return load(offset(index, width), width);
    }
    lease.enter();
    try {
      return load(offset(index, width), width);
    } finally {
      lease.leave();
    }
  }

  private void set(long index, int width, long value) {
    if (!MemoryLease.mustCount()) {
      store(offset(index, width), width, value);
      return;
    }
    lease.enter();
    try {
      store(offset(index, width), width, value);
    } finally {
      lease.leave();
    }
  }

  // MemoryLease looks for the names of these two methods on the threads' stacks.

  private long load(long offset, int width) {
    lease.check();
    ByteBuffer view = views[(int) (offset >> VIEW_SHIFT)];
    int at = (int) offset & (VIEW_BYTES - 1);
    long value =
        switch (width) {
          case Byte.BYTES -> view.get(at);
          case Short.BYTES -> view.getShort(at);
          case Integer.BYTES -> view.getInt(at);
          default -> view.getLong(at);
        };
    // Keeps the compiler from putting the load off until after this frame has gone.
    VarHandle.acquireFence();
    return value;
  }

  private void store(long offset, int width, long value) {
    lease.check();
    ByteBuffer view = views[(int) (offset >> VIEW_SHIFT)];
    int at = (int) offset & (VIEW_BYTES - 1);
    switch (width) {
      case Byte.BYTES -> view.put(at, (byte) value);
      case Short.BYTES -> view.putShort(at, (short) value);
      case Integer.BYTES -> view.putInt(at, (int) value);
      default -> view.putLong(at, value);
    }
  }

  private long offset(long index, int width) {
    if (index < 0 || index >= bytes >> Integer.numberOfTrailingZeros(width)) {
      throw outside("index " + index + " of " + width + "-byte elements");
    }
    return index * width;
  }

  private MpiException outside(String what) {
    return Errors.refuse(
        "WindowMemory", ErrorClass.RMA_RANGE, what + " reaches outside the " + bytes + " bytes");
  }
}
