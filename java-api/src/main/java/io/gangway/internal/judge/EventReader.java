package io.gangway.internal.judge;

import io.gangway.internal.report.Amount;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** Takes events off the {@link Wire}. */
final class EventReader {
  private static final Event.Role[] ROLES = Event.Role.values();

  private final InputStream in;
  private final Object[] shared = new Object[Wire.MOST_SHARED];
  private final byte[] buffer = new byte[Wire.BUFFER_BYTES];
  private int position;
  private int length;

  EventReader(InputStream in) {
    this.in = in;
  }

  Event read() throws IOException {
    int kind = (int) take();
    if (kind == Wire.POSTED) {
      return new Event.Posted(
          take(),
          ROLES[(int) take()],
          new Event.Envelope(take(), (int) take(), (int) take()),
          (Amount) takeShared(Amount.class),
          (Event.Place) takeShared(Event.Place.class));
    } else if (kind == Wire.RECEIVED) {
      return new Event.Received(
          take(), (int) take(), (int) take(), (Amount) takeShared(Amount.class));
    }
    return (Event) takeInFull(Wire.EVENTS.get(kind));
  }

  private long take() throws IOException {
    long bits = 0;
    byte piece = -1;
    for (int shift = 0; piece < 0; shift += 7) {
      if (position == length) {
        fill();
      }
      piece = buffer[position++];
      bits |= (piece & 0x7fL) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  private void fill() throws IOException {
    position = 0;
    length = in.read(buffer);
    if (length < 0) {
      throw new EOFException();
    }
  }

  private Object takeShared(Class<?> type) throws IOException {
    int known = (int) take();
    if (known != Wire.NEW) {
      return shared[known];
    }
    Object value = takeInFull(type);
    shared[(int) take()] = value;
    return value;
  }

  private Object takePart(Type type) throws IOException {
    if (type instanceof ParameterizedType list) {
      List<Object> items = new ArrayList<>();
      for (long left = take(); left > 0; left--) {
        items.add(takePart(list.getActualTypeArguments()[0]));
      }
      return items;
    }
    Class<?> plain = (Class<?>) type;
    return Wire.isShared(plain) ? takeShared(plain) : takeInFull(plain);
  }

  private Object takeInFull(Class<?> type) throws IOException {
    if (type == long.class || type == Long.class) {
      return take();
    } else if (type == int.class || type == Integer.class) {
      return (int) take();
    } else if (type == boolean.class) {
      return take() != 0;
    } else if (type.isEnum()) {
      return type.getEnumConstants()[(int) take()];
    } else if (type == String.class) {
      char[] text = new char[(int) take()];
      for (int i = 0; i < text.length; i++) {
        text[i] = (char) take();
      }
      return new String(text);
    } else if (type == long[].class) {
      long[] array = new long[(int) take()];
      for (int i = 0; i < array.length; i++) {
        array[i] = take();
      }
      return array;
    }
    Wire.Shape shape = Wire.SHAPES.get(type);
    Object[] values = new Object[shape.types().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = takePart(shape.types().get(i));
    }
    return shape.make(values);
  }
}
