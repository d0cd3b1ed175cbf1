package mpi;

import io.gangway.internal.memory.ArrayBytes;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/**
 * The Java primitive that a datatype is made of. Sizes and extents count these, and a {@link
 * UserFunction} gets arrays of them.
 */
enum Element {
  BOOLEAN(boolean.class, 1),
  BYTE(byte.class, 1),
  CHAR(char.class, 2),
  SHORT(short.class, 2),
  INT(int.class, 4),
  LONG(long.class, 8),
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8);

  final int bytes;
  private final Class<?> type;

  Element(Class<?> type, int bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  /** Copies the buffer's remaining elements into a new array. */
  Object read(ByteBuffer from) {
    Object array = Array.newInstance(type, from.remaining() / bytes);
    ArrayBytes.get(from, array);
    return array;
  }
}
