package io.gangway.compat.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Mpi;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How jobs start and end. */
@Tag("slow")
class LifeCycleTest {
  private static final String FAMILIES = "io.gangway.compat.support.OnePerFamily#launchers";

  private static JobResult failing(MpiLauncher launcher, String program) {
    JobResult result = launcher.job().java(2, EndingJobs.class, program).run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.output())
        .doesNotContain("passed the barrier", "fatal error has been detected");
    return result;
  }

  private static JobResult preloading(MpiLauncher launcher, String source, String program) {
    String layer = "LD_PRELOAD=" + CCompiler.sharedLibrary(launcher, source);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    return launcher
        .job()
        .command(2, "env", layer, java, "-cp", classPath, EndingJobs.class.getName(), program)
        .run()
        .assertSuccess();
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void aThrowOnOneRankEndsTheJobWithItsStackTrace(MpiLauncher launcher) {
    assertThat(failing(launcher, "throw").stderr())
        .contains("rank 1", "IllegalStateException: planted", "EndingJobs.explode");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void soDoesAnUncaughtExceptionAfterInit(MpiLauncher launcher) {
    assertThat(failing(launcher, "uncaught").stderr()).contains("rank 1", "planted");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void anExitOnOneRankEndsTheJob(MpiLauncher launcher) {
    assertThat(failing(launcher, "exit").stderr()).contains("rank 1: exiting before Mpi.finish()");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void abortEndsTheJobWithItsStatus(MpiLauncher launcher) {
    assertThat(failing(launcher, "abort").exitCode()).isEqualTo(5);
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void finishDeliversWhatItCanAndReportsTheRest(MpiLauncher launcher, @TempDir Path folder) {
    JobResult result =
        launcher.job().java(2, EndingJobs.class, "leftovers", folder.toString()).run();
    assertThat(result.assertSuccess().stdout().split("ended well", -1)).hasSize(3);
    assertThat(result.stderr())
        .contains(
            "rank 0: finishing with requests that never completed",
            "MPI_Issend (peer 1, tag 99, 500000 bytes)",
            "rank 1: finishing with messages that were never received",
            "message (peer 0, tag 96, 500000 bytes)",
            "tag 95, 500000 bytes)",
            "MPI_Irecv (peer 1, tag 98, 4 bytes)",
            "nobody waited for MPI_Irecv (peer 1, tag 97")
        .doesNotContain("tag 7,");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aRankMayFinishLongBeforeAnotherWhoseEngineStillPolls(
      MpiLauncher launcher, @TempDir Path folder) {
    JobResult result =
        launcher.job().tcp().java(2, EndingJobs.class, "late", folder.toString()).run();
    assertThat(result.assertSuccess().stderr()).doesNotContain("gangway:");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void soItMayWithProgressOff(MpiLauncher launcher, @TempDir Path folder) {
    JobBuilder job = launcher.job().tcp().environment("GANGWAY_PROGRESS", "off");
    JobResult result = job.java(2, EndingJobs.class, "late", folder.toString()).run();
    assertThat(result.assertSuccess().stderr()).doesNotContain("gangway:");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aLowerThreadLevelGetsOneNoticeAndTheJobRuns(MpiLauncher launcher) {
    assertThat(preloading(launcher, "/c/grants_single.c", "single").stderr())
        .containsOnlyOnce("asked for thread level SERIALIZED, but the MPI library grants only");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void anErrorOnTheEnginesThreadReachesTheProgram(MpiLauncher launcher) {
    assertThat(preloading(launcher, "/c/failing_poll.c", "engine").exitCode()).isZero();
  }

  @Test
  void aBadSettingNamesItselfAndWhatIsAllowed() {
    assertThatThrownBy(Mpi.builder().progressBudget(2)::init)
        .hasMessageContainingAll("GANGWAY_PROGRESS_BUDGET", "2.0", "at most 100%");
  }
}
