package io.gangway.compat.types;

import static io.gangway.Datatype.DOUBLE;
import static io.gangway.Datatype.INT;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.ArrayOrder;
import io.gangway.AttributeKey;
import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Distribution;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.Packer;
import io.gangway.Request;
import io.gangway.TypeContents;
import io.gangway.TypeContents.Combiner;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;

/** What datatypes say about themselves, what they refuse, and the memory that they describe. */
@AlsoOnUcx
class DatatypeTest {
  private static void assertMade(
      Datatype type,
      Combiner combiner,
      long lowerBound,
      long extent,
      long[] integers,
      long... addresses) {
    TypeContents contents = type.contents();
    assertThat(contents.combiner()).isEqualTo(combiner);
    assertThat(List.of(type.lowerBound(), type.extent()))
        .as("%s", type)
        .containsExactly(lowerBound, extent);
    assertThat(contents.integers()).containsExactly(integers);
    assertThat(contents.addresses()).containsExactly(addresses);
    assertThat(contents.types()).contains(INT);
    type.close();
  }

  @MpiTest(ranks = 1)
  void boundsAndContents() {
    int[] lengths = {2, 1};
    int[] places = {3, -1};
    long[] bytes = {16, 4};
    assertMade(INT.contiguous(3), Combiner.CONTIGUOUS, 0, 12, new long[] {3});
    assertMade(INT.contiguous(5L << 30), Combiner.CONTIGUOUS, 0, 20L << 30, new long[] {5L << 30});
    assertMade(INT.vector(3, 2, 4), Combiner.VECTOR, 0, 40, new long[] {3, 2, 4});
    assertMade(INT.hvector(2, 1, -8), Combiner.HVECTOR, -8, 12, new long[] {2, 1}, -8);
    assertMade(INT.indexed(lengths, places), Combiner.INDEXED, -4, 24, new long[] {2, 2, 1, 3, -1});
    assertMade(INT.hindexed(lengths, bytes), Combiner.HINDEXED, 4, 20, new long[] {2, 2, 1}, bytes);
    assertMade(
        INT.indexedBlock(2, places), Combiner.INDEXED_BLOCK, -4, 24, new long[] {2, 2, 3, -1});
    assertMade(
        INT.hindexedBlock(1, bytes), Combiner.HINDEXED_BLOCK, 4, 16, new long[] {2, 1}, bytes);
    assertMade(INT.resized(-4, 20), Combiner.RESIZED, -4, 20, new long[0], -4, 20);
    assertMade(INT.duplicate(), Combiner.DUP, 0, 4, new long[0]);
    assertMade(
        Datatype.struct(new int[] {1, 1}, new long[] {0, 8}, new Datatype[] {DOUBLE, INT}),
        Combiner.STRUCT,
        0,
        16,
        new long[] {2, 1, 1},
        0,
        8);
    assertMade(
        INT.subarray(new int[] {4, 5}, lengths, new int[] {1, 2}, ArrayOrder.FORTRAN),
        Combiner.SUBARRAY,
        0,
        80,
        new long[] {2, 4, 5, 2, 1, 1, 2, 1});
    assertMade(
        INT.distributedArray(1, new int[] {9}, List.of(Distribution.cyclic(2, 3)), ArrayOrder.C),
        Combiner.DARRAY,
        0,
        36,
        new long[] {2, 1, 1, 9, 1, 3, 2, 0});
    assertThat(INT.contents().combiner()).isEqualTo(Combiner.NAMED);
  }

  @MpiTest(ranks = 1)
  void namesAndAttributes() {
    List<String> deleted = new ArrayList<>();
    AttributeKey<String> key = AttributeKey.of("unit", unit -> unit + "!", deleted::add);
    try (Datatype type = INT.contiguous(2)) {
      assertThat(List.of(INT.name(), type.name())).containsExactly("MPI_INT32_T", "");
      type.setName("größe");
      assertThat(type.name()).isEqualTo("größe");
      assertRefused(ErrorClass.ARGUMENT, "the name", () -> type.setName("x".repeat(1000)));
      type.attributes().set(key, "metres");
      try (Datatype copy = type.duplicate()) {
        assertThat(copy.attributes().get(key)).contains("metres!");
      }
    }
    assertThat(deleted).containsExactly("metres!", "metres");
  }

