package io.gangway.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.tuning.ValueType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A variable's value: a text, or elements. Those of a floating-point value are their bits. */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the elements.
public record Reading(ValueType type, String text, Map<String, Long> labels, long... elements) {
  /** Open MPI claims 2,048 bytes, but copies a text whole; the environment can hold 128 KiB. */
  private static final int TEXT_BYTES = 1 << 18;

  /** Returns what a function of the library's writes to an address. */
  public static Reading fetch(
      Call call, Reply variable, int count, Map<String, Long> labels, LongToIntFunction reader) {
    ValueType type = variable.type();
    Block memory = room(call, type, count);
    ToolInterface.check(call, reader.applyAsInt(memory.address()), variable.name());
    if (type == ValueType.STRING) {
      return new Reading(type, memory.asText(), Map.of());
    }
    long[] elements = new long[count];
    Arrays.setAll(elements, i -> element(memory.bytes, i * bytes(type), type));
    return new Reading(type, "", labels, elements);
  }

  public static long element(ByteBuffer memory, int offset, ValueType type) {
    return switch (type) {
      case BOOLEAN -> memory.get(offset) == 0 ? 0 : 1;
      case STRING -> memory.get(offset);
      case INT -> memory.getInt(offset);
      case UNSIGNED_INT -> Integer.toUnsignedLong(memory.getInt(offset));
      case LONG, UNSIGNED_LONG, DOUBLE, OTHER -> memory.getLong(offset);
    };
  }

  /** Returns the address of a copy for a variable of so many elements. */
  public long store(Call call, int count) {
    Block memory = room(call, type, count);
    memory.bytes.put(0, text.getBytes(UTF_8));
    for (int i = 0; i < elements.length; i++) {
      // The machine is little-endian, so each element overwrites the excess of the one before.
      memory.bytes.putLong(i * bytes(type), elements[i]);
    }
    return memory.address();
  }

  private static Block room(Call call, ValueType type, int count) {
    return call.reserve(
        type == ValueType.STRING ? Math.max(count + 1, TEXT_BYTES) : (count + 1) * Long.BYTES);
  }

  static int bytes(ValueType type) {
    return switch (type) {
      case BOOLEAN, STRING -> Byte.BYTES;
      case INT, UNSIGNED_INT -> Integer.BYTES;
      case LONG, UNSIGNED_LONG, DOUBLE, OTHER -> Long.BYTES;
    };
  }

  /** Returns the name that the only element has among some, if it has one. */
  public Optional<String> nameIn(Map<String, Long> names) {
    return names.entrySet().stream()
        .filter(item -> elements.length == 1 && item.getValue() == elements[0])
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Returns each element in decimal digits. */
  public Stream<String> digits() {
    return Arrays.stream(elements)
        .mapToObj(
            element ->
                switch (type) {
                  case DOUBLE -> Double.toString(Double.longBitsToDouble(element));
                  case UNSIGNED_LONG -> Long.toUnsignedString(element);
                  default -> Long.toString(element);
                });
  }

  /** Whether the other has the same type and content, whatever its labels. */
  public boolean isSameAs(Reading other) {
    return type == other.type && text.equals(other.text) && Arrays.equals(elements, other.elements);
  }

  @Override
  public String toString() {
    return nameIn(labels).orElseGet(() -> text + digits().collect(Collectors.joining(":")));
  }
}
