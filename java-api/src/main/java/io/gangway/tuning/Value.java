package io.gangway.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.internal.memory.Block;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A variable's value at one moment: a text, or one or more numbers. It is immutable. */
public final class Value {
  private final ValueType type;
  private final long[] elements;
  private final String text;
  private final Map<String, Long> enumeration;

  /** The elements of a floating-point value are their bits. */
  Value(ValueType type, long[] elements, Map<String, Long> enumeration) {
    this(type, elements, "", enumeration);
  }

  Value(String text) {
    this(ValueType.STRING, new long[0], text, Map.of());
  }

  private Value(ValueType type, long[] elements, String text, Map<String, Long> enumeration) {
    this.type = type;
    this.elements = elements;
    this.text = text;
    this.enumeration = enumeration;
  }

  static Value load(Block memory, ValueType type, int count, Map<String, Long> enumeration) {
    if (type == ValueType.STRING) {
      return new Value(memory.asText());
    }
    long[] elements = new long[count];
    Arrays.setAll(elements, i -> element(memory.bytes(), i * type.bytes(), type));
    return new Value(type, elements, enumeration);
  }

  static long element(ByteBuffer memory, int offset, ValueType type) {
    return switch (type) {
      case BOOLEAN -> memory.get(offset) == 0 ? 0 : 1;
      case STRING -> memory.get(offset);
      case INT -> memory.getInt(offset);
      case UNSIGNED_INT -> Integer.toUnsignedLong(memory.getInt(offset));
      case LONG, UNSIGNED_LONG, DOUBLE, OTHER -> memory.getLong(offset);
    };
  }

  void store(ByteBuffer memory) {
    if (type == ValueType.STRING) {
      memory.put(0, (text + '\0').getBytes(UTF_8));
    }
    for (int i = 0; i < elements.length; i++) {
      switch (type.bytes()) {
        case Byte.BYTES -> memory.put(i, (byte) elements[i]);
        case Integer.BYTES -> memory.putInt(i * Integer.BYTES, (int) elements[i]);
        default -> memory.putLong(i * Long.BYTES, elements[i]);
      }
    }
  }

  /** Returns the type of the elements. */
  public ValueType type() {
    return type;
  }

  /** Returns the number of elements, which is 1 for a text. */
  public int count() {
    return type == ValueType.STRING ? 1 : elements.length;
  }

  /**
   * Returns the only element of an integer or boolean value. An unsigned value past {@link
   * Long#MAX_VALUE} comes back negative, with the same bits.
   *
   * @throws IllegalStateException if the value is of another type, or has several elements
   */
  public long asLong() {
    requireOne();
    return asLongs()[0];
  }

  /**
   * Returns the elements of an integer or boolean value, such as one for each peer.
   *
   * @throws IllegalStateException if the value is a text or floating-point
   */
  public long[] asLongs() {
    if (type == ValueType.STRING || type == ValueType.DOUBLE) {
      throw new IllegalStateException("The value '" + this + "' is a " + type + ", not an integer");
    }
    return elements.clone();
  }

  /**
   * Returns the only element of any numeric value.
   *
   * @throws IllegalStateException if the value is a text, or has several elements
   */
  public double asDouble() {
    requireOne();
    return asDoubles()[0];
  }

  /**
   * Returns the elements of any numeric value.
   *
   * @throws IllegalStateException if the value is a text
   */
  public double[] asDoubles() {
    if (type == ValueType.STRING) {
      throw new IllegalStateException("The value '" + this + "' is a text, not a number");
    }
    return Arrays.stream(elements).mapToDouble(e -> Double.parseDouble(digits(e))).toArray();
  }

  /** Tells whether {@link #asLong} is not zero. */
  public boolean asBoolean() {
    return asLong() != 0;
  }

  /** Returns this value's name, if the library's enumeration of the variable gives it one. */
  public Optional<String> label() {
    return enumeration.entrySet().stream()
        .filter(item -> elements.length == 1 && item.getValue() == elements[0])
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private void requireOne() {
    if (count() != 1) {
      throw new IllegalStateException("The value has " + count() + " elements, not one");
    }
  }

  private String digits(long element) {
    return switch (type) {
      case DOUBLE -> Double.toString(Double.longBitsToDouble(element));
      case UNSIGNED_LONG -> Long.toUnsignedString(element);
      default -> Long.toString(element);
    };
  }

  /** Returns the value as a profile takes it: the text, the label, or numbers joined by colons. */
  @Override
  public String toString() {
    if (type == ValueType.STRING) {
      return text;
    }
    return label()
        .orElseGet(
            () -> Arrays.stream(elements).mapToObj(this::digits).collect(Collectors.joining(":")));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value
        && type == value.type
        && text.equals(value.text)
        && Arrays.equals(elements, value.elements);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, text, Arrays.hashCode(elements));
  }
}
