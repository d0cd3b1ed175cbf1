package io.gangway.internal.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.MpiException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent") // Arrays are among the components under test.
class ItemFormatTest {
  private enum Colour {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "a constant with a class of its own";
      }
    }
  }

  private record Scalars(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  private record Vectors(
      boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] j, float[] f, double[] d) {}

  private record Whole(
      Colour colour, String text, Scalars one, Vectors[] many, Colour[] colours, int[][] grid) {}

  private record Dated(int id, Date when) {}

  private record Diary(Dated[] entries) {}

  private record Node(Node[] children) {}

  private record Empty() {}

  private record Positive(int value) {
    Positive {
      if (value < 0) {
        throw new IllegalArgumentException("negative");
      }
    }
  }

  @Test
  void everyKindOfComponentSurvives() {
    Random random = new Random(17);
    List<Whole> sent = Stream.generate(() -> whole(random)).limit(40).toList();
    assertThat(decode(Whole.class, encode(Whole.class, sent)))
        .usingRecursiveComparison()
        .isEqualTo(sent);
  }

  @Test
  void anUnsupportedComponentIsNamedByItsPath() {
    assertThatThrownBy(() -> encode(Diary.class, List.of()))
        .hasMessageContaining("Diary.entries[].when is a java.util.Date");
    assertThatThrownBy(() -> encode(Node.class, List.of()))
        .hasMessageContaining("Node.children[] is a Node again");
    assertThatThrownBy(() -> encode(Empty.class, List.of())).hasMessageContaining("no components");
  }

  @Test
  @SuppressWarnings("NullAway") // The nulls are the bad input.
  void soIsANull() {
    Whole good = whole(new Random(1));
    Whole noColour = new Whole(null, "", good.one, good.many, good.colours, good.grid);
    Whole noRow = new Whole(Colour.RED, "", good.one, good.many, good.colours, new int[1][]);
    assertThatThrownBy(() -> encode(Whole.class, List.of(noColour)))
        .hasMessageContaining("Whole.colour is null");
    assertThatThrownBy(() -> encode(Whole.class, List.of(noRow)))
        .hasMessageContaining("an element of Whole.grid is null");
    assertThatThrownBy(() -> encode(Scalars.class, Arrays.asList(good.one, null)))
        .hasMessageContaining("a Scalars is null");
  }

  @Test
  void aMessageOfAnyOtherLengthIsRefused() {
    byte[] bytes = encode(Whole.class, List.of(whole(new Random(2))));
    for (int length = 0; length < bytes.length + 3; length++) {
      byte[] damaged = Arrays.copyOf(bytes, length);
      if (length != bytes.length) {
        assertThatThrownBy(() -> decode(Whole.class, damaged)).isInstanceOf(MpiException.class);
      }
    }
  }

  @Test
  void aDamagedLengthAllocatesNothing() {
    byte[] bytes = encode(long[].class, List.of(new long[1]));
    buffer(bytes).putInt(2 * Integer.BYTES, Integer.MAX_VALUE);
    assertThatThrownBy(() -> decode(long[].class, bytes)).hasMessageContaining("size is wrong");
  }

  @Test
  void theConstructorChecksWhatArrives() {
    byte[] bytes = encode(Positive.class, List.of(new Positive(1)));
    buffer(bytes).putInt(2 * Integer.BYTES, -1);
    assertThatThrownBy(() -> decode(Positive.class, bytes))
        .hasMessageContaining("from rank 3")
        .hasRootCauseMessage("negative");
  }

  private static Whole whole(Random random) {
    long bits = random.nextLong();
    Colour colour = Colour.values()[random.nextInt(2)];
    return new Whole(
        colour,
        "half a pair: \ud83d".substring(random.nextInt(15)),
        new Scalars(
            bits < 0, (byte) bits, (char) bits, (short) bits, (int) bits, bits, -0f, bits / 3.0),
        Stream.generate(() -> vectors(random)).limit(random.nextInt(3)).toArray(Vectors[]::new),
        new Colour[] {Colour.GREEN, colour},
        new int[][] {{}, random.ints(random.nextInt(50)).toArray()});
  }

  private static Vectors vectors(Random random) {
    int length = random.nextInt(60);
    Vectors made =
        new Vectors(
            new boolean[length],
            new byte[length],
            new char[length],
            new short[length],
            random.ints(length).toArray(),
            random.longs(length).toArray(),
            new float[length],
            random.doubles(length).toArray());
    random.nextBytes(made.b);
    for (int i = 0; i < length; i++) {
      made.z[i] = random.nextBoolean();
      made.c[i] = (char) random.nextInt();
      made.s[i] = (short) random.nextInt();
      made.f[i] = random.nextFloat();
    }
    return made;
  }

  private static <E> byte[] encode(Class<E> type, List<E> items) {
    Bundle.Encoder encoder = new ItemFormat<E>("send", type).pack(items);
    byte[] bytes = new byte[(int) encoder.bytes()];
    encoder.writer().accept(buffer(bytes));
    return bytes;
  }

  private static <E> List<E> decode(Class<E> type, byte[] bytes) {
    return new ItemFormat<E>("receive", type).read(3, buffer(bytes));
  }

  private static ByteBuffer buffer(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