  @MpiTest(ranks = 1)
  void badConstructorsAreRefused() {
    int[] one = {1};
    int[] four = {4};
    assertRefused(ErrorClass.COUNT, "negative: -1", () -> INT.contiguous(-1));
    assertRefused(ErrorClass.COUNT, "negative: -2", () -> INT.vector(1, -2, 1));
    assertRefused(ErrorClass.COUNT, "negative: -3", () -> INT.indexed(new int[] {-3}, one));
    assertRefused(ErrorClass.ARGUMENT, "equally long", () -> INT.hindexed(one, new long[2]));
    assertRefused(
        ErrorClass.ARGUMENT,
        "equally long",
        () -> Datatype.struct(one, new long[1], new Datatype[0]));
    assertRefused(ErrorClass.ARGUMENT, "overflow", () -> INT.contiguous(Long.MAX_VALUE));
    assertRefused(ErrorClass.ARGUMENT, "overflow", () -> INT.hvector(1 << 30, 1, 1L << 40));
    assertRefused(
        ErrorClass.ARGUMENT, "overflow", () -> INT.hindexed(one, new long[] {Long.MIN_VALUE}));
    assertRefused(ErrorClass.ARGUMENT, "overflow", () -> INT.resized(0, Long.MAX_VALUE));
    int[] huge = {1 << 30, 1 << 30, 1 << 30};
    assertRefused(
        ErrorClass.ARGUMENT,
        "overflow",
        () -> INT.subarray(huge, new int[3], new int[3], ArrayOrder.C));
    assertRefused(
        ErrorClass.ARGUMENT,
        "outside dimension 0",
        () -> INT.subarray(four, four, one, ArrayOrder.C));
    assertRefused(
        ErrorClass.ARGUMENT,
        "cannot have rank 2",
        () -> INT.distributedArray(2, four, List.of(Distribution.block(2)), ArrayOrder.C));
    assertRefused(
        ErrorClass.ARGUMENT,
        "do not suit",
        () -> INT.distributedArray(0, four, List.of(Distribution.block(2, 1)), ArrayOrder.C));
    assertRefused(ErrorClass.ARGUMENT, "below 1", () -> Distribution.cyclic(0));
    assertRefused(ErrorClass.TYPE, "cannot be closed", INT::close);
    assertRefused(ErrorClass.TYPE, "cannot end after 6 bytes", () -> INT.elementsIn(6));
  }

  @MpiTest(ranks = 1)
  void aTypeMustSuitItsMemory() {
    Data doubles = Data.of(new double[10]);
    try (Datatype column = DOUBLE.vector(4, 1, 3);
        Datatype skewed = DOUBLE.hvector(2, 1, 12);
        Datatype far = DOUBLE.hindexed(new int[] {1}, new long[] {72});
        Datatype backwards = far.resized(0, -8)) {
      assertRefused(ErrorClass.COUNT, "reach outside", () -> doubles.as(column, 2));
      assertRefused(ErrorClass.COUNT, "cannot have", () -> doubles.as(column, Long.MAX_VALUE / 8));
      assertRefused(ErrorClass.TYPE, "would split", () -> doubles.as(skewed, 1));
      assertRefused(ErrorClass.TYPE, "would split", () -> doubles.at(4, DOUBLE, 1));
      assertRefused(
          ErrorClass.BUFFER,
          "runs backwards",
          () -> doubles.as(backwards, 10).slice(9, 1).as(DOUBLE));
    }
  }

