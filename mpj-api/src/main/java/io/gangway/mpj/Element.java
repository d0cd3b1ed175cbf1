package io.gangway.mpj;

import io.gangway.Data;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a buffer is an array of. In the order of MPJ Express's numbers for them. */
public enum Element {
  NONE(void.class, 0),
  BYTE(byte.class, Byte.BYTES),
  CHAR(char.class, Character.BYTES),
  SHORT(short.class, Short.BYTES),
  BOOLEAN(boolean.class, 1),
  INT(int.class, Integer.BYTES),
  LONG(long.class, Long.BYTES),
  FLOAT(float.class, Float.BYTES),
  DOUBLE(double.class, Double.BYTES),
  PACKED(byte.class, Byte.BYTES),
  LB(void.class, 0),
  UB(void.class, 0),
  OBJECT(Object.class, 0);

  final Class<?> type;

  /** The size of one, or 0 if it has none that is fixed. */
  public final int bytes;

  Element(Class<?> type, int bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  boolean holds(Object array) {
    return this == OBJECT ? array instanceof Object[] : array.getClass().componentType() == type;
  }

  /** All of an array of these, which must be primitive. */
  Data data(Object array) {
    return switch (this) {
      case CHAR -> Data.of((char[]) array);
      case SHORT -> Data.of((short[]) array);
      case BOOLEAN -> Data.of((boolean[]) array);
      case INT -> Data.of((int[]) array);
      case LONG -> Data.of((long[]) array);
      case FLOAT -> Data.of((float[]) array);
      case DOUBLE -> Data.of((double[]) array);
      // MPJ Express programs receive anything as bytes, which are therefore untyped.
      default -> Data.of(ByteBuffer.wrap((byte[]) array).order(ByteOrder.nativeOrder()));
    };
  }
}
