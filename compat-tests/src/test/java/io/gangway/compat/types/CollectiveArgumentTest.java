package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Blocks;
import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiTest;
import java.lang.reflect.Field;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.time.Duration;

/** Collectives whose arguments are wrong, awkward, or not the same on all ranks. */
class CollectiveArgumentTest {
  private static Data ints(int count) {
    return Data.of(new int[count]);
  }

  @MpiTest
  void badArgumentsAreRefusedBeforeTheCall(Communicator world) {
    int own = world.rank();
    Data readOnly = Data.of(Buffers.ints(2).asReadOnlyBuffer());
    assertRefused(ErrorClass.ROOT, "no rank 2", () -> world.broadcast(ints(1), 2));
    assertRefused(ErrorClass.ROOT, "no rank -1", () -> world.reduceAsync(ints(1), Op.SUM, -1));
    assertRefused(ErrorClass.COUNT, "too short", () -> world.allGather(ints(2), ints(3)));
    assertRefused(ErrorClass.COUNT, "too short", () -> world.scatter(ints(3), ints(2), own));
    assertRefused(ErrorClass.COUNT, "too short", () -> world.allReduce(ints(2), ints(1), Op.SUM));
    assertRefused(ErrorClass.COUNT, "shared equally", () -> world.allToAll(ints(3)));
    assertRefused(ErrorClass.COUNT, "shared equally", () -> world.reduceScatter(ints(3), Op.SUM));
    assertRefused(ErrorClass.COUNT, "3 blocks", () -> world.allGather(ints(9), Blocks.of(1, 1, 1)));
    assertRefused(
        ErrorClass.COUNT, "reach item 4", () -> world.gather(ints(3), Blocks.of(2, 2), own));
    assertRefused(
        ErrorClass.COUNT, "block of 2", () -> world.allGather(ints(1), ints(4), Blocks.of(2, 2)));
    assertRefused(ErrorClass.COUNT, "cannot have -1", () -> Blocks.of(1, -1));
    Blocks apart = Blocks.of(new int[] {1, 1}, new int[] {0, 2});
    assertRefused(
        ErrorClass.COUNT, "follow each other", () -> world.reduceScatter(ints(3), apart, Op.SUM));
    assertRefused(ErrorClass.COUNT, "1 parts", () -> world.allToAll(new Data[] {ints(1)}));
    Data[] ones = {ints(1), ints(1)};
    assertRefused(
        ErrorClass.COUNT, "block of 2", () -> world.allToAll(ones, new Data[] {ints(2), ints(2)}));
    assertRefused(
        ErrorClass.TYPE, "does not go with", () -> world.allGather(ints(1), Data.of(new float[2])));
    assertRefused(
        ErrorClass.TYPE,
        "does not go with",
        () -> world.scan(ints(1), Data.of(new long[1]), Op.SUM));
    assertRefused(ErrorClass.BUFFER, "read-only", () -> world.allReduce(readOnly, Op.SUM));
    assertRefused(
        ErrorClass.BUFFER, "read-only", () -> world.allToAll(new Data[] {readOnly, readOnly}));
    assertRefused(
        ErrorClass.OP,
        "say what the bytes hold",
        () -> world.allReduce(Data.of(Buffers.bytes(8)), Op.SUM));
    assertRefused(ErrorClass.OP, "only one-sided", () -> world.allReduce(1, Op.REPLACE));
    Communicator closed = world.duplicate();
    closed.close();
    assertRefused(ErrorClass.COMMUNICATOR, "closed", closed::barrier);
    assertRefused(ErrorClass.COMMUNICATOR, "closed", () -> closed.allToAllAsync(ones));
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
  }

  /** Data that has been used once takes a shorter path, which must refuse and copy as much. */
  @MpiTest
  void anAllReduceTreatsKnownDataAsItDoesNewData(Communicator world) {
    IntBuffer numbers = Buffers.ints(6);
    Data all = Data.of(numbers);
    Data first = all.slice(0, 2);
    Data overlapping = all.slice(1, 2);
    Data last = all.slice(4, 2);
    Data one = all.slice(3, 1);
    Data floats = Data.of(Buffers.floats(2));
    Data readOnly = Data.of(Buffers.ints(2).asReadOnlyBuffer());
    Communicator closed = world.duplicate();
    closed.close();
    for (int round = 0; round < 2; round++) {
      numbers.put(0, new int[] {1, 2, 3, 4, 5, 6});
      world.allReduce(readOnly, last, Op.SUM);
      world.allReduce(floats, Op.SUM);
      world.allReduce(first, last, Op.SUM);
      world.allReduce(first, overlapping, Op.SUM);
      world.allReduce(one, Op.SUM);
      world.allReduce(one, last, Op.SUM);
      assertThat(numbers).isEqualTo(IntBuffer.wrap(new int[] {1, 2, 4, 8, 16, 4}));
    }
    assertRefused(ErrorClass.COUNT, "too short", () -> world.allReduce(first, one, Op.SUM));
    assertRefused(ErrorClass.TYPE, "does not go", () -> world.allReduce(first, floats, Op.SUM));
    assertRefused(ErrorClass.BUFFER, "read-only", () -> world.allReduce(first, readOnly, Op.SUM));
    assertRefused(ErrorClass.OP, "only one-sided", () -> world.allReduce(first, Op.REPLACE));
    assertRefused(ErrorClass.OP, "MPI_FLOAT", () -> world.allReduce(floats, Op.BITWISE_OR));
    assertRefused(ErrorClass.COMMUNICATOR, "closed", () -> closed.allReduce(first, Op.SUM));
  }

