package io.gangway.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gangway.cli.tune.Search.Finalist;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.internal.tuning.Line;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchTest {
  private static final String SPACE = "a = 1 | 2 | 3\nb = 1 | 2 | 3\nc = 1 | 2\nd = 1 | 2";

  private static List<Candidate> space(String text) {
    return Space.parse(Line.split(text, "space"));
  }

  private static Report search(Job job, String space, double seconds) throws Exception {
    Budget budget = new Budget(job, seconds, null, (stage, used) -> {});
    Plan plan = Plan.make(budget, space(space), false);
    Search search = new Search(budget, plan.candidates(), 0.02);
    Finalist finalist = search.run().orElse(null);
    return Report.of("total", plan, search, finalist, budget, new ProfileFiles(Path.of("p")));
  }

  @Test
  void findsAPlantedGainAndItsIntervalHoldsTheTruth() throws Exception {
    int covered = 0;
    for (int seed = 0; seed < 100; seed++) {
      Report report = search(new PlantedJob(Map.of("b=2", 0.6), 0.08, seed), SPACE, 300);

      assertThat(report.confirmed()).isTrue();
      assertThat(report.settings()).containsEntry("b", "2");
      assertThat(report.environment()).containsEntry("X_b", "2");
      covered += report.confirmation().low() < 0.4 && 0.4 < report.confirmation().high() ? 1 : 0;
    }
    assertThat(covered).isBetween(88, 99);
  }

  @Test
  void luckInTheRaceIsNotConfirmed() throws Exception {
    int finalists = 0;
    int confirmed = 0;
    for (int seed = 0; seed < 200; seed++) {
      Report report = search(new PlantedJob(Map.of(), 0.1, seed), SPACE, 300);
      finalists += report.confirmation() == null ? 0 : 1;
      confirmed += report.confirmed() ? 1 : 0;
    }
    assertThat(finalists).isGreaterThan(50);
    assertThat(confirmed).isLessThanOrEqualTo(3);
  }

  @Test
  void aSteadyJobThatNothingHelpsEndsEarly() throws Exception {
    Report report = search(new PlantedJob(Map.of(), 0.001, 1), SPACE, 3000);

    assertThat(report.confirmation()).isNull();
    assertThat(report.profile()).isNull();
    assertThat(report.runs()).isLessThan(30);
  }

  @Test
  void combinesSettingsThatEachHelp() throws Exception {
    Map<String, Double> factors = Map.of("a=1", 0.7, "a=2", 0.75, "d=2", 0.8);
    Report report = search(new PlantedJob(factors, 0.01, 1), SPACE, 300);

    assertThat(report.settings()).isEqualTo(Map.of("a", "1", "d", "2"));
    assertThat(report.confirmation().gain()).isCloseTo(0.44, within(0.02));
  }

  @Test
  void alternatesWithTheBaselineAndDropsLosersAndFailures() throws Exception {
    PlantedJob job =
        new PlantedJob(
            Map.of("a=1", 0.5, "b=1", 2.0, "c=1", PlantedJob.CRASH, "c=2", PlantedJob.HANG),
            0.01,
            1);
    Report report = search(job, SPACE, 300);

    assertThat(report.settings()).isEqualTo(Map.of("a", "1"));
    for (Map<String, String> once : List.of(Map.of("b", "1"), Map.of("c", "1"), Map.of("c", "2"))) {
      assertThat(Collections.frequency(job.runs, once)).isOne();
    }
    assertThat(report.candidates())
        .extracting(Report.Row::note)
        .contains("exited with status 139", "timed out");
    assertThat(job.runs.subList(0, 7))
        .extracting(Map::isEmpty)
        .containsExactly(true, true, false, false, false, true, false);
    assertThat(job.runs.subList(job.runs.size() - 4, job.runs.size()))
        .extracting(Map::isEmpty)
        .containsExactly(false, true, true, false);
  }

  @Test
  void keepsToTheBudgetAndSaysWhatItLeftOut() throws Exception {
    for (int seconds : new int[] {20, 30, 45, 70}) {
      Report report = search(new PlantedJob(Map.of("a=1", 0.5), 0.01, 1), SPACE, seconds);

      assertThat(report.confirmed()).isTrue();
      assertThat(report.seconds()).isLessThanOrEqualTo(seconds);
      assertThat(report.candidates().stream().anyMatch(r -> "the budget ran out".equals(r.note())))
          .isEqualTo(seconds <= 30);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> search(new PlantedJob(Map.of(), 0, 1), SPACE, 8))
        .withMessageContaining("the budget is too short");
  }

  @Test
  void spendsNoRunOnWhatChangesNothing() throws Exception {
    PlantedJob job = new PlantedJob(Map.of(), 0, 1);
    Report report = search(job, "a = current | pointless | 1 | 1", 300);

    assertThat(job.runs).containsOnly(Map.of(), Map.of("a", "1"));
    assertThat(report.candidates())
        .extracting(Report.Row::note)
        .containsExactly(null, "the job runs so already", "space:1 is pointless");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> search(job, "a = 1\nb = invalid", 300))
        .withMessage("space:2 is invalid");
  }

  @Test
  void resumesWhereverItIsInterruptedAndRepeatsNoRun(@TempDir Path folder) throws Exception {
    Map<String, Double> factors = Map.of("a=1", 0.7, "d=2", 0.8);
    PlantedJob straight = new PlantedJob(factors, 0.05, 1);
    Report expected = search(straight, SPACE, 300);

    for (int at = 1; at < straight.runs.size(); at += 7) {
      Path file = folder.resolve(at + ".journal");
      PlantedJob job = new PlantedJob(factors, 0.05, 1);
      job.interruptOnceAt(at);
      assertThatThrownBy(() -> search(new Journal(file, job), SPACE, 300))
          .isInstanceOf(InterruptedException.class);
      Files.writeString(file, "{\"settings\":{\"a", StandardOpenOption.APPEND);

      assertThat(search(new Journal(file, job), SPACE, 300)).isEqualTo(expected);
      assertThat(job.runs).isEqualTo(straight.runs);
    }
  }

  @Test
  void replaysTheSampleJournalOfFormat1() throws Exception {
    Journal journal = new Journal(Path.of("src/test/resources/tune/format-1.journal"), null);

    assertThat(journal.recordedRuns()).isEqualTo(3);
    assertThat(journal.run(Candidate.BASELINE, List.of(), 1).answers()).hasSize(1);
    assertThat(journal.run(space("a = 1").get(0), List.of(), 1).failure()).contains("139");
    assertThat(journal.run(Candidate.BASELINE, List.of(), 1).seconds()).isEqualTo(0.25);
  }

  @Test
  void variablesOnALineMoveInStep() {
    assertThat(space("a = 1 | 2 & b = x,y & C = 'p' | q"))
        .extracting(Candidate::toString)
        .containsExactly("a = 1 & b = x,y & c = p", "a = 2 & b = x,y & c = q");
    Map.of(
            "a = 1 | 2 | 3 & b = 1 | 2",
            "b needs 1 or 3 values",
            "a = 1 |",
            "expected 'variable = value",
            "a = 1 & a = 2",
            "named twice",
            "a = 1" + " | 1".repeat(Space.MOST_SETTINGS),
            "at most 400")
        .forEach(
            (line, fault) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> space(line))
                    .withMessageStartingWith("space:1")
                    .withMessageContaining(fault));
  }
}
