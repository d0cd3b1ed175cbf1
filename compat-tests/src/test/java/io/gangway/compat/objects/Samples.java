package io.gangway.compat.objects;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Op;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The values and checks that the tests of arrays and objects share. */
final class Samples {
  static final int TAG = 4;
  static final List<Class<?>> ARRAY_TYPES =
      List.of(
          boolean[].class,
          byte[].class,
          char[].class,
          short[].class,
          int[].class,
          long[].class,
          float[].class,
          double[].class);

  record Particle(int id, String name) implements Serializable {}

  /** Can be written, but not read. */
  static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private void readObject(ObjectInputStream in) throws IOException {
      throw new InvalidObjectException("torn");
    }
  }

  private Samples() {}

  static Object array(Class<?> type, int length, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Object array = Array.newInstance(type.getComponentType(), length);
    for (int i = 0; i < length; i++) {
      switch (type.getComponentType().getName()) {
        case "boolean" -> Array.setBoolean(array, i, random.nextBoolean());
        case "byte" -> Array.setByte(array, i, (byte) random.nextInt());
        case "char" -> Array.setChar(array, i, (char) random.nextInt());
        case "short" -> Array.setShort(array, i, (short) random.nextInt());
        case "int" -> Array.setInt(array, i, random.nextInt());
        default -> Array.setLong(array, i, random.nextLong());
      }
    }
    return array;
  }

  static byte[] bytes(int length, long seed) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  static <T> List<T> perRank(int ranks, IntFunction<T> value) {
    return IntStream.range(0, ranks).mapToObj(value).toList();
  }

  /** The rank that is so many places further round the ring. */
  static int along(Communicator world, int places) {
    return Math.floorMod(world.rank() + places, world.size());
  }

  static void assertInStep(Communicator world) {
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }
}
