package io.gangway.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.ValueType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Turns text into a value that a variable can hold. Libraries check little themselves: Open MPI
 * reads "abc" as 0, and MPICH aborts on a long text or on an algorithm's unknown number.
 *
 * @param count the number of elements, or the room for a text with its closing zero
 * @param choices the names that the variable takes, if it is limited to some
 */
record ValueParser(String name, ValueType type, int count, Map<String, Long> choices) {
  /** Returns the value, with the labels that the variable's own values have. */
  Reading parse(String text, Map<String, Long> labels) {
    if (type == ValueType.STRING) {
      if (text.getBytes(UTF_8).length >= count || text.indexOf('\0') >= 0) {
        throw refusal(text);
      }
      return new Reading(type, text, Map.of());
    }
    String[] parts = count == 1 ? new String[] {text} : text.split(":", -1);
    if (parts.length != count) {
      throw refusal(text);
    }
    long[] elements = new long[count];
    Arrays.setAll(elements, i -> element(parts[i].strip()).orElseThrow(() -> refusal(text)));
    return new Reading(type, "", labels, elements);
  }

  private Optional<Long> element(String text) {
    if (type == ValueType.DOUBLE) {
      return text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?")
          ? Optional.of(Double.doubleToLongBits(Double.parseDouble(text)))
          : Optional.empty();
    }
    return named(text).or(() -> Setting.integer(text).filter(this::fits).map(Number::longValue));
  }

  private Optional<Long> named(String text) {
    Map<String, Long> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    choices.forEach(known::putIfAbsent);
    long value = 0;
    for (String part : isFlags() ? text.split(",", -1) : new String[] {text}) {
      Long item = known.get(part.strip());
      if (item == null) {
        return Optional.empty();
      }
      value |= item;
    }
    return Optional.of(value);
  }

  /** Open MPI presents sets of bits, and the named steps of a scale, as enumerations too. */
  private boolean isFlags() {
    return !choices.isEmpty()
        && (name.endsWith("_flags")
            || choices.values().stream().allMatch(v -> Long.bitCount(v) == 1));
  }

  private boolean fits(BigInteger number) {
    boolean closed = !choices.isEmpty() && !isFlags() && !name.endsWith("_verbose");
    return number.compareTo(least()) >= 0
        && number.compareTo(most()) <= 0
        && (!closed || choices.containsValue(number.longValue()));
  }

  private boolean isSigned() {
    return type == ValueType.INT || type == ValueType.LONG;
  }

  private BigInteger least() {
    return isSigned() ? most().not() : BigInteger.ZERO;
  }

  private BigInteger most() {
    int bits =
        type == ValueType.BOOLEAN ? 1 : Byte.SIZE * Reading.bytes(type) - (isSigned() ? 1 : 0);
    return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
  }

  private MpiException refusal(String text) {
    String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
    String reason = name + " cannot be '" + shown + "'. It takes " + allowed();
    return Errors.refuse("ControlVariable.parse", ErrorClass.ARGUMENT, reason);
  }

  private String allowed() {
    if (type == ValueType.STRING) {
      return "a text of at most " + (count - 1) + " bytes";
    }
    if (type == ValueType.BOOLEAN) {
      return "true or false";
    }
    if (!choices.isEmpty()) {
      return (isFlags() ? "any of: " : "one of: ") + String.join(", ", choices.keySet());
    }
    String each =
        type == ValueType.DOUBLE
            ? "a number such as 2.5"
            : "an integer from %s to %s, such as 65536 or 64k, with no separators or leading zeros"
                .formatted(least(), most());
    return count == 1 ? each : count + " values joined by ':', each " + each;
  }
}
