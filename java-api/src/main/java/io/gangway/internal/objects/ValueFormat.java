package io.gangway.internal.objects;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayKind;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one operation travel as primitive arrays. Here they are such arrays already,
 * and subclasses convert others. Do not hold the gate: those may run the user's code.
 */
public class ValueFormat<T extends @Nullable Object> {
  /** The sample for values that travel as bytes. */
  static final byte[] BYTES = {};

  final String operation;
  private final @Nullable Object sample;

  /** If there is a sample, the arrays that arrive must be of its type. */
  public ValueFormat(String operation, @Nullable Object sample) {
    this.operation = operation;
    this.sample = sample;
  }

  /** Strings travel as UTF-8, with no terminator. */
  public static ValueFormat<String> ofText(String operation) {
    return new ValueFormat<>(operation, BYTES) {
      @Override
      byte[] pack(@Nullable String text) {
        if (text == null) {
          throw Errors.refuse(operation, ErrorClass.BUFFER, "the root's text is null");
        }
        return text.getBytes(StandardCharsets.UTF_8);
      }

      @Override
      String unpack(int source, Object array) {
        return text((byte[]) array);
      }
    };
  }

  public static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** The array that stands for the value, or a {@link Bundle.Encoder} that writes its bytes. */
  Object pack(T value) {
    return value;
  }

  /** Throws if such an array is not wanted, before it takes up any of the heap. */
  void admit(int source, ArrayKind sent, long bytes) {
    ArrayKind expected = sample == null ? sent : ArrayKind.ofArray(operation, sample);
    if (sent != expected) {
      String reason = "rank " + source + " sent " + sent + ", but this rank expects " + expected;
      throw Errors.refuse(operation, ErrorClass.TYPE, reason);
    }
  }

  /** The value that an admitted part stands for. */
  T unpack(int source, Bundle bundle, int index) {
    return unpack(source, bundle.array(index));
  }

  /** The value that an admitted array stands for. */
  @SuppressWarnings("unchecked") // Checked if there is a sample, and else by the caller's cast.
  T unpack(int source, Object array) {
    return (T) array;
  }
}
