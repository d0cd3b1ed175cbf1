package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedRank.Posted;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that are slow throughout, with no single delay to blame, and farms that are not. */
class WholeRunTest {
  @TempDir Path folder;

  /** Every step has 10 ms of work for all, and {@code extra} for one rank. */
  static void unevenSteps(SimulatedJob job, int steps, long extra, IntUnaryOperator slow) {
    for (int step = 0; step < steps; step++) {
      job.ranks().forEach(rank -> rank.run("demo.Solver.relax", 10 * MS));
      job.rank(slow.applyAsInt(step)).run("demo.Solver.refine", extra);
      job.barrier();
    }
  }

  private static void assertSaves(JsonObject finding, double seconds) {
    assertThat(finding.get("savingSeconds").getAsDouble()).isCloseTo(seconds, withinPercentage(5));
  }

  @ParameterizedTest
  @CsvSource({"SHARED,2,1,70", "DRIFTING,4,1,70", "SHARED,4,10,70", "SHARED,8,1,500"})
  void theSlowRankChanges(Clocks clocks, int size, int stay, long extra) {
    SimulatedJob job = new SimulatedJob(folder, size, clocks).barrier();
    unevenSteps(job, 40, extra * MS, step -> step / stay % size);
    job.finish();
    Report report = Report.of(folder);
    assertThat(report.verdicts()).singleElement().asString().startsWith("imbalance");
    JsonObject finding = report.list("findings").get(0);
    assertSaves(finding, 40 * extra / 1e3 * (size - 1) / size);
    assertThat(finding.getAsJsonArray("methods"))
        .map(method -> method.getAsJsonObject().get("name").getAsString())
        .containsExactly("demo.Solver.refine");
    assertThat(report.profile().get("loadBalance").getAsDouble()).isGreaterThan(0.99);
    assertThat(report.text()).contains("changes during the run", "Methods: demo.Solver.refine");
  }

