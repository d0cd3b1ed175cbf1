package io.gangway.compat.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.SendMode;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.Signals;
import io.gangway.junit.JobResult;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Time limits while a rank may stand still in a debugger. */
class DebugSettingTest {
  private static final String AGENT =
      "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";

  @ParameterizedTest
  @CsvSource({"ON, false, true", "'', true, true", "off, true, false"})
  void theyKeepQuietByTheSettingOrElseByTheAgent(
      String setting, boolean agent, boolean quiet, @TempDir Path folder) {
    JobResult result =
        OneLibrary.launcher()
            .job()
            .environment("GANGWAY_DEBUG", setting)
            .jvmArgs(agent ? new String[] {AGENT} : new String[0])
            .java(2, Late.class, folder.toString(), String.valueOf(quiet))
            .run()
            .assertSuccess();
    if (quiet) {
      assertThat(result.stdout()).contains("received 42");
      assertThat(result.stderr()).doesNotContain("gangway:");
    } else {
      assertThat(result.stderr()).contains("has been blocked", "has waited", "never completed");
    }
  }

  /** Rank 1 is late for a collective, and then for a message that rank 0 sends as it finishes. */
  static final class Late {
    private static final Duration LIMIT = Duration.ofMillis(20);
    private static final long PAUSE_MILLIS = 500;

    public static void main(String[] args) {
      Signals signals = new Signals(Path.of(args[0]));
      Mpi.builder()
          .watchdog(LIMIT)
          .shutdownTimeout(LIMIT)
          .run(
              mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                  Thread other = new Thread(() -> askTheTimeUntil(mpi, signals));
                  other.start();
                  signals.raise("waiting");
                  world.barrier();
                  signals.raise("finishing");
                  other.join();
                  world.sendAsync(Data.of(new int[] {42}), 1, 0, SendMode.SYNCHRONOUS);
                  return;
                }
                signals.await("waiting");
                Thread.sleep(PAUSE_MILLIS);
                world.barrier();
                Thread.sleep(PAUSE_MILLIS);
                if (Boolean.parseBoolean(args[1])) {
                  int[] value = new int[1];
                  world.receive(Data.of(value), 0, 0);
                  System.out.println("received " + value[0]);
                }
              });
    }

    private static void askTheTimeUntil(Mpi mpi, Signals signals) {
      while (!signals.await("finishing", Duration.ofMillis(1))) {
        mpi.time();
      }
    }
  }
}
