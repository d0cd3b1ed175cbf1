package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that a test has to itself. Shells stand in for ranks where MPI does not matter. */
class JobTest {
  private static final String STUBBORN = "trap '' TERM HUP INT; echo up; exec sleep 600";

  @TempDir private Path folder;

  private static JobBuilder job() {
    return MpiLauncher.all().get(0).job();
  }

  @Test
  void programsShareAJobAndGetTheirWordsAsWritten() throws IOException {
    JobResult result =
        job()
            .command(2, "echo", "a  b; $HOME")
            .command(1, "sh", "-c", "echo \"$WORD in $(pwd -P)\" >&2")
            .environment("WORD", "third")
            .directory(folder)
            .run()
            .assertSuccess();
    assertThat(result.stdout().lines()).containsExactly("a  b; $HOME", "a  b; $HOME");
    assertThat(result.stderr()).contains("third in " + folder.toRealPath());
  }

  @Test
  void aFailedJobHasItsExitCodeAndOutput() {
    JobResult result = job().withoutLauncher().command(1, "sh", "-c", "cat; echo no; exit 3").run();
    assertThat(result).isEqualTo(new JobResult(3, "no\n", ""));
    assertThatThrownBy(result::assertSuccess).hasMessageContainingAll("exit code 3", "no");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void closingEndsRanksThatIgnoreSignals(MpiLauncher launcher) {
    List<ProcessHandle> processes;
    try (RunningJob job = launcher.job().command(2, "sh", "-c", STUBBORN).start()) {
      job.awaitOutput("up\nup");
      processes = job.processes();
    }
    assertThat(processes).hasSizeGreaterThan(2).allSatisfy(p -> SampleRun.assertEnds(p.pid()));
  }

  @Test
  void theTimeLimitEndsAJobThatNobodyWaitsFor() {
    try (RunningJob job =
        job().command(1, "sleep", "600").timeLimit(Duration.ofMillis(500)).start()) {
      SampleRun.assertEnds(job.launcher().pid());
      assertThatThrownBy(job::await).hasMessageContaining("time limit of 0.5 s");
    }
  }

  @Test
  void aSignalReachesOnlyTheJobsProcesses() {
    String script = "trap 'echo caught; exit 5' USR1; echo up; while :; do sleep 0.05; done";
    try (RunningJob job = job().withoutLauncher().command(1, "sh", "-c", script).start()) {
      job.awaitOutput("up");
      assertThatThrownBy(() -> job.signal(ProcessHandle.current().pid(), "CONT"))
          .hasMessageContaining("not a running part of this job");
      job.signal("USR1");
      assertThatThrownBy(() -> job.awaitOutput("more"))
          .hasMessageContainingAll("exit code 5", "never printed \"more\"", "caught");
    }
  }

  @Test
  void anImpossibleJobIsRefused() {
    assertThatThrownBy(() -> job().run()).hasMessageContaining("no ranks");
    assertThatThrownBy(() -> job().command(0, "true")).hasMessageContaining("at least one rank");
    assertThatThrownBy(() -> job().command(2, "true").withoutLauncher().run())
        .hasMessageContaining("exactly one rank");
  }

  @Test
  void noRankSurvivesAKilledHost() {
    JobBuilder host = job().withoutLauncher();
    host.java(1, SampleRun.class, folder.toString(), "waitsForEver");
    try (RunningJob running = host.environment("GANGWAY_TEST_MPIRUN", firstLauncher()).start()) {
      SampleRun.eventually(() -> SampleRun.pids(folder, "waitsForEver").size() == 2);
      assertAllEndWithTheirHost(running);
    }
  }

  @Test
  void noProgramSurvivesAKilledHost() {
    JobBuilder host = job().withoutLauncher().java(1, StubbornHost.class);
    try (RunningJob running = host.environment("GANGWAY_TEST_MPIRUN", firstLauncher()).start()) {
      running.awaitOutput("started");
      assertAllEndWithTheirHost(running);
    }
  }

  private static String firstLauncher() {
    return MpiLauncher.all().get(0).path().toString();
  }

  /** Checks while the outer job is open, since closing it would end them too. */
  private static void assertAllEndWithTheirHost(RunningJob host) {
    List<ProcessHandle> processes = host.processes();
    host.signal("KILL");
    assertThat(processes).hasSizeGreaterThan(3).allSatisfy(p -> SampleRun.assertEnds(p.pid()));
  }

  static final class StubbornHost {
    public static void main(String[] args) {
      try (RunningJob job = job().command(2, "sh", "-c", STUBBORN).start()) {
        job.awaitOutput("up\nup");
        System.out.println("started");
        job.await();
      }
    }
  }
}
