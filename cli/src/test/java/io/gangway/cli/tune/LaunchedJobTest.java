package io.gangway.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.cli.tune.Job.Run;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.internal.tuning.TrialProtocol;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchedJobTest {
  private static Run run(double limitSeconds, String... command) throws Exception {
    return new LaunchedJob(List.of(command), "step", false)
        .run(Candidate.BASELINE, List.of(), limitSeconds);
  }

  private static String line(int rank, long nanos, String problem) {
    return TrialProtocol.line("measurement", rank, "MPICH 5.0.2", nanos, "halo\nsolve", problem)
        + "\n";
  }

  @Test
  void theSlowestRankIsTheMeasure() throws Exception {
    String output = "[0] no newline" + line(0, 2_000_000, "") + "[1,1]: " + line(1, 3_000_000, "");
    Run run = run(30, "echo", output);

    assertThat(run.seconds()).isEqualTo(0.003);
    assertThat(run.library()).isEqualTo("MPICH 5.0.2");
  }

  @Test
  void saysWhyARunHasNoMeasure() throws Exception {
    assertThat(run(30, "true").failure()).contains("reported no measurement");
    assertThat(run(30, "false").failure()).isEqualTo("exited with status 1");
    assertThat(run(30, "echo", line(0, -1, "")).failure())
        .isEqualTo("marks no region 'step'. Its regions are: halo, solve");
    assertThat(run(30, "echo", line(0, 1, "it is 4")).failure()).endsWith("settings: it is 4");
    assertThat(run(30, "echo", line(0, 1, "") + line(0, 1, "")).failure()).contains("than one");
  }

  @Test
  void noShellReadsTheCommand() throws Exception {
    assertThat(run(30, "echo", "$HOME; `id` *").output()).isEqualTo("$HOME; `id` *");
  }

  @Test
  void aShellReadsTheEnvironmentLinesBackAsTheyWere() throws Exception {
    String value = "it's $HOME; `id` \\ \"";
    String export = ProfileFiles.exports(Map.of("A", value)).get(0);

    assertThat(run(30, "sh", "-c", export + "; printenv A").output()).isEqualTo(value);
  }

  @Test
  void aHungRunIsEndedWithItsChildren(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("pid");
    Run run = run(1, "sh", "-c", "sleep 100 & echo $! > \"$0\"; wait", file.toString());

    assertThat(run.failure()).isEqualTo("timed out after 1.0 s");
    long child = Long.parseLong(Files.readString(file).strip());
    // A process that has ended and that nobody has collected yet has no command.
    assertThat(ProcessHandle.of(child).flatMap(process -> process.info().command())).isEmpty();
  }
}
