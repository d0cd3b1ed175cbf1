package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A piece of native memory, with views for copying to and from it. None may reach the program. */
public final class Block {
  public static final int VIEW_SHIFT = 30;

  /** The most that one view covers. */
  public static final int VIEW_BYTES = 1 << VIEW_SHIFT;

  private final long address;
  public final long capacity;

  // Views of up to the first GiB. Use only absolute accessors on them.
  public final ByteBuffer bytes;
  public final CharBuffer chars;
  public final ShortBuffer shorts;
  public final IntBuffer ints;
  public final LongBuffer longs;
  public final FloatBuffer floats;
  public final DoubleBuffer doubles;

  /** What the pool frees when it gives up this block. */
  long allocation;

  // How many sends read this as one of the SharedCopies, and where it is listed there.
  int readers;
  int place;

  /** Keeps open the arena of the data that this block stands in for, until it is given back. */
  public @Nullable ArenaHold hold;

  /** Whether this is no copy but the data itself, from its first item on. It has empty views. */
  public final boolean inPlace;

  /** Views memory that belongs to no pool. Use it only while that memory is known to exist. */
  public Block(long address, long capacity) {
    this(address, capacity, MemoryCalls.view(address, (int) Math.min(capacity, VIEW_BYTES)), false);
  }

  /** Stands for data that stays where it is, and takes over the hold on its arena. */
  public static Block inPlace(long address, ArenaHold hold) {
    Block block = new Block(address, 0, ByteBuffer.allocate(0), true);
    block.hold = hold;
    return block;
  }

  private Block(long address, long capacity, ByteBuffer view, boolean inPlace) {
    this.address = address;
    this.capacity = capacity;
    this.inPlace = inPlace;
    bytes = view.order(ByteOrder.nativeOrder());
    chars = bytes.asCharBuffer();
    shorts = bytes.asShortBuffer();
    ints = bytes.asIntBuffer();
    longs = bytes.asLongBuffer();
    floats = bytes.asFloatBuffer();
    doubles = bytes.asDoubleBuffer();
  }

  public long address() {
    return address;
  }

  public int asInt() {
    return bytes.getInt(0);
  }

  /** The first {@code long}, or the handle that MPI wrote into zeroed memory. */
  public long asLong() {
    return bytes.getLong(0);
  }

  public int[] asInts(int count) {
    int[] values = new int[count];
    ints.get(0, values);
    return values;
  }

  public long[] asLongs(int count) {
    long[] values = new long[count];
    longs.get(0, values);
    return values;
  }

  /** The C string at its start. */
  public String asText() {
    int length = 0;
    while (length < bytes.capacity() && bytes.get(length) != 0) {
      length++;
    }
    byte[] encoded = new byte[length];
    bytes.get(0, encoded);
    return new String(encoded, StandardCharsets.UTF_8);
  }
}
