package io.gangway.cli.tune.collectives;

import static io.gangway.cli.tune.probe.Collective.ALLREDUCE;
import static io.gangway.cli.tune.probe.Collective.BARRIER;
import static io.gangway.cli.tune.probe.Collective.BCAST;
import static io.gangway.cli.tune.probe.Collective.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.analysis.CollectiveUse;
import io.gangway.cli.tune.collectives.CollectiveReport.Range;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.cli.tune.rules.RuleSet;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChoicesTest {
  private final PlantedBench bench = new PlantedBench();

  private CollectiveReport search(Workload workload, double budget) throws Exception {
    Schedule schedule = new Schedule(bench, workload, budget, null, (stage, used) -> {});
    Choices choices = Choices.search(schedule, workload, 0.02);
    assertThat(bench.usedSeconds()).isLessThanOrEqualTo(budget);
    ProfileFiles files = new ProfileFiles(Path.of("site.properties"));
    return CollectiveReport.of(schedule, workload, choices, files, RuleSet.NONE, Map.of(), 1);
  }

  private CollectiveReport search() throws Exception {
    return search(Workload.everything(), 45);
  }

  private static List<String> rules(CollectiveReport report) {
    return report.rules().stream().map(Range::words).toList();
  }

  private static String text(CollectiveReport report) {
    StringWriter text = new StringWriter();
    report.print(new PrintWriter(text));
    return text.toString();
  }

  @Test
  void eachSizeGetsItsBestAlgorithmOrKeepsTheDefault() throws Exception {
    bench.offer(ALLREDUCE, "good", "for long").offer(BCAST, "for long", "same");
    bench.offer(REDUCE, "same").offer(BARRIER, "same", "good");

    CollectiveReport report = search();

    assertThat(rules(report))
        .containsExactly(
            "allreduce from 4 B to below 64 KiB: good",
            "allreduce from 64 KiB: for long",
            "bcast from 64 KiB: for long",
            "barrier: good");
    assertThat(text(report))
        .containsPattern("bcast +2 MiB .* ms .* us  2\\.[45]\\d \\(.*\\) +for long");
    assertThat(Plot.page(report))
        .contains("Planted MPI 1, 2 ranks", "aria-label='barrier'", " by for long")
        .doesNotContain("NaN", "Infinity", "http", "<script");
  }

  @Test
  void ifRulesKeepNoDefaultEverySizeNeedsAnAlgorithmThatIsNoSlower() throws Exception {
    bench.offer(ALLREDUCE, "for long", "same").offer(BCAST, "for long").offer(REDUCE, "same");
    bench.keepsDefault = false;

    CollectiveReport report = search();

    assertThat(rules(report))
        .containsExactly("allreduce to below 64 KiB: same", "allreduce from 64 KiB: for long");
    assertThat(report.notes()).anyMatch(note -> note.contains("communicators of every size"));
  }

  @Test
  void aLeadThatASecondMeasurementDoesNotShowIsDropped() throws Exception {
    bench.offer(ALLREDUCE, "lucky").offer(BARRIER, "lucky");

    assertThat(text(search())).contains("No gain confirmed");
  }

  @Test
  void aSizeThatIsSlowerThanItsTwinIsNoGain() throws Exception {
    bench.offer(ALLREDUCE, "same").defaultSeconds =
        bytes -> Long.bitCount(bytes) == 1 ? 2e-6 : 1e-6;

    assertThat(search().rules()).isEmpty();
  }

  @Test
  void aGainThatSlowsCallsInPlaceIsNotTaken() throws Exception {
    bench.offer(ALLREDUCE, "slow in place", "good");

    assertThat(rules(search())).containsExactly("allreduce from 4 B: good");
  }

  @ParameterizedTest
  @CsvSource({
    "hangs, failed at 2056 B.",
    "unordered, failed at 16 B with an operation that does not commute.",
    "cannot start, crashed with status 1."
  })
  void anAlgorithmThatFailsIsUsedAtNoSizeAndCostsTheOthersNothing(String name, String fault)
      throws Exception {
    bench.offer(ALLREDUCE, name, "for long").offer(BCAST, "good");

    CollectiveReport report = search();

    assertThat(rules(report))
        .containsExactly("allreduce from 64 KiB: for long", "bcast from 4 B: good");
    assertThat(text(report)).contains("Left out: allreduce by " + name + " " + fault);
  }

  @Test
  void aWinnerThatFailsTheLastCheckIsDropped() throws Exception {
    bench.offer(ALLREDUCE, "uneven").offer(BCAST, "good");

    assertThat(rules(search())).containsExactly("bcast from 4 B: good");
  }

  @ParameterizedTest
  @CsvSource({"45, 2.5, 0.005", "15, 1, 0", "600, 20, 0.001"})
  void slowLaunchesAndCrowdedRanksKeepToTheBudget(double budget, double launch, double call)
      throws Exception {
    for (Collective collective : Collective.values()) {
      bench.offer(collective, "for long", "same", "good", "lucky", "slow in place");
    }
    bench.launchSeconds = launch;
    bench.defaultSeconds = bytes -> 1e-6 + call + bytes * 5e-10;

    CollectiveReport report = search(Workload.everything(), budget);

    assertThat(report.sizes())
        .anyMatch(size -> size.bytes() == 2 << 20 && "for long".equals(size.algorithm()));
  }

  @Test
  void aCallThatIsTooSlowToMeasureGetsTheWinnerOfAShorterOne() throws Exception {
    for (Collective collective : Collective.values()) {
      bench.offer(collective, "for long", "same", "lucky");
    }
    bench.defaultSeconds = bytes -> 0.003 + bytes * 4e-7;

    assertThat(rules(search())).contains("allreduce from 64 KiB: for long");
  }

  @Test
  void aBudgetThatIsTooShortNamesOneThatWillDo() {
    bench.offer(ALLREDUCE, "good");

    assertThatThrownBy(() -> search(Workload.everything(), 3))
        .hasMessageContaining("a launch takes 0.5 s here. Give --budget 9s or more");
  }

  @Test
  void aTraceChoosesTheCallsAndSizes() throws Exception {
    bench.offer(ALLREDUCE, "for long").offer(BCAST, "good").offer(Collective.ALLTOALL, "good");
    Workload workload =
        Workload.of(
            List.of(
                new CollectiveUse("MPI_Allreduce", 2, 4, 10),
                new CollectiveUse("MPI_Allreduce", 2, 1 << 20, 90),
                new CollectiveUse("MPI_Allreduce", 2, 1_200_000, 20),
                new CollectiveUse("MPI_Ibcast", 2, 800, 500),
                new CollectiveUse("MPI_Alltoall", 4, 4096, 30)));

    CollectiveReport report = search(workload, 45);

    assertThat(workload.points()).extracting(Point::bytes).containsExactly(1L << 20, 1024L, 8L);
    assertThat(rules(report))
        .containsExactly(
            "allreduce from 512 KiB to 2 MiB: for long", "alltoall from 512 B to 2 KiB: good");
    assertThat(report.notes()).singleElement().asString().contains("had 2 or 4 ranks");
  }
}
