package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.SendMode;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Tag;

/** Rank 0 starts operations and never waits for them. A barrier ends each round of messages. */
@Tag("slow")
class DroppedRequestsTest {
  private static final int ROUND = 250;
  private static final int ROUNDS = 40;

  /** More than MPICH 4.0 has requests for. */
  private static final int VERY_MANY = 300_000;

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(environment = "GANGWAY_PROGRESS=manual", libraries = OnePerFamily.class)
  private @interface NoEngineTest {}

  private static void inRounds(
      Communicator world, int count, int round, IntConsumer drop, IntConsumer peer) {
    for (int i = 0; i < count; i++) {
      (world.rank() == 0 ? drop : peer).accept(i);
      if (i % round == round - 1) {
        world.barrier();
      }
    }
  }

  private static void assertFewStayOpen(
      Mpi mpi, Communicator world, IntConsumer drop, IntConsumer peer) {
    inRounds(world, ROUNDS * ROUND, ROUND, drop, peer);
    assertThat(mpi.progress().openRequests())
        .as("open requests, after %d rounds of %d delivered messages", ROUNDS, ROUND)
        .isLessThanOrEqualTo(10 * ROUND);
  }

  private static IntConsumer sends(Communicator world, SendMode mode) {
    return i -> world.sendAsync(Data.of(new int[] {i}), 1, 0, mode);
  }

  private static IntConsumer receivesInOrder(Communicator world) {
    int[] got = new int[1];
    Data data = Data.of(got);
    return i -> {
      world.receive(data, 0, 0);
      assertThat(got[0]).isEqualTo(i);
    };
  }

  @NoEngineTest
  void sendsDoNotPileUp(Mpi mpi, Communicator world) {
    assertFewStayOpen(mpi, world, sends(world, SendMode.STANDARD), receivesInOrder(world));
  }

  @NoEngineTest
  void synchronousSendsDoNotPileUp(Mpi mpi, Communicator world) {
    assertFewStayOpen(mpi, world, sends(world, SendMode.SYNCHRONOUS), receivesInOrder(world));
  }

  @MpiTest(environment = "GANGWAY_PROGRESS=off", libraries = OnePerFamily.class)
  void sendsDoNotPileUpWithProgressOff(Mpi mpi, Communicator world) {
    assertFewStayOpen(mpi, world, sends(world, SendMode.SYNCHRONOUS), receivesInOrder(world));
  }

  @NoEngineTest
  void objectSendsDoNotPileUp(Mpi mpi, Communicator world) {
    assertFewStayOpen(
        mpi,
        world,
        i -> world.sendObjectAsync(i, 1, 0),
        i -> assertThat(world.receiveObject(Integer.class, 0, 0)).isEqualTo(i));
  }

  @NoEngineTest
  void receivesDoNotPileUp(Mpi mpi, Communicator world) {
    assertFewStayOpen(
        mpi,
        world,
        i -> world.receiveAsync(Data.of(new int[1]), 1, 0),
        i -> world.send(Data.of(new int[] {i}), 0, 0));
  }

  @NoEngineTest
  void theLibraryNeverRunsOutOfRequests(Communicator world) {
    inRounds(world, VERY_MANY, 5_000, sends(world, SendMode.SYNCHRONOUS), receivesInOrder(world));
  }

  /** A program that calls MPI all the time leaves the engine no turn, as holding the gate does. */
  @MpiTest(libraries = OnePerFamily.class)
  void sendsDoNotPileUpWhileTheEngineIsKeptOut(Mpi mpi, Communicator world) {
    mpi.callNative(
        () ->
            assertFewStayOpen(
                mpi, world, sends(world, SendMode.SYNCHRONOUS), receivesInOrder(world)));
  }
}