  @MpiTest
  void bothSidesMayShareMemory(Communicator world) {
    int base = 10 * world.rank();
    IntBuffer values = Buffers.ints(3).put(0, new int[] {base + 1, base + 2, base + 3});
    Data all = Data.of(values);
    world.allReduce(all.slice(0, 2), all.slice(1, 2), Op.SUM);
    assertThat(values).isEqualTo(IntBuffer.wrap(new int[] {base + 1, 12, 14}));
    Data[] parts = {all.slice(0, 1), all.slice(1, 1)};
    world.allToAll(parts, new Data[] {parts[1], parts[0]});
    assertThat(values)
        .isEqualTo(IntBuffer.wrap(base == 0 ? new int[] {11, 1, 14} : new int[] {12, 12, 14}));
  }

  @MpiTest
  void aBarrierWaitsForTheLastRank(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    if (world.rank() == 0) {
      Request barrier = world.barrierAsync();
      assertThat(barrier.await(Duration.ofMillis(20))).isEmpty();
      signals.raise("tested");
      barrier.await();
      signals.raise("arriving");
    } else {
      signals.await("tested");
      world.barrierAsync().await();
    }
    world.barrier();
    assertThat(signals.isRaised("arriving")).isTrue();
  }

  @MpiTest(ranks = 3, environment = "GANGWAY_CHECK_COLLECTIVES=on", libraries = OnePerFamily.class)
  void theCheckPassesCorrectCalls(Communicator world) {
    CollectivePropertyTest.all(world, Trial.Form.BLOCKING, 4, 1);
    CollectivePropertyTest.all(world, Trial.Form.ASYNC, 4, 1);
    int[] values = {world.rank(), 5};
    try (Datatype two = Datatype.INT.contiguous(2)) {
      world.broadcast(Data.of(values).as(world.rank() == 1 ? two : Datatype.INT), 1);
    }
    assertThat(values).containsExactly(1, 5);
  }

  @MpiTest(ranks = 3, environment = "GANGWAY_CHECK_COLLECTIVES=on", libraries = OnePerFamily.class)
  void theCheckOfManyRanksGivesTheSameVerdicts(Communicator world)
      throws ReflectiveOperationException {
    Field most =
        Class.forName("io.gangway.internal.collectives.CollectiveCheck")
            .getDeclaredField("mostSwapping");
    most.setAccessible(true);
    int usual = most.getInt(null);
    most.setInt(null, 1);
    try {
      theCheckPassesCorrectCalls(world);
      summariesShowDifferences(world);
    } finally {
      most.setInt(null, usual);
    }
  }

  private static void summariesShowDifferences(Communicator world) {
    boolean odd = world.rank() == 1;
    ErrorClass differs = ErrorClass.NOT_SAME;
    assertRefused(
        differs,
        odd
            ? "this rank calls MPI_Bcast with root 2 on 4 bytes, but rank 2 calls MPI_Bcast with root 0"
            : "but rank 1 calls MPI_Bcast with root 2 on 4 bytes",
        () -> world.broadcast(ints(1), odd ? 2 : 0));
    assertRefused(differs, "on 12 bytes", () -> world.allReduce(ints(odd ? 3 : 2), Op.SUM));
    assertRefused(differs, "MPI_Barrier", odd ? world::barrier : () -> world.allGather(ints(3)));
    assertRefused(
        differs,
        "a part that its receiver does not expect",
        () -> world.gather(ints(odd ? 2 : 1), ints(3), Blocks.of(1, 1, 1), 0));
    world.broadcast(odd ? Data.of(Buffers.bytes(4)) : ints(1), 0);
    assertRefused(
        differs,
        "types that differ",
        () -> world.broadcastAsync(odd ? Data.of(new float[1]) : ints(1), 0).await());
    try (Communicator side = world.split(odd ? 1 : 0, 0);
        Communicator inter = side.createInter(0, world, odd ? 0 : 1, 7)) {
      assertThat(inter.allReduce(1, Op.SUM)).isEqualTo(odd ? 2 : 1);
      assertRefused(differs, "but remote rank", () -> inter.allReduce(1, odd ? Op.MAX : Op.SUM));
    }
    world.barrier();
  }

  @MpiTest(ranks = 3, environment = "GANGWAY_CHECK_COLLECTIVES=on", libraries = OnePerFamily.class)
  void theCheckSaysWhoDiffers(Communicator world) {
    boolean odd = world.rank() == 1;
    ErrorClass differs = ErrorClass.NOT_SAME;
    assertRefused(
        differs,
        "rank 1 calls MPI_Bcast with root 2 on 1 MPI_INT32_T; ranks 0, 2 call MPI_Bcast with root 0",
        () -> world.broadcast(ints(1), odd ? 2 : 0));
    assertRefused(
        differs,
        "rank 1 calls MPI_Allreduce in place by MPI_SUM on 3 ",
        () -> world.allReduce(ints(odd ? 3 : 2), Op.SUM));
    assertRefused(differs, "by MPI_MAX", () -> world.allReduce(1, odd ? Op.MAX : Op.SUM));
    assertRefused(
        differs, "1 MPI_FLOAT;", () -> world.broadcast(odd ? Data.of(new float[1]) : ints(1), 0));
    assertRefused(
        differs,
        "rank 1 calls MPI_Barrier;",
        odd ? world::barrier : () -> world.allGather(ints(3)));
    assertRefused(
        differs,
        world.rank() == 2
            ? "two other ranks"
            : "rank 1 sends 2 MPI_INT32_T to rank 0, which expects 1",
        () -> world.gather(ints(odd ? 2 : 1), ints(3), Blocks.of(1, 1, 1), 0));
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(3);
    assertRefused(
        differs,
        "rank 1 calls MPI_Ibcast with root 0 on 1 MPI_FLOAT;",
        () -> world.broadcastAsync(odd ? Data.of(new float[1]) : ints(1), 0).await());
    world.barrier();
  }
}
