package io.gangway.internal.memory;

import java.nio.ByteBuffer;

/** Copies a whole primitive array to or from a buffer's position, which stays where it is. */
public final class ArrayBytes {
  private ArrayBytes() {}

  public static void put(ByteBuffer out, Object array) {
    if (array instanceof double[] values) {
      out.asDoubleBuffer().put(values);
    } else if (array instanceof float[] values) {
      out.asFloatBuffer().put(values);
    } else if (array instanceof long[] values) {
      out.asLongBuffer().put(values);
    } else if (array instanceof int[] values) {
      out.asIntBuffer().put(values);
    } else if (array instanceof short[] values) {
      out.asShortBuffer().put(values);
    } else if (array instanceof char[] values) {
      out.asCharBuffer().put(values);
    } else if (array instanceof byte[] values) {
      out.put(out.position(), values);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < values.length; i++) {
        out.put(out.position() + i, (byte) (values[i] ? 1 : 0));
      }
    }
  }

  public static void get(ByteBuffer in, Object array) {
    if (array instanceof double[] values) {
      in.asDoubleBuffer().get(values);
    } else if (array instanceof float[] values) {
      in.asFloatBuffer().get(values);
    } else if (array instanceof long[] values) {
      in.asLongBuffer().get(values);
    } else if (array instanceof int[] values) {
      in.asIntBuffer().get(values);
    } else if (array instanceof short[] values) {
      in.asShortBuffer().get(values);
    } else if (array instanceof char[] values) {
      in.asCharBuffer().get(values);
    } else if (array instanceof byte[] values) {
      in.get(in.position(), values);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < values.length; i++) {
        values[i] = in.get(in.position() + i) != 0;
      }
    }
  }
}