  @Test
  void oneLongDelayIsToldApartFromTheImbalanceOfTheSameRank() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).barrier();
    unevenSteps(job, 40, 30 * MS, step -> 2);
    unevenSteps(job, 1, 500 * MS, step -> 2);
    job.finish();
    Report report = Report.of(folder);
    assertThat(report.verdicts())
        .containsExactly("imbalance 2 computing", "late-to-collective 2 computing");
    assertSaves(report.list("findings").get(0), 0.8);
    assertSaves(report.list("findings").get(1), 0.5);
  }

  @Test
  void ranksThatTakeTurnsAtLosingTheirCoreHaveEqualWork() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    for (int step = 0; step < 600; step++) {
      job.rank(step / 2 % 2).starve(3 * MS);
      job.ranks().forEach(rank -> rank.compute(MS));
      job.barrier();
    }
    job.finish();
    Report.of(folder).assertNoAlarm();
  }

  @Test
  void manySmallMessagesWhileOtherRanksWaitAtTheBarrier() {
    SimulatedJob job =
        new SimulatedJob(folder, 3, new SimulatedJob.Launch(Clocks.SHARED, 130_000, 400, 0, ""));
    for (int step = 0; step < 10; step++) {
      job.barrier().ranks().forEach(rank -> rank.compute(10 * MS));
      for (int i = 0; i < 3000; i++) {
        job.message(0, 1, 0, 8);
        job.message(1, 0, 0, 8);
      }
    }
    job.barrier().finish();
    Report report = Report.of(folder);
    assertThat(report.verdicts()).singleElement().asString().startsWith("small-messages");
    assertSaves(report.list("findings").get(0), 60_000 * SimulatedJob.transfer(8) / 1e9);
  }

  @Test
  void aShortJobOfSmallMessagesWhoseCallsShareTheCoreWithTheCompiler() {
    SimulatedJob job =
        new SimulatedJob(folder, 2, new SimulatedJob.Launch(Clocks.SHARED, 210_000, 400, 0, ""));
    job.barrier();
    for (int i = 0; i < 100_000; i++) {
      boolean hiccup = i % 2000 == 0;
      SimulatedRank.Posted send = job.rank(0).begin(SimulatedRank.SEND, 0, WORLD, 1, 0, 8);
      job.rank(0).compute(hiccup ? 3 * MS : 300).end(send);
      SimulatedRank.Posted receive = job.rank(1).begin(SimulatedRank.RECEIVE, 0, WORLD, 0, 0, 8);
      job.rank(1).until(job.rank(0).now).end(receive);
      job.ranks().forEach(rank -> rank.compute(1500));
    }
    job.finish();
    assertThat(Report.of(folder).verdicts()).anyMatch(kind -> kind.startsWith("small-messages"));
  }

  @Test
  void aRankWithNoWorkDoesNotExcuseADelayThatAnotherFeelsToo() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).barrier();
    job.rank(1).compute(80 * MS);
    job.rank(2).compute(1000 * MS);
    job.barrier().finish();
    assertThat(Report.of(folder).verdicts()).first().asString().startsWith("late-to-collective 2");
  }

  @Test
  void aLongDelayDoesNotHideAnImbalance() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    unevenSteps(job, 40, 10 * MS, step -> step % 2);
    job.rank(0).collect(700 * MS);
    job.barrier().finish();
    assertThat(Report.of(folder).verdicts())
        .map(verdict -> verdict.split(" ")[0])
        .containsExactly("late-to-collective", "imbalance");
  }

  @Test
  void aConsumerThatKeepsUpWithItsProducerIsNotSlowedByItsManyCalls() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    for (int i = 0; i < 9000; i++) {
      job.rank(0).compute(12_000);
      job.message(0, 1, 0, 8);
    }
    job.finish();
    assertThat(Report.of(folder).verdicts()).noneMatch(kind -> kind.startsWith("small-messages"));
  }

  @OnBothClocks
  void largeMessagesInEveryStep(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).barrier();
    for (int step = 0; step < 30; step++) {
      job.ranks().forEach(rank -> rank.compute(2 * MS));
      job.message(step % 2, 1 - step % 2, 0, 40_000_000);
    }
    job.finish();
    Report report = Report.of(folder);
    assertThat(report.verdicts()).singleElement().asString().startsWith("communication-bound");
    assertSaves(report.list("findings").get(0), 0.3);
  }

  /** Rank 0 hands out a task to each worker in turn, and waits for the result by its rank. */
  private Report farm(int size, int rounds, IntUnaryOperator millisOfWorker) {
    SimulatedJob job = new SimulatedJob(folder, size, Clocks.SHARED).barrier();
    for (int round = 0; round < rounds; round++) {
      for (int worker = 1; worker < size; worker++) {
        job.message(0, worker, 1, 100);
        job.rank(worker).compute(millisOfWorker.applyAsInt(worker) * MS);
      }
      for (int worker = 1; worker < size; worker++) {
        job.message(worker, 0, 2, 100);
      }
    }
    job.barrier().finish();
    return Report.of(folder);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 8})
  void aCoordinatorThatWaitsForBusyWorkersIsHealthy(int size) {
    farm(size, 4, worker -> 1000 + 20 * worker).assertNoAlarm();
  }

  @Test
  void soIsOneThatGathersTheResults() {
    SimulatedJob job = new SimulatedJob(folder, 4, Clocks.SHARED).barrier();
    for (int step = 0; step < 5; step++) {
      job.ranks().forEach(rank -> rank.compute(rank.id == 0 ? MS : 500 * MS));
      job.barrier();
    }
    job.finish();
    Report.of(folder).assertNoAlarm();
  }

  @Test
  void workersThatWaitForOneOfTheirOwnAreNot() {
    Report report = farm(4, 4, worker -> worker == 2 ? 1000 : 100);
    assertThat(report.verdicts()).containsExactly("imbalance 2 computing");
    assertSaves(report.list("findings").get(0), 4 * 0.6);
  }

  @Test
  void aLightRankInAnExchangeIsNoCoordinator() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    for (int step = 0; step < 20; step++) {
      job.ranks().forEach(rank -> rank.compute(rank.id == 0 ? MS : 50 * MS));
      Posted there = job.send(0, 1, 0, 100);
      Posted back = job.send(1, 0, 0, 100);
      job.receive(there);
      job.receive(back);
    }
    job.finish();
    assertThat(Report.of(folder).verdicts()).containsExactly("imbalance 1 computing");
  }

  @ParameterizedTest
  @CsvSource({
    "MPI_Bcast,1,8,MPI_Bcast of 8 B with root 1",
    "MPI_Bcast,0,4,MPI_Bcast of 4 B with root 0",
    "MPI_Scatter,0,8,MPI_Scatter with root 0"
  })
  void aMismatchThatReturnsByLuckIsFoundOnce(String function, int root, long bytes, String words) {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).steps(10);
    for (int step = 0; step < 3; step++) {
      for (SimulatedRank rank : job.ranks()) {
        int number = rank.file.nextSequence(SimulatedRank.COLLECTIVE, WORLD, 0, 0);
        boolean odd = rank.id == 1;
        String name = odd ? function : "MPI_Bcast";
        rank.record(
            SimulatedRank.COLLECTIVE,
            0,
            name,
            WORLD,
            0,
            odd ? root : 0,
            0,
            odd ? bytes : 8,
            number);
        rank.compute(1000).leave();
      }
    }
    job.finish();
    Report report = Report.of(folder);
    report.only("mismatched-collectives 1 unknown", 0);
    assertThat(report.text())
        .contains("collective number 2", "Rank 1 called " + words + " at " + SimulatedRank.site(1));
  }
}
