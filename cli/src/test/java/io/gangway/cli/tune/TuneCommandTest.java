package io.gangway.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.Gangway;
import io.gangway.cli.launch.Shell;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.internal.tuning.TrialProtocol.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path folder;

  private int tune(List<String> arguments) {
    List<String> all =
        new ArrayList<>(List.of("tune", "-o", "" + folder.resolve("job.properties")));
    all.addAll(arguments);
    return Gangway.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(all.toArray(String[]::new));
  }

  /** A job that reports 1,000 ns, or the given time when it is asked to set {@code a} to 1. */
  private static List<String> job(long tunedNanos) {
    List<Setting> tuned = List.of(Setting.of("a", "1", "--try"));
    return List.of(
        "--json",
        "--try=a=1",
        "--",
        "sh",
        "-c",
        "[ \"$"
            + TrialProtocol.VARIABLE
            + "\" = \"$0\" ] && echo \"$1\" || echo \"$2\"; echo \"$3\"",
        new TrialRequest("", false, tuned, List.of()).encode(),
        TrialProtocol.line("measurement", 0, "Open MPI 4.1.4", tunedNanos, "", ""),
        TrialProtocol.line("measurement", 0, "Open MPI 4.1.4", 1000, "", ""),
        TrialProtocol.line("answer", "a", "1", Verdict.USABLE, "", "OMPI_MCA_a", "1"));
  }

  @Test
  void writesTheProfileAndTheEnvironmentLinesAndKeepsTheOldProfile() throws IOException {
    Files.writeString(folder.resolve("job.properties"), "earlier = 1");

    assertThat(tune(job(250))).as("" + err).isZero();

    JsonObject report = JsonParser.parseString(out.toString()).getAsJsonObject();
    assertThat(report.getAsJsonObject("confirmation").get("gain").getAsFloat()).isEqualTo(0.75f);
    Profile profile = Profile.read(folder.resolve("job.properties"));
    assertThat(profile.library()).isEqualTo("Open MPI 4.1.4");
    assertThat(profile.settings())
        .extracting(Setting::name, Setting::value)
        .containsExactly(tuple("a", "1"));
    assertThat(folder.resolve("job.env")).content().endsWith("\nexport OMPI_MCA_a=1\n");
    assertThat(folder.resolve("job.properties.old")).hasContent("earlier = 1");
    assertThat(folder).isDirectoryNotContaining("glob:**.journal");
  }

  /** Runs a search in a JVM of its own, from a shell command that has it in $TUNE. */
  private String outputUnder(String shellCommand) throws IOException {
    List<String> words = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Gangway.class.getName()));
    words.addAll(List.of("tune", "--restart", "-o", "" + folder.resolve("job.properties")));
    words.addAll(job(250));
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", shellCommand).redirectErrorStream(true);
    builder.environment().put("TUNE", Shell.line(words));
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void theProgressBarAppearsOnlyOnATerminal() throws IOException {
    assertThat(outputUnder("timeout 60 sh -c \"$TUNE\""))
        .contains("confirmation")
        .doesNotContain("Tuning", "\r");
    assumeTrue(
        Files.exists(Path.of("/usr/bin/script")), "needs util-linux's script for a terminal");
    assertThat(outputUnder("timeout 60 script -qec \"$TUNE >/dev/null\" /dev/null"))
        .contains("Tuning 100%");
  }

  @Test
  void writesNothingWithoutAGain() {
    List<String> job = job(1000);

    assertThat(tune(job.subList(1, job.size()))).isZero();
    assertThat(out.toString()).contains("No gain");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aJobThatFailsUntunedShowsItsOutput() {
    assertThat(tune(List.of("--", "sh", "-c", "echo no such class; exit 3"))).isOne();
    assertThat(err.toString()).contains("exited with status 3", "no such class");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void refusesOptionsThatMakeNoSense() {
    assertThat(tune(List.of("--budget", "90", "--", "true"))).isEqualTo(2);
    assertThat(tune(List.of("--measure", "p99", "--", "true"))).isEqualTo(2);
    assertThat(err.toString()).contains("'90' is no time with a unit", "needs a --region");
  }
}
