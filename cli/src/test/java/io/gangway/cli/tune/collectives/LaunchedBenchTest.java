package io.gangway.cli.tune.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.analysis.CollectiveUse;
import io.gangway.cli.Gangway;
import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Survey;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Probe;
import io.gangway.cli.tune.probe.Probe.Pace;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.junit.MpiLauncher;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LaunchedBenchTest {
  private static final Pace PACE = new Pace(1e-4, 60, 60, 1 << 20);
  private static final Series FIRST = new Point(Collective.ALLREDUCE, 8).series(Form.PLAIN, false);
  private static final Series SECOND = new Point(Collective.BCAST, 8).series(Form.PLAIN, false);

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path folder;

  private LaunchedBench bench(List<String> launcher) throws Exception {
    return new LaunchedBench(launcher, folder.resolve("site.properties"), System.nanoTime());
  }

  private static List<String> command(MpiLauncher launcher) {
    List<String> command = new ArrayList<>(List.of("env"));
    launcher.environment().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of(launcher.path().toString(), "-n", "2"));
    return command;
  }

  private int tune(List<String> options, List<String> launcher) {
    List<String> start = List.of("tune", "-o", "" + folder.resolve("site.properties"));
    return Gangway.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Stream.of(start, options, List.of("--"), launcher)
                .flatMap(List::stream)
                .toArray(String[]::new));
  }

  /** A launcher whose first run succeeds, and whose second does this after one series. */
  private List<String> failingLater(String fault) {
    String started = TrialProtocol.line(Probe.STARTED, "Open MPI 4.1.4", "/lib", 2);
    String timed = TrialProtocol.line(Probe.TIMED, 1, 1, 0);
    String script =
        "echo '%s'; echo '%s'; if [ -e \"$0\" ]; then echo $$ >\"$0\"; %s; fi; touch \"$0\"; echo '%2$s'";
    return List.of("sh", "-c", script.formatted(started, timed, fault), "" + folder.resolve("pid"));
  }

  @ParameterizedTest
  @CsvSource({"exec sleep 60, hung for 0.5 s", "kill -KILL $$, crashed with status 137"})
  void aLaunchThatFailsIsEndedAndItsSeriesNamed(String fault, String words) throws Exception {
    try (LaunchedBench bench = bench(failingLater(fault))) {
      bench.survey(List.of(FIRST, SECOND), PACE, 60);

      Run run =
          bench.run(
              List.of(), List.of(FIRST, SECOND), PACE, fault.contains("sleep") ? 0.5 : 60, 60);

      assertThat(run.faults().values()).containsExactly(words);
      assertThat(run.faults()).containsOnlyKeys(SECOND);
      assertThat(run.timings()).containsOnlyKeys(FIRST);
    }
    long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
    assertThat(ProcessHandle.of(pid)).isEmpty();
    assertThat(folder).isDirectoryNotContaining("glob:**gangway-tune-*");
  }

  @Test
  void namesWhatIsWrongWithTheCommand() {
    List<String> collectives = List.of("--collectives");
    String alone = TrialProtocol.line(Probe.STARTED, "MPICH 5.0.2", "/lib", 1);

    assertThat(tune(collectives, List.of("sh", "-c", "echo no such host; exit 3"))).isOne();
    assertThat(tune(collectives, List.of("true"))).isOne();
    assertThat(tune(collectives, List.of("sh", "-c", "echo '" + alone + "'"))).isOne();
    assertThat(
            tune(List.of("--collectives", "--from", "" + folder.resolve("gone")), List.of("true")))
        .isOne();
    assertThat(tune(List.of("--collectives", "--try", "a=1"), List.of("true"))).isEqualTo(2);
    assertThat(tune(List.of("--from", "trace"), List.of("true"))).isEqualTo(2);

    assertThat(err.toString())
        .containsSubsequence(
            "crashed with status 3",
            "no such host",
            "must be only a launcher and its options",
            "need two ranks or more",
            "gone does not exist",
            "--try is for tuning a job",
            "--from needs --collectives");
    assertThat(folder).isEmptyDirectory();
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void everyAlgorithmOnOfferIsAcceptedAndTheLikeliestAreRight(MpiLauncher launcher)
      throws Exception {
    try (LaunchedBench bench = bench(command(launcher))) {
      Survey survey = bench.survey(List.of(FIRST), PACE, 60);
      List<Rule> rules = new ArrayList<>();
      List<Series> plan = new ArrayList<>();
      for (Collective collective : Collective.values()) {
        List<Algorithm> offered = survey.dialect().algorithms(collective);
        assertThat(offered).as("%s", collective).hasSizeGreaterThan(1);
        for (int i = 0; i < (collective == Collective.BARRIER ? 1 : offered.size()); i++) {
          rules.add(new Rule(offered.get(i), 1024 + 8L * i, 1025 + 8L * i));
        }
        collective
            .forms()
            .forEach(
                form ->
                    plan.add(
                        new Point(collective, collective == Collective.BARRIER ? 0 : 1024)
                            .alone(form)));
      }

      Run run = bench.run(rules, plan, PACE, 60, 60);

      assertThat(run.failure()).isNull();
      assertThat(run.faults()).isEmpty();
      assertThat(run.timings()).containsOnlyKeys(plan);
    }
  }

  /** Makes two sizes of all-to-all from one line, a call that is not blocking, and barriers. */
  static final class Traced {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            for (int count : new int[] {2, 20_000}) {
              mpi.world().allToAll(Data.of(new long[count]), Data.of(new long[count]));
            }
            mpi.world().allReduceAsync(Data.of(new long[1]), Op.SUM).await();
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
              mpi.self().barrier();
            }
          });
    }
  }

  private static Path trace(MpiLauncher launcher, Path into, String mode, int barriers) {
    launcher
        .job()
        .environment("GANGWAY_TRACE", "" + into)
        .environment("GANGWAY_TRACE_MODE", mode)
        .java(2, Traced.class, "" + barriers)
        .run()
        .assertSuccess();
    return into;
  }

  @Tag("slow")
  @Test
  void tunesWhatATracedJobCalled() throws Exception {
    MpiLauncher launcher = MpiLauncher.all().get(0);
    Path trace = trace(launcher, folder.resolve("trace"), "full", 1);
    List<String> options =
        List.of("--collectives", "--json", "--budget", "60s", "--from", "" + trace);

    assertThat(tune(options, command(launcher))).as("%s", err).isZero();

    JsonObject report = JsonParser.parseString(out.toString()).getAsJsonObject();
    assertThat(report.getAsJsonArray("sizes"))
        .extracting(
            size ->
                size.getAsJsonObject().get("collective").getAsString()
                    + " "
                    + size.getAsJsonObject().get("bytes"))
        .containsExactly("alltoall 8", "alltoall 80000");
    Profile profile = Profile.read(folder.resolve("site.properties"));
    assertThat(profile.ranks()).isEqualTo(2);
    assertThat(profile.settings().isEmpty()).isEqualTo(report.getAsJsonArray("rules").isEmpty());
    assertThat(folder.resolve("site.html")).content().contains("aria-label='alltoall'");
    assertThat(err.toString()).contains("of 60 s: trying algorithms");
  }

  @Tag("slow")
  @Test
  void aLineWhoseEventsWereOverwrittenCountsWithItsMeanSize() throws Exception {
    Path trace = trace(MpiLauncher.all().get(0), folder, "profile", 30_000);

    assertThat(Workload.of(CollectiveUse.read(trace)).points())
        .containsExactly(new Point(Collective.ALLTOALL, 40_008));
  }
}
