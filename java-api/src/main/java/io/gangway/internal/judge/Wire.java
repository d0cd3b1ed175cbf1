package io.gangway.internal.judge;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One direction of a stream of events. Both ends know each record's shape, so only values travel,
 * and a text that has been sent before travels as a number. Java serialization takes several times
 * as long as a short message does.
 */
final class Wire {
  private static final List<Class<?>> EVENTS = List.of(Event.class.getPermittedSubclasses());
  private static final int MOST_TEXTS = 10_000;
  private static final int LONGEST_TEXT = 2000;

  private record Shape(List<RecordComponent> parts, List<Type> types, Constructor<?> maker) {}

  private final Map<Class<?>, Shape> shapes = new HashMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> texts = new ArrayList<>();

  void write(DataOutputStream out, Event event) throws IOException {
    try {
      out.writeByte(EVENTS.indexOf(event.getClass()));
      writeValue(out, event);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  Event read(DataInputStream in) throws IOException {
    try {
      return (Event) read(in, EVENTS.get(in.readByte()));
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  @SuppressWarnings("EnumOrdinal") // Both ends run the same build.
  private void writeValue(DataOutputStream out, Object value)
      throws IOException, ReflectiveOperationException {
    if (value instanceof Long number) {
      out.writeLong(number);
    } else if (value instanceof Integer number) {
      out.writeInt(number);
    } else if (value instanceof String text) {
      writeText(out, text);
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Enum<?> choice) {
      out.writeByte(choice.ordinal());
    } else if (value instanceof long[] array) {
      out.writeInt(array.length);
      for (long number : array) {
        out.writeLong(number);
      }
    } else if (value instanceof List<?> list) {
      out.writeInt(list.size());
      for (Object item : list) {
        writeValue(out, item);
      }
    } else {
      for (RecordComponent part : shape(value.getClass()).parts) {
        writeValue(out, part.getAccessor().invoke(value));
      }
    }
  }

  private Object read(DataInputStream in, Type type)
      throws IOException, ReflectiveOperationException {
    if (type instanceof ParameterizedType list) {
      List<Object> items = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        items.add(read(in, list.getActualTypeArguments()[0]));
      }
      return items;
    }
    Class<?> plain = (Class<?>) type;
    if (plain == long.class) {
      return in.readLong();
    } else if (plain == int.class || plain == Integer.class) {
      return in.readInt();
    } else if (plain == String.class) {
      return readText(in);
    } else if (plain == boolean.class) {
      return in.readBoolean();
    } else if (plain.isEnum()) {
      return plain.getEnumConstants()[in.readByte()];
    } else if (plain == long[].class) {
      long[] array = new long[in.readInt()];
      for (int i = 0; i < array.length; i++) {
        array[i] = in.readLong();
      }
      return array;
    }
    Shape shape = shape(plain);
    Object[] values = new Object[shape.types.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = read(in, shape.types.get(i));
    }
    return shape.maker.newInstance(values);
  }

  private void writeText(DataOutputStream out, String text) throws IOException {
    Integer known = numbers.get(text);
    out.writeInt(known == null ? -1 : known);
    if (known == null) {
      out.writeUTF(text.substring(0, Math.min(LONGEST_TEXT, text.length())));
      if (numbers.size() == MOST_TEXTS) {
        numbers.clear();
      }
      numbers.put(text, numbers.size());
    }
  }

  private String readText(DataInputStream in) throws IOException {
    int known = in.readInt();
    if (known >= 0) {
      return texts.get(known);
    }
    if (texts.size() == MOST_TEXTS) {
      texts.clear();
    }
    texts.add(in.readUTF());
    return texts.get(texts.size() - 1);
  }

  private Shape shape(Class<?> type) throws NoSuchMethodException {
    Shape shape = shapes.get(type);
    if (shape == null) {
      RecordComponent[] parts = type.getRecordComponents();
      Class<?>[] raw = Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new);
      List<Type> types = Arrays.stream(parts).map(RecordComponent::getGenericType).toList();
      shape = new Shape(List.of(parts), types, type.getConstructor(raw));
      shapes.put(type, shape);
    }
    return shape;
  }
}
