package io.gangway.compat.hard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.analysis.Explanation;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that are killed, crowded, or given nowhere to write. */
@Tag("slow")
class HardConditionsTest {
  private static final String FAMILIES = "io.gangway.compat.support.OnePerFamily#launchers";

  /** A folder in which not even root can make a file. */
  private static final Path READ_ONLY = Path.of("/proc");

  @TempDir Path temporary;
  @TempDir Path trace;

  /** A job whose launcher, library and JVMs all keep their temporary files in one folder. */
  private JobBuilder job(MpiLauncher launcher) {
    return launcher
        .job()
        .environment("TMPDIR", temporary.toString())
        .withoutEnvironment("OMPI_MCA_orte_tmpdir_base")
        .withoutEnvironment("PRTE_MCA_prte_tmpdir_base")
        .jvmArgs("-Djava.io.tmpdir=" + temporary);
  }

  /** Stops a job in the midst of its messages, and looks at what is left before any cleaning up. */
  private JobResult stop(MpiLauncher launcher, BiConsumer<RunningJob, List<ProcessHandle>> how)
      throws Exception {
    JobBuilder builder = job(launcher).environment("GANGWAY_TRACE", trace.toString());
    try (RunningJob job = builder.java(2, HardJobs.class, "talk").start()) {
      job.awaitOutput("rank 0 is busy");
      job.awaitOutput("rank 1 is busy");
      List<ProcessHandle> all = job.processes();
      List<ProcessHandle> ranks =
          all.stream().filter(one -> one.info().command().orElse("").endsWith("/java")).toList();
      assertThat(ranks).hasSize(2);
      how.accept(job, ranks);
      JobResult result = job.await();
      for (ProcessHandle process : all) {
        awaitEnd(process);
      }
      try (Stream<Path> left = Files.walk(temporary)) {
        assertThat(left).containsExactly(temporary);
      }
      assertWholeTrace();
      return result;
    }
  }

  /** A zombie has ended, although a container's first process may never collect it. */
  private static void awaitEnd(ProcessHandle process) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    while (process.info().command().isPresent()) {
      assertThat(deadline - System.nanoTime()).as("%s is left", process.info()).isPositive();
      Thread.sleep(20);
    }
  }

  private void assertWholeTrace() throws IOException {
    StringWriter text = new StringWriter();
    try (Explanation explanation =
        Explanation.of(trace, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      explanation.writeJson(text, false);
    }
    JsonObject json = JsonParser.parseString(text.toString()).getAsJsonObject();
    JsonObject totals = json.getAsJsonObject("totals");
    assertThat(json.get("tracedRanks").getAsInt()).isEqualTo(2);
    assertThat(totals.get("collectives").getAsInt()).isEqualTo(1);
    assertThat(totals.get("messages").getAsInt()).isGreaterThanOrEqualTo(2 * HardJobs.EXCHANGES);
    assertThat(totals.get("neverReceived").getAsInt()).isLessThanOrEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aKilledRankEndsTheJobAndLeavesOnlyTheTrace(MpiLauncher launcher) throws Exception {
    JobResult result = stop(launcher, (job, ranks) -> ranks.get(1).destroyForcibly());
    assertThat(result.exitCode()).as(result.output()).isNotZero();
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void ctrlCLeavesOnlyTheTrace(MpiLauncher launcher) throws Exception {
    stop(launcher, (job, ranks) -> job.signal("INT"));
  }

  /** A scheduler signals the ranks themselves at the time limit. */
  @ParameterizedTest
  @MethodSource(FAMILIES)
  void sigtermLeavesOnlyTheTrace(MpiLauncher launcher) throws Exception {
    JobResult result = stop(launcher, (job, ranks) -> ranks.forEach(ProcessHandle::destroy));
    assertThat(result.stderr()).contains("exiting before Mpi.finish()");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OneLibrary#launchers")
  void thirtyTwoRanksStartAtOnceInAReadOnlyHome(MpiLauncher launcher) {
    JobResult result =
        job(launcher)
            .directory(READ_ONLY)
            .environment("HOME", READ_ONLY.toString())
            .withoutEnvironment("XDG_CACHE_HOME")
            .jvmArgs("-Duser.home=" + READ_ONLY, "-Xmx32m")
            .timeLimit(Duration.ofMinutes(4))
            .java(32, HardJobs.class)
            .run();
    assertThat(result.assertSuccess().stdout()).contains("counted 32 ranks");
    assertThat(result.stderr()).doesNotContain("gangway:", "Exception");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void theCureForANoexecTmpWorks() {
    MpiLauncher launcher = OnePerFamily.launchers().get(0);
    // The mounts are private to these processes, and go with them.
    String script =
        """
        mount --rbind /tmp /tmp && mount -o remount,bind,noexec /tmp && mount -t tmpfs none "$0" || exit
        "$1" --version >/dev/null && "$4" -version && echo mounted
        "$@" && echo needed no cure
        JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=$0 "$@"
        """;
    JobResult result =
        launcher
            .job()
            .withoutLauncher()
            .command(
                1,
                "sh",
                "-c",
                "unshare -rm sh -c \"$0\" \"$@\"",
                script,
                temporary.toString(),
                launcher.path().toString(),
                "-n",
                "1",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                HardJobs.class.getName())
            .run();
    assumeTrue(result.stdout().startsWith("mounted"), "cannot run so: " + result.stderr());
    assertThat(result.stderr()).contains("/tmp is mounted noexec", "JAVA_TOOL_OPTIONS)");
    assertThat(result.assertSuccess().stdout())
        .contains("counted 1 ranks")
        .doesNotContain("needed no cure");
  }
}
