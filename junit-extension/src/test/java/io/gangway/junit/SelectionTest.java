package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How declarations and settings shape a run, and which of them are refused. */
class SelectionTest {
  @TempDir private Path records;

  @ParameterizedTest
  @CsvSource({
    "wantsAnotherParameter, but no TestInfo",
    "hasABadVariable, 'needs NAME=value, but has \"NO_VALUE\"'",
    "hasNoRanks, 'positive counts, but has [0]'"
  })
  void aBadDeclarationIsNamed(String sample, String cause) {
    assertThat(SampleRun.of(records, Map.of(), sample).message(sample, FAILED)).contains(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "gangway.test.only, nompi, gangway.test.only=nompi matches none of [",
    "gangway.test.ranks, two, 'gangway.test.ranks holds \"two\"'",
    "gangway.test.debug, true, 'holds \"true\", but takes the number of one rank'",
    "gangway.test.mpirun, /no/such/mpirun, /no/such/mpirun is not an executable"
  })
  void aBadSettingFailsTheTest(String property, String value, String cause) {
    SampleRun run = SampleRun.of(records, Map.of(property, value), "passes");
    assertThat(run.message("passes", FAILED)).contains(cause);
  }

  @Test
  void aTestWhoseSizesAreAllLeftOutSaysSo() {
    SampleRun run = SampleRun.of(records, Map.of("gangway.test.ranks", " 1, 3 "), "passes");
    assertThat(run.message("passes", ABORTED)).contains("[2] ranks", "allows [1, 3]");
  }

  @Test
  void aJobMakesRoomForTheNextAtTheLimitOfKeptRanks() {
    Map<String, String> limit = Map.of("gangway.test.keep", "2");
    SampleRun run = SampleRun.of(records, limit, "passes", "findsTheEarlierJobGone");
    assertThat(run.message("findsTheEarlierJobGone", SUCCESSFUL)).isEmpty();
  }

  @Test
  void noLauncherAtAllIsAFailure() {
    JobResult result =
        MpiLauncher.all()
            .get(0)
            .job()
            .withoutLauncher()
            .java(1, ListLaunchers.class)
            .environment("PATH", records.toString())
            .withoutEnvironment("GANGWAY_TEST_MPIRUN")
            .run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stderr()).contains("No MPI launcher was found", "GANGWAY_TEST_MPIRUN");
  }

  @Test
  void theLastChoiceOfCollectorWins() {
    assertThat(JavaCommand.of(List.of("-XX:+UseParallelGC", "-XX:+UseG1GC"), "", records))
        .filteredOn(argument -> argument.endsWith("GC"))
        .containsExactly("-XX:+UseG1GC");
  }

  static final class ListLaunchers {
    public static void main(String[] args) {
      System.out.println(MpiLauncher.all());
    }
  }
}
