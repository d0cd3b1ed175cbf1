package io.gangway.internal.objects;

import io.gangway.internal.memory.ArrayBytes;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The steps of which a {@link Shape} is made. Even the shortest are methods here, because the
 * compiler would not inline a handle that points at {@code ByteBuffer}'s own virtual methods. An
 * array is its length and then its elements.
 */
final class Pieces {
  private Pieces() {}

  /** The step of this name, with its first arguments fixed. No two steps share a name. */
  static MethodHandle named(String name, Object... first) throws ReflectiveOperationException {
    for (Method step : Pieces.class.getDeclaredMethods()) {
      if (step.getName().equals(name)) {
        return MethodHandles.insertArguments(MethodHandles.lookup().unreflect(step), 0, first);
      }
    }
    throw new LinkageError(name);
  }

  static Object present(String name, @Nullable Object value) {
    if (value == null) {
      throw new Shape.Unfit(name + " is null, and only the object calls carry a null");
    }
    return value;
  }

  static long sum(long first, long second) {
    return first + second;
  }

  static long sizeOfString(String text) {
    return Integer.BYTES + (long) Character.BYTES * text.length();
  }

  static long sizeOfPrimitives(int width, Object array) {
    return Integer.BYTES + (long) width * Array.getLength(array);
  }

  static long sizeOfAll(Shape each, String name, Object[] values) throws Throwable {
    if (each.fixed()) {
      return Integer.BYTES + each.leastBytes() * values.length;
    }
    long bytes = Integer.BYTES;
    for (Object value : values) {
      bytes += (long) each.sizer().invokeExact(present(name, value));
    }
    return bytes;
  }

  static void booleanTo(ByteBuffer out, boolean value) {
    out.put((byte) (value ? 1 : 0));
  }

  static void byteTo(ByteBuffer out, byte value) {
    out.put(value);
  }

  static void charTo(ByteBuffer out, char value) {
    out.putChar(value);
  }

  static void shortTo(ByteBuffer out, short value) {
    out.putShort(value);
  }

  static void intTo(ByteBuffer out, int value) {
    out.putInt(value);
  }

  static void longTo(ByteBuffer out, long value) {
    out.putLong(value);
  }

  static void floatTo(ByteBuffer out, float value) {
    out.putFloat(value);
  }

  static void doubleTo(ByteBuffer out, double value) {
    out.putDouble(value);
  }

  @SuppressWarnings("EnumOrdinal") // The receiver checks that it has the same constants.
  static void constantTo(ByteBuffer out, Enum<?> value) {
    out.putInt(value.ordinal());
  }

  /** Unlike UTF-8, plain chars need no pass to find their size, and any string survives. */
  static void stringTo(ByteBuffer out, String text) {
    out.putInt(text.length());
    for (int i = 0; i < text.length(); i++) {
      out.putChar(text.charAt(i));
    }
  }

  static void primitivesTo(int width, ByteBuffer out, Object array) {
    int length = Array.getLength(array);
    out.putInt(length);
    ArrayBytes.put(out, array);
    out.position(out.position() + length * width);
  }

  static void allTo(Shape each, String name, ByteBuffer out, Object[] values) throws Throwable {
    out.putInt(values.length);
    for (Object value : values) {
      each.writer().invokeExact(out, present(name, value));
    }
  }

  static boolean booleanFrom(ByteBuffer in) {
    return in.get() != 0;
  }

  static byte byteFrom(ByteBuffer in) {
    return in.get();
  }

  static char charFrom(ByteBuffer in) {
    return in.getChar();
  }

  static short shortFrom(ByteBuffer in) {
    return in.getShort();
  }

  static int intFrom(ByteBuffer in) {
    return in.getInt();
  }

  static long longFrom(ByteBuffer in) {
    return in.getLong();
  }

  static float floatFrom(ByteBuffer in) {
    return in.getFloat();
  }

  static double doubleFrom(ByteBuffer in) {
    return in.getDouble();
  }

  static Object constantFrom(Object[] constants, ByteBuffer in) {
    return constants[in.getInt()];
  }

  static String stringFrom(ByteBuffer in) {
    return new String((char[]) primitivesFrom(char.class, Character.BYTES, in));
  }

  static Object primitivesFrom(Class<?> element, int width, ByteBuffer in) {
    int length = lengthFrom(in, width);
    Object array = Array.newInstance(element, length);
    ArrayBytes.get(in, array);
    in.position(in.position() + length * width);
    return array;
  }

  static Object[] allFrom(Shape each, Class<?> element, ByteBuffer in) throws Throwable {
    Object[] values = (Object[]) Array.newInstance(element, lengthFrom(in, each.leastBytes()));
    for (int i = 0; i < values.length; i++) {
      values[i] = (Object) each.reader().invokeExact(in);
    }
    return values;
  }

  /** A length that the remaining bytes can fill, so that a damaged one cannot exhaust the heap. */
  static int lengthFrom(ByteBuffer in, long leastBytesEach) {
    int length = in.getInt();
    if (length < 0 || length * leastBytesEach > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return length;
  }
}
