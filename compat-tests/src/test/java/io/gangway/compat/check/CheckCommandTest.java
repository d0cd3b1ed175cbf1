package io.gangway.compat.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.Gangway;
import io.gangway.cli.check.Check;
import io.gangway.compat.support.CCompiler;
import io.gangway.compat.support.Intel;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class CheckCommandTest {
  private static final String FAMILIES = "io.gangway.compat.support.OnePerFamily#launchers";

  @TempDir Path folder;

  private static JsonObject json(JobResult result) {
    return JsonParser.parseString(result.stdout()).getAsJsonObject();
  }

  private JsonObject saved() throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve("check.json"))).getAsJsonObject();
  }

  private static List<JsonObject> list(JsonObject report, String name) {
    return report.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  private static Map<String, String> outcomes(JsonObject report) {
    Map<String, String> outcomes = new LinkedHashMap<>();
    for (JsonObject check : list(report, "checks")) {
      outcomes.put(check.get("name").getAsString(), check.get("outcome").getAsString());
    }
    return outcomes;
  }

  static Stream<MpiLauncher> familiesAndIntel() {
    return MpiLauncher.all().stream().filter(new OnePerFamily().or(Intel::is));
  }

  /** Runs three of the checks on a library with a planted fault. */
  private JobResult faulty(MpiLauncher launcher, String fault, String... options)
      throws IOException {
    // LD_PRELOAD cannot name a path that has a space, as a checkout's may.
    Files.copy(CCompiler.sharedLibrary(launcher, "/c/check/faulty.c"), folder.resolve("faulty.so"));
    List<String> kept = List.of("reductions", "communicators", "topologies");
    String skipped =
        Check.ALL.stream()
            .map(Check::name)
            .filter(name -> !kept.contains(name))
            .collect(Collectors.joining(",", "--skip=LATENCY,", ""));
    Stream<String> command =
        Stream.of(
            "env",
            "FAULT=" + fault,
            "LD_PRELOAD=./faulty.so",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Gangway.class.getName(),
            "check",
            "--output=check.json",
            skipped);
    String[] words = Stream.concat(command, Stream.of(options)).toArray(String[]::new);
    JobResult result =
        launcher
            .job()
            .directory(folder)
            .environment("OMPI_MCA_odls_base_sigkill_timeout", "0")
            .command(2, words)
            .run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    return result;
  }

  @ParameterizedTest
  @MethodSource("familiesAndIntel")
  void aSoundLibraryPassesAllThatItHas(MpiLauncher launcher) {
    JobResult result =
        launcher.job().directory(folder).java(2, Gangway.class, "check", "--json").run();
    JsonObject report = json(result.assertSuccess());
    JsonObject site = report.getAsJsonObject("site");

    Map<String, String> expected = new LinkedHashMap<>();
    Check.ALL.forEach(check -> expected.put(check.name(), "passed"));
    expected.putAll(Map.of("start", "passed", "latency", "passed", "finish", "passed"));
    boolean mpi3 = launcher.name().startsWith("openmpi-4");
    if (mpi3) {
      Stream.of("persistent-collectives", "partitioned", "sessions")
          .forEach(name -> expected.put(name, "skipped"));
    }
    assertThat(outcomes(report)).isEqualTo(expected);
    assertThat(report.get("passed").getAsBoolean()).isTrue();
    assertThat(site.getAsJsonObject("features").get("SESSIONS").getAsBoolean()).isEqualTo(!mpi3);
    String library = site.get("library").getAsString().toLowerCase(Locale.ROOT);
    assertThat(library.replaceAll(" |\\(r\\)|library", ""))
        .isEqualTo(launcher.name().replaceAll("-(abi)?", ""));
    assertThat(list(report, "latency"))
        .allMatch(time -> time.get("microseconds").getAsDouble() > 0)
        .map(time -> time.get("operation").getAsString() + " " + time.get("bytes"))
        .containsExactly("message 8", "message 1048576", "all-reduce 8");
    assertThat(result.stderr()).containsOnlyOnce("Ranks: 2");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OneLibrary#launchers")
  void aWrongResultFailsItsCheckAndAHangEndsTheReport(MpiLauncher launcher) throws IOException {
    JobResult result = faulty(launcher, "corrupt,error", "--timeout=4s");
    JsonObject report = saved();
    assertThat(report.get("passed").getAsBoolean()).isFalse();
    assertThat(outcomes(report))
        .containsEntry("reductions", "failed")
        .containsEntry("communicators", "hung")
        .doesNotContainKey("topologies");
    assertThat(result.output())
        .contains(
            "FAILED: rank 1: MPI_Scan, element 0, gave 103 instead of 3",
            "is blocked in MPI_Intercomm_merge",
            "rank 1: before 'communicators' hung: MPI_Intercomm_merge",
            "--skip communicators");
  }

  @Test
  void aWrongResultAloneFailsTheCommand() throws IOException {
    assertThat(faulty(MpiLauncher.all().get(0), "corrupt").stdout())
        .containsPattern("reductions \\.+ FAILED")
        .containsPattern("topologies \\.+ passed")
        .containsOnlyOnce("4 passed, 1 failed");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aCrashLeavesTheResultsSoFarAndTheNameOfItsCheck(MpiLauncher launcher) throws IOException {
    assertThat(faulty(launcher, "crash").stdout())
        .containsPattern("reductions \\.+ passed")
        .containsPattern("communicators \\.+ (?!passed)")
        .doesNotContain("topologies");
    assertThat(outcomes(saved()))
        .containsEntry("reductions", "passed")
        .containsEntry("communicators", "interrupted");
  }

  @Test
  void anUnknownCheckIsWrongUsage() {
    StringWriter err = new StringWriter();
    int status = Gangway.commandLine().setErr(new PrintWriter(err)).execute("check", "--skip=file");
    assertThat(status).isEqualTo(2);
    assertThat(err.toString()).contains("No check is named file");
  }
}
