package io.gangway.tuning;

import io.gangway.internal.tools.Reading;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A variable's value at one moment: a text, or one or more numbers. It is immutable. */
public final class Value {
  final Reading reading;

  Value(Reading reading) {
    this.reading = reading;
  }

  /** The elements of a floating-point value are their bits. */
  Value(ValueType type, long... elements) {
    this(new Reading(type, "", Map.of(), elements));
  }

  /** Returns the type of the elements. */
  public ValueType type() {
    return reading.type();
  }

  /** Returns the number of elements, which is 1 for a text. */
  public int count() {
    return type() == ValueType.STRING ? 1 : reading.elements().length;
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
    if (type() == ValueType.STRING || type() == ValueType.DOUBLE) {
      throw new IllegalStateException(
          "The value '%s' is a %s, not an integer".formatted(this, type()));
    }
    return reading.elements().clone();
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
    if (type() == ValueType.STRING) {
      throw new IllegalStateException("The value '" + this + "' is a text, not a number");
    }
    return reading.digits().mapToDouble(Double::parseDouble).toArray();
  }

  /** Tells whether {@link #asLong} is not zero. */
  public boolean asBoolean() {
    return asLong() != 0;
  }

  /** Returns this value's name, if the library's enumeration of the variable gives it one. */
  public Optional<String> label() {
    return reading.nameIn(reading.labels());
  }

  private void requireOne() {
    if (count() != 1) {
      throw new IllegalStateException("The value has " + count() + " elements, not one");
    }
  }

  /** Returns the value as a profile takes it: the text, the label, or numbers joined by colons. */
  @Override
  public String toString() {
    return reading.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value && reading.isSameAs(value.reading);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type(), reading.text(), Arrays.hashCode(reading.elements()));
  }
}
