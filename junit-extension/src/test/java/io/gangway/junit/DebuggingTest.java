package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;

/** What somebody at an IDE needs. Each test runs JUnit in a JVM of its own, and watches it. */
class DebuggingTest {
  @TempDir private Path records;

  /** Runs samples on the libraries that its settings choose, and prints each one's result. */
  static final class Host {
    public static void main(String[] args) {
      SampleRun.execute(List.of(args)).testEvents().finished().stream()
          .forEach(
              event -> {
                TestExecutionResult result = event.getRequiredPayload(TestExecutionResult.class);
                String why = result.getThrowable().map(Throwable::getMessage).orElse("");
                System.out.println(
                    event.getTestDescriptor().getDisplayName()
                        + " "
                        + result.getStatus()
                        + " "
                        + why);
              });
    }
  }

  private JobBuilder host(List<MpiLauncher> libraries, String... samples) {
    String folder = "-D" + Samples.RECORDS + "=" + records;
    String launchers =
        libraries.stream().map(one -> one.path().toString()).collect(Collectors.joining(":"));
    return libraries
        .get(0)
        .job()
        .withoutLauncher()
        .environment("GANGWAY_TEST_MPIRUN", launchers)
        .withoutEnvironment("GANGWAY_TEST_ONLY")
        .withoutEnvironment("GANGWAY_TEST_RANKS")
        .jvmArgs(folder, "-Dgangway.test.jvmArgs=" + folder)
        .java(1, Host.class, samples);
  }

  /** Not one with the standard ABI, which would be tested twice. */
  private static List<MpiLauncher> libraries(int most) {
    List<MpiLauncher> all = MpiLauncher.all();
    List<MpiLauncher> once =
        all.stream()
            .filter(
                one -> all.stream().filter(other -> other.path().equals(one.path())).count() == 1)
            .limit(most)
            .toList();
    assumeFalse(once.isEmpty(), "needs an installation without the standard ABI");
    return once;
  }

  private static String portAfter(String words, RunningJob job) {
    job.awaitOutput(words);
    Matcher port = Pattern.compile(words + "(\\d+)\\s").matcher(job.output());
    assertThat(port.find()).as(job.output()).isTrue();
    return port.group(1);
  }

  @Test
  void aChosenRankWaitsForItsDebuggerAndNoLimitRunsMeanwhile() throws Exception {
    try (RunningJob job =
        host(libraries(1), "computes", "failsOnRankZero")
            .jvmArgs("-Dgangway.test.debug=1")
            .environment("GANGWAY_WATCHDOG", "100ms")
            .start()) {
      Debugger debugger = new Debugger(portAfter("jdb -attach 127.0.0.1:", job), "square");
      assertThat(job.output()).contains("3 ranks: rank 1 waits for a debugger");
      assertThat(debugger.read("value")).isEqualTo("11");
      // The test has not ended, and its output is here already.
      job.awaitOutput("[rank 2] square 144");
      Thread.sleep(1200);
      debugger.runToNextStop();
      job.awaitOutput("rank 0 threw java.lang.AssertionError: planted. The test ends when rank 1");
      assertThat(debugger.read("value")).isEqualTo("21");
      debugger.resume();
      assertThat(job.await().assertSuccess().output())
          .containsSubsequence("3 ranks SUCCESSFUL", "3 ranks FAILED", "rank 0 failed:")
          .doesNotContain("has been blocked", "timed out");
    }
  }

  @Test
  void aTestOfOneRankStopsInJunitsOwnJvmAndStillRunsOnEachLibrary() throws Exception {
    List<MpiLauncher> libraries = libraries(2);
    try (RunningJob job =
        host(libraries, "computesAlone", "failsAlone", "passesAlone")
            .jvmArgs("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0")
            .start()) {
      Debugger debugger = new Debugger(portAfter("at address: ", job), "square");
      assertThat(debugger.read("value")).isEqualTo("10");
      debugger.resume();
      String output = job.await().assertSuccess().output();
      for (MpiLauncher library : libraries) {
        String name = library + ", 1 rank ";
        assertThat(output)
            .containsSubsequence(name + "SUCCESSFUL", name + "FAILED", name + "SUCCESSFUL");
      }
      assertThat(output).contains("planted").doesNotContain("exiting before");
      assertThat(output.contains("outside the debugged JVM")).isEqualTo(libraries.size() > 1);
      assertThat(SampleRun.pids(records, "passesAlone"))
          .hasSameSizeAs(libraries)
          .contains(job.launcher().pid());
    }
  }

  @Test
  void withoutALauncherALibraryServesTestsOfOneRank() throws Exception {
    MpiLauncher library = libraries(1).get(0);
    // The guard of a job needs these.
    Path bin = Files.createDirectory(records.resolve("bin.0"));
    for (String tool : List.of("cat", "rm", "sleep")) {
      Files.copy(Path.of("/bin", tool), bin.resolve(tool));
    }
    JobResult result =
        host(List.of(library), "passesOnOneOrTwo")
            .withoutEnvironment("GANGWAY_TEST_MPIRUN")
            .environment("PATH", bin.toString())
            .run();
    assertThat(result.assertSuccess().stdout())
        .contains(", 1 rank SUCCESSFUL", ", 2 ranks FAILED No MPI launcher was found");
  }
}
