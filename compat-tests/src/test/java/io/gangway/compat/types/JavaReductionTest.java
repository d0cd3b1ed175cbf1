package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.compat.support.Signals;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Reductions that are lambdas. {@link CollectivePropertyTest} has them in every collective. */
@AlsoOnUcx
class JavaReductionTest {
  @MpiTest(ranks = {1, 2, 3})
  void numbersCombineInRankOrder(Communicator world) {
    assertThat(world.allReduce(world.rank() + 0.5, Op.ofDoubles((a, b) -> b)))
        .isEqualTo(world.size() - 0.5);
    long[] values = LongStream.range(0, 100_000).map(i -> i + world.rank()).toArray();
    world.allReduce(Data.of(values), Op.ofLongs((a, b) -> a));
    assertThat(values).isEqualTo(LongStream.range(0, 100_000).toArray());
    assertRefused(
        ErrorClass.OP,
        "not defined on MPI_DOUBLE",
        () -> world.allReduce(1.0, Op.ofInts(Math::max)));
  }

  @MpiTest(ranks = 1)
  void localReductionsAndCommutativity() {
    Op minus = Op.ofInts((a, b) -> a - b);
    int[] inOut = {1, 2, 3};
    minus.reduceLocal(Data.of(new int[] {10, 20}), Data.of(inOut));
    assertThat(inOut).containsExactly(9, 18, 3);
    Data same = Data.of(Buffers.ints(1).put(0, 4));
    Op.SUM.reduceLocal(same, same);
    assertThat(same.buffer().getInt()).isEqualTo(8);
    assertRefused(ErrorClass.COUNT, "too short", () -> minus.reduceLocal(Data.of(inOut), same));
    assertThat(List.of(minus, minus.commutative(), Op.SUM, Op.REPLACE))
        .extracting(Op::isCommutative)
        .containsExactly(false, true, true, false);
  }

  @MpiTest
  void gapsAndRetainedBuffersAreHarmless(Communicator world) {
    List<ByteBuffer> kept = new ArrayList<>();
    try (Datatype type = Datatype.INT.indexedBlock(1, new int[] {-1, 1})) {
      Op op =
          Op.of(
              (input, inOut, count, given) -> {
                assertThat(given).isSameAs(type);
                kept.add(inOut);
                for (int i = 0; i < count; i++) {
                  int at = inOut.position() + i * (int) given.extent();
                  inOut.putInt(at - 4, input.getInt(at - 4) + inOut.getInt(at - 4));
                  inOut.putInt(at, 666);
                  inOut.putInt(at + 4, input.getInt(at + 4) * inOut.getInt(at + 4));
                }
              });
      IntBuffer values = Buffers.ints(6).put(0, new int[] {1, 2, 3, 4, 5, 6});
      world.allReduce(Data.of(values).at(4, type, 2), op);
      kept.forEach(buffer -> buffer.clear().put(new byte[buffer.capacity()]));
      assertThat(values).isEqualTo(IntBuffer.wrap(new int[] {2, 2, 9, 8, 5, 36}));
    }
  }

  @MpiTest(ranks = {2, 3})
  void aThrowReachesItsOwnCaller(Communicator world) {
    RuntimeException negative = new IllegalArgumentException("negative");
    AtomicBoolean threw = new AtomicBoolean();
    Op picky =
        Op.ofInts(
            (a, b) -> {
              if (a < 0) {
                threw.set(true);
                throw negative;
              }
              return a + b;
            });
    assertThat(catchThrowable(() -> world.allReduce(-1, picky)))
        .isSameAs(threw.get() ? negative : null);
    assertThat(world.allReduce(threw.getAndSet(false) ? 1 : 0, Op.SUM)).isPositive();

    int[] good = {1};
    Request failing = world.allReduceAsync(Data.of(new int[] {-1}), picky);
    world.allReduceAsync(Data.of(good), picky).await();
    assertThat(good).containsExactly(world.size());
    assertThat(catchThrowable(failing::await)).isSameAs(threw.get() ? negative : null);
    assertThat(world.allReduce(threw.get() ? 1 : 0, Op.SUM)).isPositive();
  }

  @MpiTest(ranks = 1)
  void errorsAndMpiCallsInALambdaAreReported(Communicator world) {
    Data one = Data.of(new int[1]);
    Op erring =
        Op.of(
            (input, inOut, count, type) -> {
              throw new StackOverflowError();
            });
    assertThat(catchThrowable(() -> erring.reduceLocal(one, one)))
        .isInstanceOf(MpiException.class)
        .hasCauseInstanceOf(StackOverflowError.class);
    Op calling = Op.ofInts((a, b) -> world.allReduce(a, Op.SUM));
    assertRefused(ErrorClass.OTHER, "runs inside MPI", () -> calling.reduceLocal(one, one));
    assertThat(world.allReduce(2, Op.SUM)).isEqualTo(2);
  }

  @MpiTest
  void theEngineRunsALambdaWhileTheProgramComputes(Communicator world, Path folder) {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Op noting =
        Op.ofInts(
            (a, b) -> {
              threads.add(Thread.currentThread());
              return a + b;
            });
    int[] value = {3};
    Signals signals = new Signals(folder);
    // The root has left MPI before the other rank's data exists.
    if (world.rank() == 1) {
      signals.await("started");
    }
    Request request = world.reduceAsync(Data.of(value), noting.commutative(), 0);
    signals.raise("started");
    while (!request.isDone()) {
      LockSupport.parkNanos(1_000_000);
    }
    if (world.rank() == 0) {
      assertThat(value).containsExactly(6);
      assertThat(threads).isNotEmpty().doesNotContain(Thread.currentThread());
    }
  }
}
