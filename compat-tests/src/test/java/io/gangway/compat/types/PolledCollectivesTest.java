package io.gangway.compat.types;

import static io.gangway.compat.types.Checks.withCountLimit;
import static io.gangway.compat.types.CollectivePropertyTest.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.CollectiveMode;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Duplication;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.OnePerInstallation;
import io.gangway.compat.types.Trial.Form;
import io.gangway.junit.MpiTest;
import io.gangway.junit.RunningJob;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Arrays;
import java.util.Map;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** {@code GANGWAY_COLLECTIVES=polled}. The tests on ranks share one job on each library. */
class PolledCollectivesTest {
  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(
      ranks = 3,
      environment = "GANGWAY_COLLECTIVES= Polled",
      libraries = OnePerInstallation.class,
      timeoutSeconds = 20)
  @interface Polled {}

  @Test
  void aRankInTheOtherModeIsReported() {
    try (RunningJob job =
        OneLibrary.launcher()
            .job()
            .environment("GANGWAY_WATCHDOG", "100ms")
            .java(1, InMode.class, "POLLED")
            .java(1, InMode.class, "LIBRARY")
            .start()) {
      job.awaitOutput("rank 0: this rank has GANGWAY_COLLECTIVES=polled");
      assertThat(job.output()).contains("to all, or to none").doesNotContain("passed");
    }
  }

  static final class InMode {
    public static void main(String[] args) {
      Mpi.builder()
          .collectives(CollectiveMode.valueOf(args[0]))
          .run(
              mpi -> {
                mpi.world().barrier();
                System.out.println("passed");
              });
    }
  }

  /** The library's blocking functions would match none of these, and the test would time out. */
  @Polled
  void aBlockingCallIsTheNonBlockingOne(Communicator world, Mpi mpi) throws MPIException {
    int[] classic = {world.rank()};
    int[] parts = {world.rank(), world.rank(), world.rank()};
    int[] got = new int[3];
    Data[] out = new Data[3];
    Data[] in = new Data[3];
    Arrays.setAll(out, peer -> Data.of(parts).slice(peer, 1));
    Arrays.setAll(in, peer -> Data.of(got).slice(peer, 1));
    Communicator twin;
    if (world.rank() == 0) {
      // The second call takes the path of data whose address is known.
      assertThat(world.allReduce(1.0, Op.SUM) + world.allReduce(1.0, Op.SUM)).isEqualTo(6);
      world.allToAll(out, in);
      twin = world.duplicate();
      MPI.COMM_WORLD.allReduce(classic, 1, MPI.INT, MPI.SUM);
    } else {
      world.allReduceAsync(Data.of(new double[] {1}), Op.SUM).await();
      world.allReduceAsync(Data.of(new double[] {1}), Op.SUM).await();
      world.allToAllAsync(out, in).await();
      boolean openMpi = mpi.library().name().equals("Open MPI");
      twin = openMpi ? world.duplicate() : world.duplicateAsync().communicator();
      mpi.world().allReduceAsync(Data.of(classic), Op.SUM).await();
    }
    assertThat(got).containsExactly(0, 1, 2);
    assertThat(classic).containsExactly(3);
    assertThat(twin.allReduce(1, Op.SUM)).isEqualTo(3);
    twin.close();
  }

  @Polled
  void everyCollectiveKeepsItsResult(Communicator world) throws Exception {
    for (int round = 0; round < 4; round++) {
      all(world, Form.BLOCKING, 6, round);
    }
    all(world, Form.BLOCKING, 10_000, 0);
    withCountLimit(3, () -> all(world, Form.BLOCKING, 7, 100));
  }

  @Polled
  void constructorsAndCollectivesMayFollowAnOpenDuplicate(Communicator world) {
    Duplication open = world.duplicateAsync();
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(3);
    try (Communicator part = world.split(world.rank() % 2, 0);
        Communicator hinted = world.duplicate(Map.of());
        Communicator late = open.communicator();
        Communicator inter = part.createInter(0, hinted, 1 - world.rank() % 2, 0);
        Communicator twin = inter.duplicate();
        Communicator merged = twin.merge(world.rank() == 1)) {
      assertThat(part.size()).isEqualTo(world.rank() == 1 ? 1 : 2);
      assertThat(twin.allReduce(1, Op.SUM)).isEqualTo(3 - part.size());
      assertThat(late.allReduce(merged.rank(), Op.SUM)).isEqualTo(3);
    }
  }

  /** With two ranks, both neighbours are one rank, whose parts some non-blocking forms swap. */
  @Polled
  void aDuplicateKeepsItsGridAndASmallRingItsOrder(Communicator world) {
    Communicator ring =
        world.createCartesian(new int[] {2}, new boolean[] {true}, false).orElse(null);
    if (ring != null) {
      try (ring;
          Communicator twin = ring.duplicate();
          Communicator point = ring.subgrid(false)) {
        // On MPICH only some ranks make a second call for this, which must not wait for the rest.
        assertThat(point.size()).isOne();
        int[] got = new int[2];
        twin.neighborAllToAll(Data.of(new int[] {1, 2}), Data.of(got));
        assertThat(got).containsExactly(2, 1);
      }
    }
  }

  @Polled
  void messagesOutlastTheirFewPolls(Communicator world) {
    int next = (world.rank() + 1) % 3;
    int previous = (world.rank() + 2) % 3;
    for (int length : new int[] {1, 100_000}) {
      int[] token = new int[length];
      for (int lap = 0; lap < 20; lap++) {
        if (world.rank() > 0) {
          world.receive(Data.of(token), previous, 0);
        }
        token[length - 1]++;
        world.send(Data.of(token), next, 0);
        if (world.rank() == 0) {
          world.receive(Data.of(token), previous, 0);
          assertThat(token[length - 1]).isEqualTo(3 * (lap + 1));
        }
      }
    }
  }
}
