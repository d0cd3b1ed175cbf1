package io.gangway.compat.objects;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class LateReceiverTest {
  static final class Job {
    public static void main(String[] args) {
      Signals signals = new Signals(Path.of(args[0]));
      Mpi mpi = Mpi.init();
      Communicator world = mpi.world();
      if (world.rank() == 0) {
        world.sendObject(new byte[1_000_000], 1, 0);
        world.sendStringAsync("x".repeat(2_000_000), 1, 0).await();
        signals.raise("finishing");
      } else {
        signals.await("finishing");
        signals.await("never", Duration.ofMillis(100));
        System.out.println("got " + world.receiveObject(byte[].class, 0, 0).length);
        System.out.println("got " + world.receiveString(0, 0).length());
      }
      mpi.finish();
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void anObjectThatWasSentOutlastsTheShutdownTimeOut(MpiLauncher launcher, @TempDir Path folder) {
    assertThat(
            launcher
                .job()
                .environment("GANGWAY_SHUTDOWN_TIMEOUT", "1ms")
                .java(2, Job.class, folder.toString())
                .run()
                .assertSuccess()
                .output())
        .contains("got 1000000", "got 2000000")
        .doesNotContain("never completed");
  }
}
