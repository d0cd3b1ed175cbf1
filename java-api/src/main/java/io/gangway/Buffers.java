package io.gangway;

import io.gangway.internal.memory.Placement;
import io.gangway.internal.report.Errors;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Makes the buffers that MPI uses without a copy: direct, zeroed, and in native byte order. */
public final class Buffers {
  private Buffers() {}

  /** A buffer of {@code count} bytes. */
  public static ByteBuffer bytes(int count) {
    return allocate(count, Byte.BYTES);
  }

  /** A buffer of {@code count} {@code char}s. */
  public static CharBuffer chars(int count) {
    return allocate(count, Character.BYTES).asCharBuffer();
  }

  /** A buffer of {@code count} {@code short}s. */
  public static ShortBuffer shorts(int count) {
    return allocate(count, Short.BYTES).asShortBuffer();
  }

  /** A buffer of {@code count} {@code int}s. */
  public static IntBuffer ints(int count) {
    return allocate(count, Integer.BYTES).asIntBuffer();
  }

  /** A buffer of {@code count} {@code long}s. */
  public static LongBuffer longs(int count) {
    return allocate(count, Long.BYTES).asLongBuffer();
  }

  /** A buffer of {@code count} {@code float}s. */
  public static FloatBuffer floats(int count) {
    return allocate(count, Float.BYTES).asFloatBuffer();
  }

  /** A buffer of {@code count} {@code double}s. */
  public static DoubleBuffer doubles(int count) {
    return allocate(count, Double.BYTES).asDoubleBuffer();
  }

  private static ByteBuffer allocate(int count, int elementBytes) {
    long bytes = (long) count * elementBytes;
    if (count < 0 || bytes > Integer.MAX_VALUE) {
      String reason = count < 0 ? "is negative" : "passes 2 GiB: use Data.allocate";
      throw Errors.refuse("Buffers", ErrorClass.COUNT, "a count of " + count + " " + reason);
    }
    return Placement.buffer(Placement.allocate((int) bytes), (int) bytes);
  }
}
