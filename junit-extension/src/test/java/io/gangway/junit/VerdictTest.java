package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What JUnit is told when something goes wrong on the ranks. All tests look at one run. */
class VerdictTest {
  @TempDir private static Path records;
  private static SampleRun run;

  @BeforeAll
  static void runSamples() {
    run =
        SampleRun.of(
            records,
            Map.of(),
            "passes",
            "skips",
            "failsOnRankOne",
            "hangs",
            "crashesOnRankOne",
            "skipsOnRankOne",
            "causesNoJniWarning",
            "causesAJniWarning",
            "cannotStart",
            "leavesAMessage",
            "makesNoMistake",
            "spoilsTheFinish");
  }

  @Test
  void anInvocationIsNamedAfterItsLibraryAndSize() {
    assertThat(run.message("passes", SUCCESSFUL)).isEmpty();
    assertThat(run.displayName("passes"))
        .matches("(openmpi|mpich|mvapich|intelmpi)-[\\d.]+, 2 ranks");
  }

  @Test
  void aJobServesTestsUntilOneFails() {
    List<Long> first = SampleRun.pids(records, "passes");
    // A launcher that also has the standard ABI gives a second job.
    assertThat(first).hasSizeBetween(2, 4).doesNotContain(ProcessHandle.current().pid());
    assertThat(SampleRun.pids(records, "skips")).containsAll(first);
    assertThat(SampleRun.pids(records, "failsOnRankOne")).containsAll(first);
    assertThat(SampleRun.pids(records, "hangs")).isNotEmpty().doesNotContainAnyElementsOf(first);
  }

  @Test
  void aFailedAssumptionOnAnyRankSkipsWithItsReason() {
    assertThat(run.message("skips", ABORTED)).contains("needs three ranks");
    assertThat(run.message("skipsOnRankOne", ABORTED)).contains("only rank 0 can");
  }

  @Test
  void aFailureShowsItsRankAndDoesNotWaitForTheStuckOnes() {
    assertThat(run.message("failsOnRankOne", FAILED))
        .containsSubsequence(
            "2 ranks: rank 1 threw",
            "rank 1 failed:",
            "[the rank]",
            "at io.gangway.junit.Samples.failsOnRankOne(Samples.java:",
            "rank 0 had not finished:",
            "rank 1 printed:\nprinted by 1")
        .doesNotContain("timed out", "rank 0 failed", "RankMain");
  }

  @Test
  void aHangShowsWhereEachRankIs() {
    assertThat(run.message("hangs", FAILED))
        .containsSubsequence(
            "timed out after 2 s",
            "rank 0 had not finished:",
            "Samples.waitsForAMessage(",
            "rank 1 had not finished:",
            "Samples.waitsInABarrier(");
  }

  @Test
  void aCrashShowsTheRanksOutputAndWhereItHappened() {
    assertThat(run.message("crashesOnRankOne", FAILED))
        .containsSubsequence(
            "rank 1 ended during the test",
            "rank 1 crashed in:",
            "Samples.crashesOnRankOne",
            "rank 1 printed:",
            "about to crash",
            "SIGSEGV");
  }

  @Test
  void aJniWarningFailsTheTestThatCausedIt() {
    assertThat(run.message("causesNoJniWarning", SUCCESSFUL)).isEmpty();
    assertThat(run.message("causesAJniWarning", FAILED))
        .contains("-Xcheck:jni printed a warning", "without checking exceptions");
  }

  @Test
  void aJvmThatCannotStartSaysWhy() {
    assertThat(run.message("cannotStart", FAILED))
        .contains("while the job was starting", "Unrecognized VM option 'NoSuchOption'");
  }

  @Test
  void aVerifiedTestFailsWithTheReportOfItsMistake() {
    assertThat(run.message("leavesAMessage", FAILED))
        .containsSubsequence(
            "2 ranks: gangway: verify: a message was never received\n",
            "rank 1 waits in MPI_Send",
            "Samples.leavesAMessage(Samples.java:",
            "Cure: ");
    assertThat(run.message("makesNoMistake", SUCCESSFUL)).isEmpty();
  }

  @Test
  void aFailureWhileFinishingFailsTheRun() {
    assertThat(run.message("spoilsTheFinish", SUCCESSFUL)).isEmpty();
    assertThat(run.overall().getThrowable().orElseThrow())
        .hasStackTraceContaining("failed while it was finishing (exit code 7)");
  }

  @Test
  void noRankOutlivesTheRun() {
    assertThat(SampleRun.pids(records, "")).isNotEmpty().allSatisfy(SampleRun::assertEnds);
  }
}
