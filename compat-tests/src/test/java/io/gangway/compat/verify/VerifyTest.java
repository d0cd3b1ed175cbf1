package io.gangway.compat.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.analysis.Explanation;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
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

  /** Receives from many lines with each one's number as the tag, and in the end leaves all open. */
  static final class ManyLines {
    private static final int ROUNDS = 3000;

    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            for (int round = 1; round < ROUNDS; round++) {
              List<Request> requests = receiveEverywhere(mpi.world());
              requests.forEach(Request::cancel);
              requests.forEach(Request::await);
            }
            receiveEverywhere(mpi.world());
          });
    }

    /** Some calls have frames of the JDK, or hidden ones, between their line and Gangway. */
    private static List<Request> receiveEverywhere(Communicator world) throws Exception {
      Data none = Data.empty();
      Method method =
          Communicator.class.getMethod("receiveAsync", Data.class, int.class, int.class);
      Receive reference = world::receiveAsync;
      return List.of(
          world.receiveAsync(none, 0, line()),
          world.receiveAsync(none, 0, line()),
          reference.start(none, 0, line()),
          reference.start(none, 0, line()),
          (Request) method.invoke(world, none, 0, line()),
          (Request) method.invoke(world, none, 0, line()));
    }

    private static int line() {
      return new Throwable().getStackTrace()[1].getLineNumber();
    }

    private interface Receive {
      Request start(Data room, int source, int tag);
    }
  }

  @Test
  void eachLineKeepsItsOwnNameAfterManyCalls() {
    String report =
        job().environment("GANGWAY_VERIFY", "on").java(1, ManyLines.class).run().output();
    Pattern namesItsTag = Pattern.compile("tag (\\d+) in MPI_Irecv\\s+at \\S+Test.java:\\1\\)");
    assertThat(namesItsTag.matcher(report).results().map(side -> side.group(1)).distinct())
        .as(report)
        .hasSize(6);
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
  void aTraceBesideItShowsTheSameSends(@TempDir Path folder) throws IOException {
    JobResult result =
        job()
            .environment("GANGWAY_TRACE", folder.toString())
            .java(2, HeadToHead.class, "true")
            .run();
    assertThat(result.output())
        .contains("deadlock, which buffering can hide")
        .doesNotContain("done");
    StringWriter text = new StringWriter();
    try (Explanation trace = Explanation.of(folder, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      trace.writeText(new PrintWriter(text), false);
    }
    // What the ranks say to each other in order to verify is not in it.
    assertThat(text.toString()).contains("2 ranks", "0 received, 2 never received");
  }
}
