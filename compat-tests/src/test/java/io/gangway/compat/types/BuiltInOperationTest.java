package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every predefined operation on every predefined type, against plain Java. */
class BuiltInOperationTest {
  /** Enough for vector instructions and for the scalar loop after them. */
  private static final int ITEMS = 131;

  private static final List<Op> OPS =
      List.of(
          Op.SUM,
          Op.PRODUCT,
          Op.MIN,
          Op.MAX,
          Op.LOGICAL_AND,
          Op.LOGICAL_OR,
          Op.LOGICAL_XOR,
          Op.BITWISE_AND,
          Op.BITWISE_OR,
          Op.BITWISE_XOR,
          Op.MIN_LOCATION,
          Op.MAX_LOCATION,
          Op.REPLACE,
          Op.NO_OP);

  /** One number of an item. */
  private record Field(int offset, int bytes, boolean floating) {
    void put(ByteBuffer buffer, int at, long value) {
      long bits = value;
      if (floating) {
        bits =
            bytes == 4
                ? Float.floatToIntBits((float) value)
                : Double.doubleToLongBits((double) value);
      }
      for (int i = 0; i < bytes; i++) {
        buffer.put(at + offset + i, (byte) (bits >> 8 * i));
      }
    }

    long get(ByteBuffer buffer, int at) {
      if (floating) {
        return (long) (bytes == 4 ? buffer.getFloat(at + offset) : buffer.getDouble(at + offset));
      }
      long bits = 0;
      for (int i = 0; i < bytes; i++) {
        bits = bits >>> 8 | (long) buffer.get(at + offset + i) << 56;
      }
      return bits >> 64 - 8 * bytes;
    }
  }

