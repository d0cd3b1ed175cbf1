package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The primitive array types. Their order is part of the format of the headers that size a
 * collective.
 */
public enum ArrayKind {
  BYTE(byte[].class, Byte.BYTES),
  BOOLEAN(boolean[].class, 1),
  CHAR(char[].class, Character.BYTES),
  SHORT(short[].class, Short.BYTES),
  INT(int[].class, Integer.BYTES),
  LONG(long[].class, Long.BYTES),
  FLOAT(float[].class, Float.BYTES),
  DOUBLE(double[].class, Double.BYTES);

  /** JVMs refuse the last few lengths that an {@code int} can state. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private static final List<ArrayKind> ALL = List.of(values());

  public final int elementBytes;
  private final Class<?> type;

  ArrayKind(Class<?> type, int elementBytes) {
    this.type = type;
    this.elementBytes = elementBytes;
  }

  public static ArrayKind ofType(String operation, Class<?> type) {
    for (ArrayKind kind : ALL) {
      if (kind.type == type) {
        return kind;
      }
    }
    throw Errors.refuse(
        operation,
        ErrorClass.TYPE,
        type.getTypeName() + " is not a primitive array type, such as double[]");
  }

  public static ArrayKind ofArray(String operation, @Nullable Object array) {
    if (array == null) {
      throw Errors.refuse(
          operation, ErrorClass.BUFFER, "the array is null; pass an empty one to send nothing");
    }
    return ofType(operation, array.getClass());
  }

  /** The length of the array that holds exactly this many bytes. Throws if there is none. */
  public int length(String operation, long bytes) {
    if (bytes % elementBytes != 0) {
      throw Errors.refuse(
          operation, ErrorClass.TYPE, bytes + " bytes are not a whole " + this + " array");
    }
    if (bytes / elementBytes > MAX_LENGTH) {
      throw Errors.refuse(
          operation,
          ErrorClass.COUNT,
          bytes + " bytes do not fit a " + this + " array: receive them into Data.allocate(...)");
    }
    return (int) (bytes / elementBytes);
  }

  public Object allocate(String operation, long bytes) {
    return Array.newInstance(type.getComponentType(), length(operation, bytes));
  }

  public Span span(Object array) {
    TypeHandle element =
        switch (this) {
          case BYTE -> TypeHandle.INT8;
          case BOOLEAN -> TypeHandle.BOOLEAN;
          case CHAR -> TypeHandle.CHAR;
          case SHORT -> TypeHandle.SHORT;
          case INT -> TypeHandle.INT;
          case LONG -> TypeHandle.LONG;
          case FLOAT -> TypeHandle.FLOAT;
          case DOUBLE -> TypeHandle.DOUBLE;
        };
    return Span.ofArray(array, Array.getLength(array), element);
  }

  @Override
  public String toString() {
    return type.getTypeName();
  }
}
