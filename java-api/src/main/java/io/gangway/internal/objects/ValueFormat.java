package io.gangway.internal.objects;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayKind;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** How values travel as primitive arrays. Do not hold the gate: this may run the user's code. */
public interface ValueFormat<T extends @Nullable Object> {
  /** Strings travel as UTF-8, with no terminator. */
  ValueFormat<String> TEXT =
      new ValueFormat<>() {
        @Override
        public byte[] pack(String operation, @Nullable String text) {
          if (text == null) {
            throw Errors.refuse(operation, ErrorClass.BUFFER, "the root's text is null");
          }
          return text.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public void admit(String operation, int source, ArrayKind kind, long bytes) {
          requireKind(operation, source, kind, ArrayKind.BYTE);
        }

        @Override
        public String unpack(String operation, int source, Object array) {
          return text((byte[]) array);
        }
      };

  /** The array that stands for the value. */
  Object pack(String operation, T value);

  /** Throws if such an array is not wanted, before it takes up any of the heap. */
  void admit(String operation, int source, ArrayKind kind, long bytes);

  /** The value that an admitted array stands for. */
  T unpack(String operation, int source, Object array);

  /** Arrays travel as they are. If there is a sample, those that arrive must be of its type. */
  static <A> ValueFormat<A> arraysLike(@Nullable A sample) {
    return new ValueFormat<>() {
      @Override
      public Object pack(String operation, A array) {
        return array;
      }

      @Override
      public void admit(String operation, int source, ArrayKind kind, long bytes) {
        if (sample != null) {
          requireKind(operation, source, kind, ArrayKind.ofArray(operation, sample));
        }
      }

      @Override
      @SuppressWarnings("unchecked") // Checked if there is a sample, and else by the caller's cast.
      public A unpack(String operation, int source, Object array) {
        return (A) array;
      }
    };
  }

  static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  static void requireKind(String operation, int source, ArrayKind sent, ArrayKind expected) {
    if (sent != expected) {
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          "rank " + source + " sent " + sent + ", but this rank expects " + expected);
    }
  }
}
