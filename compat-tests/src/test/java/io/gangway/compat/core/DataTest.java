package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every kind of memory arrives with the right values, and nothing else changes. */
@AlsoOnUcx
class DataTest {
  private static Status shift(Communicator world, Data from, Data to) {
    return world.sendReceive(from, next(world), TAG, to, previous(world), TAG);
  }

  @MpiTest(ranks = {1, 2, 3, 4})
  void everyArrayTypeArrivesAndLeavesTheTailAlone(Communicator world) {
    int me = world.rank();
    int it = previous(world);
    boolean[] booleans = {true, true, true};
    shift(world, Data.of(new boolean[] {me % 2 == 0, false}), Data.of(booleans));
    assertThat(booleans).containsExactly(it % 2 == 0, false, true);
    byte[] bytes = {9, 9, 9};
    shift(world, Data.of(new byte[] {(byte) me, -128}), Data.of(bytes));
    assertThat(bytes).containsExactly(it, -128, 9);
    char[] chars = {9, 9, 9};
    shift(world, Data.of(new char[] {(char) me, 0xfffe}), Data.of(chars));
    assertThat(chars).containsExactly((char) it, (char) 0xfffe, (char) 9);
    short[] shorts = {9, 9, 9};
    shift(world, Data.of(new short[] {(short) me, -300}), Data.of(shorts));
    assertThat(shorts).containsExactly((short) it, (short) -300, (short) 9);
    int[] ints = {9, 9, 9};
    shift(world, Data.of(new int[] {me, Integer.MIN_VALUE}), Data.of(ints));
    assertThat(ints).containsExactly(it, Integer.MIN_VALUE, 9);
    long[] longs = {9, 9, 9};
    shift(world, Data.of(new long[] {me, Long.MAX_VALUE}), Data.of(longs));
    assertThat(longs).containsExactly(it, Long.MAX_VALUE, 9);
    float[] floats = {9, 9, 9};
    shift(world, Data.of(new float[] {me, 0.1f}), Data.of(floats));
    assertThat(floats).containsExactly(it, 0.1f, 9);
    double[] doubles = {9, 9, 9};
    Status status = shift(world, Data.of(new double[] {me, 0.1}), Data.of(doubles));
    assertThat(doubles).containsExactly(it, 0.1, 9);
    assertThat(status.count()).isEqualTo(2);
    assertThat(status.count(Datatype.INT)).isEqualTo(4);
  }

  /** Buffers of 3 elements, of each type and in each byte order, that hide their arrays. */
  private static List<Function<ByteBuffer, Buffer>> views() {
    return List.of(
        bytes -> bytes.asCharBuffer().put(0, new char[] {1, 2, 3}).limit(3),
        bytes -> bytes.asShortBuffer().put(0, new short[] {1, 2, 3}).limit(3),
        bytes -> bytes.asIntBuffer().put(0, new int[] {1, 2, 3}).limit(3),
        bytes -> bytes.asLongBuffer().put(0, new long[] {1, 2, 3}).limit(3),
        bytes -> bytes.asFloatBuffer().put(0, new float[] {1, 2, 3}).limit(3),
        bytes -> bytes.asDoubleBuffer().put(0, new double[] {1, 2, 3}).limit(3));
  }