  private record Kind(
      Datatype type,
      List<Field> fields,
      Function<SplittableRandom, long[]> item,
      Map<Op, BinaryOperator<long[]>> ops) {
    ByteBuffer write(List<long[]> items, ByteBuffer buffer) {
      for (int i = 0; i < ITEMS; i++) {
        for (int f = 0; f < fields.size(); f++) {
          fields.get(f).put(buffer, i * (int) type.extent(), items.get(i)[f]);
        }
      }
      return buffer;
    }

    List<Long> read(ByteBuffer buffer) {
      List<Long> numbers = new ArrayList<>();
      for (int i = 0; i < ITEMS; i++) {
        for (Field field : fields) {
          numbers.add(field.get(buffer, i * (int) type.extent()));
        }
      }
      return numbers;
    }

    List<long[]> contribution(int rank) {
      SplittableRandom random = new SplittableRandom(rank);
      return Stream.generate(() -> item.apply(random)).limit(ITEMS).toList();
    }

    List<Long> expected(Op op, int ranks) {
      List<long[]> result = new ArrayList<>(contribution(0));
      for (int rank = 1; rank < ranks; rank++) {
        List<long[]> next = contribution(rank);
        for (int i = 0; i < ITEMS; i++) {
          result.set(i, ops.get(op).apply(result.get(i), next.get(i)));
        }
      }
      return read(write(result, room(false)));
    }

    ByteBuffer room(boolean direct) {
      int bytes = ITEMS * (int) type.extent();
      return direct
          ? Buffers.bytes(bytes)
          : ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    Data data(ByteBuffer buffer) {
      return Data.of(buffer).as(type);
    }
  }

  @MpiTest(ranks = {1, 2, 3, 4})
  void allReduce(Communicator world) {
    Map<String, Supplier<List<Long>>> actual = new LinkedHashMap<>();
    Map<String, List<Long>> expected = new LinkedHashMap<>();
    List<Request> requests = new ArrayList<>();
    for (Kind kind : kinds()) {
      for (Op op : OPS) {
        Data input =
            kind.data(
                kind.write(kind.contribution(world.rank()), kind.room(requests.size() % 2 == 0)));
        ByteBuffer result = kind.room(requests.size() % 3 == 0);
        if (kind.ops.containsKey(op)) {
          requests.add(world.allReduceAsync(input, kind.data(result), op));
          actual.put(op + " of " + kind.type, () -> kind.read(result));
          expected.put(op + " of " + kind.type, kind.expected(op, world.size()));
        } else {
          assertRefused(
              ErrorClass.OP,
              op + " is not defined on " + kind.type,
              () -> world.allReduce(input, op));
        }
      }
    }
    Request.awaitAll(requests);
    assertThat(expected.keySet())
        .filteredOn(name -> !actual.get(name).get().equals(expected.get(name)))
        .as("wrong results")
        .isEmpty();
  }

  @MpiTest(ranks = 1)
  void reduceLocal() {
    List<String> wrong = new ArrayList<>();
    for (Kind kind : kinds()) {
      for (Op op : kind.ops.keySet()) {
        ByteBuffer inOut = kind.write(kind.contribution(1), kind.room(false));
        op.reduceLocal(
            kind.data(kind.write(kind.contribution(0), kind.room(true))), kind.data(inOut));
        if (!kind.read(inOut).equals(kind.expected(op, 2))) {
          wrong.add(op + " of " + kind.type);
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @MpiTest(ranks = {1, 3})
  void scalarsAndEveryKindOfArray(Communicator world) {
    int n = world.size();
    int rank = world.rank();
    assertThat(world.allReduce(rank + 1, Op.SUM)).isEqualTo(n * (n + 1) / 2);
    assertThat(world.allReduce((long) rank << 40, Op.MAX)).isEqualTo((n - 1L) << 40);
    assertThat(world.allReduce(0.5, Op.PRODUCT)).isEqualTo(Math.pow(0.5, n));
    boolean[] flags = {rank == n - 1, false};
    byte[] bytes = {-1};
    char[] chars = {'\u1000'};
    short[] shorts = {-300};
    float[] floats = {1.5f};
    Request.awaitAll(
        world.allReduceAsync(Data.of(flags), Op.LOGICAL_OR),
        world.allReduceAsync(Data.of(bytes), Op.SUM),
        world.allReduceAsync(Data.of(chars), Op.SUM),
        world.allReduceAsync(Data.of(shorts), Op.SUM),
        world.allReduceAsync(Data.of(floats), Op.SUM));
    assertThat(flags).containsExactly(true, false);
    assertThat(new double[] {bytes[0], chars[0], shorts[0], floats[0]})
        .containsExactly(-n, 0x1000 * n, -300 * n, 1.5 * n);
  }

  private static List<Kind> kinds() {
    List<Kind> kinds = new ArrayList<>();
    for (Datatype type : List.of(Datatype.INT8, Datatype.SHORT, Datatype.INT, Datatype.LONG)) {
      kinds.add(integers(type, true));
    }
    for (Datatype type : List.of(Datatype.UINT8, Datatype.CHAR, Datatype.UINT32, Datatype.UINT64)) {
      kinds.add(integers(type, false));
    }
    Kind bytes = integers(Datatype.BYTE, true);
    bytes.ops.keySet().retainAll(List.of(Op.BITWISE_AND, Op.BITWISE_OR, Op.BITWISE_XOR));
    Kind truths = integers(Datatype.BOOLEAN, true);
    truths.ops.keySet().retainAll(List.of(Op.LOGICAL_AND, Op.LOGICAL_OR, Op.LOGICAL_XOR));
    kinds.add(bytes);
    kinds.add(
        new Kind(truths.type, truths.fields, random -> new long[] {random.nextInt(2)}, truths.ops));
    kinds.add(new Kind(Datatype.PACKED, bytes.fields, bytes.item, Map.of()));
    for (Datatype type : List.of(Datatype.FLOAT, Datatype.DOUBLE)) {
      Map<Op, BinaryOperator<long[]>> ops = integers(Datatype.LONG, true).ops;
      ops.keySet().retainAll(List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX));
      kinds.add(
          new Kind(
              type,
              List.of(new Field(0, (int) type.size(), true)),
              BuiltInOperationTest::small,
              ops));
    }
    for (Datatype type : List.of(Datatype.FLOAT_COMPLEX, Datatype.DOUBLE_COMPLEX)) {
      int half = (int) type.size() / 2;
      kinds.add(
          new Kind(
              type,
              List.of(new Field(0, half, true), new Field(half, half, true)),
              BuiltInOperationTest::small,
              Map.of(
                  Op.SUM, (a, b) -> new long[] {a[0] + b[0], a[1] + b[1]},
                  Op.PRODUCT,
                      (a, b) ->
                          new long[] {a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]})));
    }
    kinds.add(pairs(Datatype.SHORT_INT, false));
    kinds.add(pairs(Datatype.INT_INT, false));
    kinds.add(pairs(Datatype.LONG_INT, false));
    kinds.add(pairs(Datatype.FLOAT_INT, true));
    kinds.add(pairs(Datatype.DOUBLE_INT, true));
    return kinds;
  }

  /** Whole numbers whose sums and products are exact in a {@code float}, and that often tie. */
  private static long[] small(SplittableRandom random) {
    return new long[] {random.nextInt(-4, 5), random.nextInt(-4, 5)};
  }

  private static Kind integers(Datatype type, boolean signed) {
    int unused = 64 - 8 * (int) type.size();
    LongBinaryOperator order = signed ? Long::compare : Long::compareUnsigned;
    Map<Op, LongBinaryOperator> plain =
        Map.of(
            Op.SUM, Long::sum,
            Op.PRODUCT, (a, b) -> a * b,
            Op.MIN, (a, b) -> order.applyAsLong(a, b) < 0 ? a : b,
            Op.MAX, (a, b) -> order.applyAsLong(a, b) > 0 ? a : b,
            Op.LOGICAL_AND, (a, b) -> a != 0 && b != 0 ? 1 : 0,
            Op.LOGICAL_OR, (a, b) -> a != 0 || b != 0 ? 1 : 0,
            Op.LOGICAL_XOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0,
            Op.BITWISE_AND, (a, b) -> a & b,
            Op.BITWISE_OR, (a, b) -> a | b,
            Op.BITWISE_XOR, (a, b) -> a ^ b);
    Map<Op, BinaryOperator<long[]>> ops = new LinkedHashMap<>();
    plain.forEach((op, model) -> ops.put(op, (a, b) -> new long[] {model.applyAsLong(a[0], b[0])}));
    return new Kind(
        type,
        List.of(new Field(0, (int) type.size(), false)),
        random -> new long[] {random.nextInt(4) == 0 ? 0 : random.nextLong() >> unused},
        ops);
  }

  private static Kind pairs(Datatype type, boolean floating) {
    int valueBytes = (int) type.size() - Integer.BYTES;
    return new Kind(
        type,
        List.of(new Field(0, valueBytes, floating), new Field((int) type.extent() / 2, 4, false)),
        BuiltInOperationTest::small,
        Map.of(
            Op.MIN_LOCATION, (a, b) -> a[0] < b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b,
            Op.MAX_LOCATION, (a, b) -> a[0] > b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b));
  }
}
