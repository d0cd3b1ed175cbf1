package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs that start MPI through package {@code mpi}, each in a job of its own. */
@Tag("slow")
class ClassicJobTest {
  private static final String PROGRAM = "mpi.bench.OldProgram";
  private static final String ONE_PER_FAMILY = "io.gangway.compat.support.OnePerFamily#launchers";

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void runsFromInitToFinalize(MpiLauncher launcher) {
    JobResult result = launcher.job().java(2, PROGRAM, "finish").run().assertSuccess();
    assertThat(result.stdout())
        .contains(
            "before: MPI is not initialized.",
            "level asked for: true",
            "again: MPI is already initialized.",
            "sum: 3",
            "freed receives got: 4 5",
            "after: MPI is finalized.");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void anotherThreadOrAShutdownHookMayFinalize(MpiLauncher launcher) {
    JobResult result = launcher.job().java(3, "mpi.bench.LateFinalize").run().assertSuccess();
    assertThat(result.stdout())
        .contains("rank 0 finalized: true", "rank 1 finalized: true", "rank 2 finalized: true");
    assertThat(result.stderr()).doesNotContain("gangway:");
  }

  @ParameterizedTest
  @MethodSource(ONE_PER_FAMILY)
  void errorsAreFatalAndShowTheStack(MpiLauncher launcher) {
    JobResult result = launcher.job().java(2, PROGRAM, "fail").run();
    assertThat(result.exitCode()).as(result.output()).isEqualTo(MPI.ERR_RANK);
    assertThat(result.output())
        .contains("there is no rank 7", "at " + PROGRAM + ".main")
        .doesNotContain("caught");
  }

  @ParameterizedTest
  @MethodSource(ONE_PER_FAMILY)
  void exitWithoutFinalizeEndsTheJob(MpiLauncher launcher) {
    JobResult result = launcher.job().java(2, PROGRAM, "exit").run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.stdout()).contains("sum: 3").doesNotContain("after:");
  }
}