  @MpiTest(ranks = 1)
  void heapViewsKeepTheirValuesInEitherByteOrder(Communicator world) {
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      for (Function<ByteBuffer, Buffer> view : views()) {
        Buffer expected = view.apply(Buffers.bytes(24));
        ByteBuffer directBytes = Buffers.bytes(24);
        Buffer direct = view.apply(directBytes);
        ByteBuffer heapBytes = ByteBuffer.allocate(24).order(order);
        Buffer heap = view.apply(heapBytes);
        directBytes.put(0, new byte[24]);
        shift(world, Data.of(heap), Data.of(direct));
        assertThat(direct).isEqualTo(expected);
        heapBytes.put(0, new byte[24]);
        shift(world, Data.of(direct), Data.of(heap));
        assertThat(heap).isEqualTo(expected);
      }
    }
    char[] text = new char[2];
    shift(world, Data.of(CharBuffer.wrap("hi")), Data.of(text));
    assertThat(text).containsExactly('h', 'i');
  }

  @MpiTest(ranks = 1)
  void positionAndLimitAreCapturedOnceAndNeverMoved(Communicator world) {
    IntBuffer direct = Buffers.ints(5).put(new int[] {1, 2, 3, 4, 5}).position(1).limit(3);
    int[] backing = new int[6];
    IntBuffer heap = IntBuffer.wrap(backing).position(1).slice().position(2);
    Data from = Data.of(direct.asReadOnlyBuffer());
    Data to = Data.of(heap);
    direct.clear();
    shift(world, from, to);
    assertThat(backing).containsExactly(0, 0, 0, 2, 3, 0);
    assertThat(heap.position()).isEqualTo(2);
  }

  @MpiTest(ranks = {1, 2})
  void slicesAndStridesMatchAModel(Communicator world) {
    Random random = new Random(11);
    for (int round = 0; round < 200; round++) {
      int[] values = random.ints(200).toArray();
      int[] expected = random.ints(200).toArray();
      int[] heap = expected.clone();
      IntBuffer direct = Buffers.ints(200).put(0, expected);
      boolean toDirect = random.nextBoolean();
      Data from =
          random.nextBoolean() ? Data.of(values) : Data.of(Buffers.ints(200).put(0, values));
      Layout out = Layout.random(random);
      Layout in = Layout.random(random);
      int sent = Math.min(out.count(), in.count());
      Data whole = out.count() <= in.count() ? out.of(from) : from.slice(0, sent);
      for (int i = 0; i < sent; i++) {
        expected[in.index(i)] = values[out.count() <= in.count() ? out.index(i) : i];
      }
      Status status = shift(world, whole, in.of(toDirect ? Data.of(direct) : Data.of(heap)));
      if (toDirect) {
        direct.get(0, heap);
      }
      assertThat(heap).as("round %d, %s to %s", round, out, in).isEqualTo(expected);
      assertThat(status.count()).isEqualTo(sent);
    }
  }

  private record Layout(int start, int blocks, int length, int stride) {
    static Layout random(Random random) {
      int length = 1 + random.nextInt(5);
      return new Layout(random.nextInt(20), random.nextInt(15), length, length + random.nextInt(6));
    }

    int count() {
      return blocks * length;
    }

    int index(int item) {
      return start + item / length * stride + item % length;
    }

    Data of(Data whole) {
      return whole.strided(start, blocks, length, stride);
    }
  }

  @MpiTest(ranks = 1)
  void moreStrideShapesThanAreKeptStillWork(Communicator world) {
    IntBuffer values = Buffers.ints(1000).put(0, IntStream.range(0, 1000).toArray());
    Data oldest = Data.of(values).strided(0, 2, 1, 2);
    int[] got = new int[2];
    for (int stride = 2; stride < 600; stride++) {
      shift(world, Data.of(values).strided(0, 2, 1, stride), Data.of(got));
      assertThat(got).containsExactly(0, stride);
      if (stride % 300 == 2) {
        shift(world, oldest, Data.of(got));
        assertThat(got).containsExactly(0, 2);
      }
    }
  }

  @MpiTest
  void ghostColumnsOfAnArrayChangeOnlyThoseColumns(Communicator world) {
    int n = 50;
    int other = 1 - world.rank();
    double[] grid = new double[n * n];
    Request left = world.receiveAsync(Data.of(grid).strided(0, n, 1, n), other, 0);
    Request right = world.receiveAsync(Data.of(grid).strided(n - 1, n, 1, n), other, 1);
    for (int i = 0; i < grid.length; i++) {
      if (i % n != 0 && i % n != n - 1) {
        grid[i] = i;
      }
    }
    for (int side = 0; side < 2; side++) {
      double[] column = new double[n];
      Arrays.fill(column, -1 - side);
      world.send(Data.of(column), other, side);
    }
    Request.awaitAll(left, right);
    for (int i = 0; i < grid.length; i++) {
      assertThat(grid[i]).isEqualTo(i % n == 0 ? -1 : i % n == n - 1 ? -2 : i);
    }
  }

  @MpiTest(ranks = 1)
  void allocatedMemoryOutlivesItsDataThroughABuffer(Communicator world) {
    Data owned = Data.allocate(Datatype.DOUBLE, 1 << 20);
    shift(world, Data.of(new double[] {4, 5}), owned.slice((1 << 20) - 2, 2));
    DoubleBuffer view = owned.buffer().asDoubleBuffer();
    owned = null;
    for (int i = 0; i < 2; i++) {
      System.gc();
      LockSupport.parkNanos(10_000_000);
    }
    assertThat(view.get((1 << 20) - 1)).isEqualTo(5);
    assertThat(view.get(0)).isZero();
  }

  @Test
  void memoryThatCannotBeUsedIsRefusedWithTheCure() {
    refused(ErrorClass.BUFFER, "flip()", () -> Data.of(Buffers.ints(1).put(1)));
    refused(
        ErrorClass.BUFFER,
        "ByteOrder.nativeOrder()",
        () -> Data.of(ByteBuffer.allocateDirect(8).asDoubleBuffer()));
    refused(
        ErrorClass.BUFFER,
        "ByteOrder.nativeOrder()",
        () -> Data.of(ByteBuffer.allocate(8), Datatype.DOUBLE));
    refused(ErrorClass.COUNT, "whole number", () -> Data.of(Buffers.bytes(9), Datatype.DOUBLE));
    refused(ErrorClass.TYPE, "split the elements", () -> Data.of(new long[1]).as(Datatype.INT));
    refused(ErrorClass.COUNT, "Data.allocate", () -> Buffers.doubles(Integer.MAX_VALUE));
  }

  @Test
  void countsBeyondTheMemoryAreRefused() {
    Data ten = Data.of(new int[10]);
    refused(ErrorClass.COUNT, "outside", () -> ten.slice(5, 6));
    refused(ErrorClass.COUNT, "outside", () -> ten.slice(-1, 1));
    refused(ErrorClass.COUNT, "outside", () -> ten.slice(1, Long.MAX_VALUE));
    refused(ErrorClass.COUNT, "outside", () -> ten.strided(1, 4, 1, 3));
    refused(ErrorClass.COUNT, "outside", () -> ten.strided(0, 1L << 62, 1, 4));
    refused(ErrorClass.COUNT, "overlap", () -> ten.strided(0, 2, 3, 2));
    assertThat(ten.strided(0, 4, 1, 3).count()).isEqualTo(4);
  }
}
