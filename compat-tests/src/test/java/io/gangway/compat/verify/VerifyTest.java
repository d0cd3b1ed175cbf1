package io.gangway.compat.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How verifying starts, and how it goes with the rest of Gangway. */
@Tag("slow")
class VerifyTest {
  /** Both ranks send first, which works while the library buffers. */
  static final class HeadToHead {
    public static void main(String[] args) {
      Mpi.builder()
          .verify(Boolean.parseBoolean(args[0]))
          .run(
              mpi -> {
                Communicator world = mpi.world();
                if (args.length > 1) {
                  mpi.callNative(() -> {});
                }
                world.send(Data.of(new int[1]), 1 - world.rank(), 0);
                world.receive(Data.of(new int[1]), 1 - world.rank(), 0);
                System.out.println("done");
              });
    }
  }

  private static JobBuilder job() {
    return OneLibrary.launcher().job();
  }

  @ParameterizedTest
  @CsvSource({"true, false, rank 1", "false, true, rank 0"})
  void aRankThatDoesNotVerifyIsNamed(String first, String second, String lacking) {
    JobResult result =
        job().java(1, HeadToHead.class, first).java(1, HeadToHead.class, second).run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.output())
        .containsOnlyOnce("gangway: verify: " + lacking + " did not answer")
        .contains("on every rank");
  }

  @Test
  void aShortWatchdogDoesNotCutTheRanksMeetingShort() {
    JobResult result =
        job().environment("GANGWAY_WATCHDOG", "1ms").java(2, HeadToHead.class, "true").run();
    assertThat(result.output()).contains("deadlock, which").doesNotContain("did not answer");
  }

  @Test
  void nativeCodeEndsWhatItCouldFalsify() {
    assertThat(job().java(2, HeadToHead.class, "true", "native").run().assertSuccess().output())
        .containsOnlyOnce("checks only buffers")
        .contains("VerifyTest.java:", "done");
  }

  @Test
  void aTraceIsRecordedBesideIt(@TempDir Path folder) {
    JobResult result =
        job()
            .environment("GANGWAY_TRACE", folder.toString())
            .java(2, HeadToHead.class, "true")
            .run();
    assertThat(result.output())
        .contains("deadlock, which buffering can hide")
        .doesNotContain("done");
    assertThat(folder.toFile().list()).hasSize(2);
  }
}
