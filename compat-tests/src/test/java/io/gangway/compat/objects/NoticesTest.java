package io.gangway.compat.objects;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.compat.support.Signals;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rank says about a hang or a loss that only the program can cure. */
@Tag("slow")
class NoticesTest {
  /** Rank 1 joins the barrier once it has an answer, which rank 0 cannot give in the barrier. */
  static final class Reply {
    public static void main(String[] args) {
      Signals signals = new Signals(Path.of(args[0]));
      Mpi mpi = Mpi.init();
      Communicator world = mpi.world();
      if (world.rank() == 0) {
        world.receiveObjectAsync(byte[].class, 1, 5).thenRun(() -> world.sendObject("ok", 1, 6));
        mpi.callNative(
            () -> {
              signals.raise("shut in");
              world.barrier();
            });
      } else {
        signals.await("shut in");
        world.sendObject(new byte[100_000], 0, 5);
        world.receiveObject(String.class, 0, 6);
        world.barrier();
      }
      mpi.finish();
    }
  }

  /** Gives up on six receives, and comes back for those with even tags. */
  static final class Forsaking {
    public static void main(String[] args) throws Exception {
      Mpi mpi = Mpi.init();
      Communicator world = mpi.world();
      Request[] plain = new Request[2];
      CompletableFuture<?>[] objects = new CompletableFuture<?>[4];
      for (int i = 0; i < 2; i++) {
        plain[i] = world.receiveAsync(Data.empty(), 0, i);
        plain[i].toFuture().completeExceptionally(new TimeoutException());
        CompletableFuture<?> waited = world.receiveObjectAsync(String.class, 0, 2 + i);
        assertThatThrownBy(() -> waited.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        objects[i] = waited;
        objects[2 + i] = world.receiveObjectAsync(String.class, 0, 4 + i);
        assertThatThrownBy(objects[2 + i].thenRun(() -> {}).orTimeout(1, MILLISECONDS)::join)
            .hasCauseInstanceOf(TimeoutException.class);
      }
      for (int i = 0; i < 2; i++) {
        world.send(Data.empty(), 0, i);
        world.sendObject("text", 0, 2 + i);
        world.sendObject("text", 0, 4 + i);
      }
      CompletableFuture.allOf(objects).join();
      plain[0].await();
      objects[0].join();
      objects[2].join();
      mpi.finish();
    }
  }

  /** The library plays no part in these. */
  private static JobBuilder job() {
    return MpiLauncher.all().get(0).job().timeLimit(Duration.ofSeconds(20));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "manual"})
  void aRankWhoseCollectiveStarvesAReceiveSaysSo(String progress, @TempDir Path folder) {
    try (RunningJob job =
        job()
            .environment("GANGWAY_PROGRESS", progress)
            .environment("GANGWAY_WATCHDOG", "200ms")
            .java(2, Reply.class, folder.toString())
            .start()) {
      job.awaitOutput("GANGWAY_THREAD_LEVEL=multiple");
      assertThat(job.output())
          .containsPattern(
              "rank 0: .* is in MPI_Barrier.* receiveObjectAsync \\(peer 1, tag 5\\) gets no"
                  + " message.* non-blocking form");
    }
  }

  @Test
  void messagesThatNobodyCameBackForAreListed() {
    assertThat(job().java(1, Forsaking.class).run().assertSuccess().stderr())
        .contains("nobody collected", "tag 1,", "tag 3,", "tag 5,")
        .doesNotContain("tag 0,", "tag 2,", "tag 4,");
  }
}
