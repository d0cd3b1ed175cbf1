package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The primitive array types. The headers that size a collective depend on their order. */
public enum ArrayKind {
  BYTE(byte[].class, TypeHandle.INT8),
  BOOLEAN(boolean[].class, TypeHandle.BOOLEAN),
  CHAR(char[].class, TypeHandle.CHAR),
  SHORT(short[].class, TypeHandle.SHORT),
  INT(int[].class, TypeHandle.INT),
  LONG(long[].class, TypeHandle.LONG),
  FLOAT(float[].class, TypeHandle.FLOAT),
  DOUBLE(double[].class, TypeHandle.DOUBLE);

  /** JVMs refuse the last few lengths that an {@code int} can state. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private static final List<ArrayKind> ALL = List.of(values());

  public final int elementBytes;
  private final Class<?> type;

  @SuppressWarnings("ImmutableEnumChecker") // It is a constant.
  final TypeHandle element;

  ArrayKind(Class<?> type, TypeHandle element) {
    this.type = type;
    this.element = element;
    this.elementBytes = (int) element.size();
  }

  public static ArrayKind ofType(String operation, Class<?> type) {
    for (ArrayKind kind : ALL) {
      if (kind.type == type) {
        return kind;
      }
    }
    String reason = type.getTypeName() + " is not a primitive array type, such as double[]";
    throw Errors.refuse(operation, ErrorClass.TYPE, reason);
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
    return Span.ofArray(array, Array.getLength(array), element);
  }

  @Override
  public String toString() {
    return type.getTypeName();
  }
}