  @MpiTest(ranks = 1)
  void aClosedTypeIsRefusedButItsRequestsFinish(Communicator world) {
    Datatype type = INT.vector(2, 1, 2);
    int[] values = {0, 5, 0};
    Data data = Data.of(values).as(type);
    Request received = world.receiveAsync(data, 0, 0);
    type.close();
    type.close();
    world.send(Data.of(new int[] {1, 2}), 0, 0);
    received.await();
    assertThat(values).containsExactly(1, 5, 2);
    assertRefused(ErrorClass.TYPE, "closed", () -> world.send(data, 0, 0));
    assertRefused(ErrorClass.TYPE, "closed", () -> world.allReduce(data, Op.SUM));
    assertRefused(ErrorClass.TYPE, "closed", () -> type.contiguous(2));
  }

  @MpiTest(ranks = 1)
  void packingRefusesWhatDoesNotFit(Communicator world) {
    Data three = Data.of(new int[3]);
    Data bytes = Data.of(new byte[12]);
    for (Packer packer : List.of(Packer.of(world), Packer.external32())) {
      assertRefused(ErrorClass.TRUNCATE, "from position 1", () -> packer.pack(three, bytes, 1));
      assertRefused(ErrorClass.TRUNCATE, "from position 4", () -> packer.unpack(bytes, 4, three));
      assertRefused(ErrorClass.ARGUMENT, "from position -1", () -> packer.pack(three, bytes, -1));
      assertRefused(ErrorClass.TYPE, "must be bytes", () -> packer.pack(bytes, three, 0));
      Data readOnly = Data.of(Buffers.bytes(12).asReadOnlyBuffer());
      assertRefused(ErrorClass.BUFFER, "read-only", () -> packer.pack(three, readOnly, 0));
      assertThat(packer.size(DOUBLE, 3L << 30)).isEqualTo(24L << 30);
    }
    assertRefused(ErrorClass.TYPE, "32 bits", () -> Packer.external32().size(Datatype.LONG_INT, 1));
  }

  @MpiTest
  void rectangularArrays(Communicator world) {
    double[][] grid = {{world.rank(), 2, 3}, {4, 5, 6}};
    world.allReduce(Data.of(grid).strided(0, 2, 1, 3), Op.SUM);
    assertThat(grid).isDeepEqualTo(new double[][] {{1, 2, 3}, {8, 5, 6}});
    boolean[][] flags = new boolean[2][1];
    Data.of(new boolean[] {false, true}).copyTo(Data.of(flags));
    assertThat(flags[1][0]).isTrue();
    List<Data> others =
        List.of(
            Data.of(new byte[2][3]),
            Data.of(new char[2][3]),
            Data.of(new short[2][3]),
            Data.of(new long[2][3]),
            Data.of(new float[2][3]),
            Data.of(new int[2][0]));
    assertThat(others).extracting(Data::byteSize).containsExactly(6L, 12L, 12L, 48L, 24L, 0L);
    assertRefused(
        ErrorClass.BUFFER, "row 1 has 1 elements", () -> Data.of(new double[][] {{1, 2}, {3}}));
    assertRefused(ErrorClass.BUFFER, "row 0 is null", () -> Data.of(new double[1][]));
  }

  @MpiTest
  void theLibrarysMemoryIsReachedByCopying(Communicator world) {
    Data memory = Data.allocateFromLibrary(INT, 3);
    Data.of(new int[] {world.rank() + 1, 7}).copyTo(memory);
    world.allReduce(memory, Op.SUM);
    for (int i = 0; i < 3; i++) {
      // Enough garbage to be collected and freed, while the first must stay.
      Data.allocateFromLibrary(Datatype.BYTE, 33 << 20);
    }
    int[] values = {-1, -1, -1, -1};
    memory.copyTo(Data.of(values));
    assertThat(values).containsExactly(3, 14, 0, -1);
    assertRefused(ErrorClass.BUFFER, "copyTo", () -> memory.slice(1, 1).buffer());
    assertRefused(ErrorClass.TRUNCATE, "does not fit", () -> Data.of(values).copyTo(memory));
    assertRefused(ErrorClass.TYPE, "does not go with", () -> memory.copyTo(Data.of(new float[3])));
  }
}
