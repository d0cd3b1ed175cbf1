package io.gangway.mpj.habits;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Predicate;
import mpi.MPI;
import mpi.Request;

/**
 * MPJ Express moves messages on threads of its own, so its programs expect them to arrive while a
 * rank computes. That rank returns to MPI only once the other has made a file, so the order of
 * events decides and not the clock.
 */
class ProgressTest extends OnWorld {
  private static final String NO_SINGLE_COPY = "OMPI_MCA_btl_vader_single_copy_mechanism=none";
  private static final Duration PATIENT = Duration.ofSeconds(30);

  /** The library that moves no large message by itself, if it may not copy between processes. */
  static final class Stalling implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.name().startsWith("openmpi-4");
    }
  }

  private static boolean appears(Path file, Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    while (!Files.exists(file) && System.nanoTime() - start < limit.toNanos()) {
      Thread.sleep(2);
    }
    return Files.exists(file);
  }

  /** Rank 0 starts its side of a large message and computes, while rank 1 blocks in the other. */
  private void expect(boolean moves, Path folder) throws Exception {
    for (int sender = 0; sender < 2; sender++) {
      Path computing = folder.resolve("computing " + sender);
      Path finished = folder.resolve("finished " + sender);
      int[] data = new int[125_000];
      Arrays.fill(data, rank);
      boolean moved = moves;
      if (rank == 0) {
        Request open =
            sender == 0
                ? world.Isend(data, 0, data.length, MPI.INT, 1, 0)
                : world.Irecv(data, 0, data.length, MPI.INT, 1, 0);
        Files.createFile(computing);
        moved = appears(finished, moves ? PATIENT : Duration.ofMillis(400));
        open.Wait();
      } else {
        assertThat(appears(computing, PATIENT)).isTrue();
        if (sender == 1) {
          world.Send(data, 0, data.length, MPI.INT, 0, 0);
        } else {
          world.Recv(data, 0, data.length, MPI.INT, 0, 0);
        }
        Files.createFile(finished);
      }
      world.Barrier();
      assertThat(moved).as("sent by rank %d while rank 0 computed", sender).isEqualTo(moves);
      assertThat(Arrays.stream(data).distinct()).containsExactly(sender);
    }
  }

  @MpiTest(environment = NO_SINGLE_COPY, libraries = Stalling.class)
  void messagesMoveWhileTheirRankComputes(Path folder) throws Exception {
    expect(true, folder);
  }

  @MpiTest(
      environment = {NO_SINGLE_COPY, "GANGWAY_PROGRESS=off"},
      libraries = Stalling.class)
  void withoutProgressTheyStall(Path folder) throws Exception {
    expect(false, folder);
  }
}
