package mpi;

import java.nio.ByteBuffer;

/**
 * The Java primitive that a datatype is made of. Sizes and extents count these, and a {@link
 * UserFunction} gets arrays of them.
 */
enum Element {
  BOOLEAN(1),
  BYTE(1),
  CHAR(2),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  final int bytes;

  Element(int bytes) {
    this.bytes = bytes;
  }

  /** Copies the buffer's remaining elements into a new array. */
  Object read(ByteBuffer from) {
    int length = from.remaining() / bytes;
    return switch (this) {
      case BOOLEAN -> {
        boolean[] array = new boolean[length];
        for (int i = 0; i < length; i++) {
          array[i] = from.get(from.position() + i) != 0;
        }
        yield array;
      }
      case BYTE -> {
        byte[] array = new byte[length];
        from.get(from.position(), array);
        yield array;
      }
      case CHAR -> {
        char[] array = new char[length];
        from.asCharBuffer().get(array);
        yield array;
      }
      case SHORT -> {
        short[] array = new short[length];
        from.asShortBuffer().get(array);
        yield array;
      }
      case INT -> {
        int[] array = new int[length];
        from.asIntBuffer().get(array);
        yield array;
      }
      case LONG -> {
        long[] array = new long[length];
        from.asLongBuffer().get(array);
        yield array;
      }
      case FLOAT -> {
        float[] array = new float[length];
        from.asFloatBuffer().get(array);
        yield array;
      }
      case DOUBLE -> {
        double[] array = new double[length];
        from.asDoubleBuffer().get(array);
        yield array;
      }
    };
  }

  /** Copies an array from {@link #read} back. */
  void write(Object array, ByteBuffer to) {
    switch (this) {
      case BOOLEAN -> {
        boolean[] flags = (boolean[]) array;
        for (int i = 0; i < flags.length; i++) {
          to.put(to.position() + i, (byte) (flags[i] ? 1 : 0));
        }
      }
      case BYTE -> to.put(to.position(), (byte[]) array);
      case CHAR -> to.asCharBuffer().put((char[]) array);
      case SHORT -> to.asShortBuffer().put((short[]) array);
      case INT -> to.asIntBuffer().put((int[]) array);
      case LONG -> to.asLongBuffer().put((long[]) array);
      case FLOAT -> to.asFloatBuffer().put((float[]) array);
      case DOUBLE -> to.asDoubleBuffer().put((double[]) array);
    }
  }
}
