package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static io.gangway.analysis.SimulatedRank.SEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedRank.Posted;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthyJobTest {
  @TempDir Path folder;

  @OnBothClocks
  void steadyJob(Clocks clocks) {
    new SimulatedJob(folder, 6, clocks).steps(500).finish();
    Report report = Report.of(folder);
    report.assertNoAlarm();
    assertThat(report.total("messages")).isEqualTo(3000);
    assertThat(report.text()).contains("No delay stands out").doesNotContain("Note:");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 8})
  void oversubscribedJob(int size) {
    SimulatedJob job = new SimulatedJob(folder, size, Clocks.SHARED);
    Random random = new Random(size);
    for (int step = 0; step < 200; step++) {
      for (SimulatedRank rank : job.ranks()) {
        rank.starve(random.nextInt(3) == 0 ? random.nextLong(24 * MS) : 0).compute(MS);
        rank.starve(random.nextInt(200) == 0 ? 150 * MS : 0)
            .collect(random.nextInt(50) == 0 ? 8 * MS : 0);
      }
      job.exchange();
      job.barrier();
    }
    job.finish();
    Report report = Report.of(folder);
    report.assertNoAlarm();
    assertThat(report.list("minor")).isNotEmpty();
  }

  @OnBothClocks
  void longStepsWithSlightImbalance(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 3, clocks).barrier();
    for (int step = 0; step < 3; step++) {
      job.ranks().forEach(rank -> rank.compute(10_000 * MS + rank.id * 150 * MS));
      job.barrier();
    }
    job.finish();
    Report.of(folder).assertNoAlarm();
  }

  @Test
  void jvmsThatWarmUpAtDifferentSpeeds() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED);
    job.rank(1).enterCollective("MPI_Comm_dup", job.rank(1).file.communicator(0, 1, 1, 1), false);
    job.rank(1).leave();
    job.rank(1).poll(SimulatedRank.ENGINE, 180 * MS, 40);
    job.steps(20).finish();
    Report.of(folder).assertNoAlarm();
  }

  @OnBothClocks
  void largeTransferTakesItsTime(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).barrier();
    job.message(0, 1, 5, 2_000_000_000);
    job.barrier().finish();
    Report.of(folder).assertNoAlarm();
  }

  @OnBothClocks
  void engineDeliversWhileTheSenderComputes(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).barrier();
    Posted send = job.rank(0).start(SEND, WORLD, 1, 5, 100_000_000);
    Posted receive = job.rank(1).begin(RECEIVE, 0, WORLD, 0, 5, 100_000_000);
    job.rank(0).poll(SimulatedRank.ENGINE, 300 * MS, 1500).complete(send);
    job.rank(1).until(job.rank(0).now + 1000).end(receive);
    job.barrier().finish();
    Report.of(folder).assertNoAlarm();
  }

  @Test
  void dispatcherIdlesBetweenItsWorkers() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).barrier();
    job.rank(2).compute(150 * MS);
    for (int task = 0; task < 20; task++) {
      int worker = 1 + task % 2;
      job.rank(0).begin(RECEIVE, 0, WORLD, -1, 5, 100);
      job.rank(worker).compute(300 * MS);
      Posted send = job.send(worker, 0, 5, 100);
      job.rank(0)
          .until(send.time() + 5000)
          .end(new Posted(job.rank(0), RECEIVE, 0, WORLD, worker, 5, 100, 0));
      job.message(0, worker, 6, 100);
    }
    job.finish();
    Report.of(folder).assertNoAlarm();
  }

  @Test
  void listenerThreadsBlockWhileTheJobRunsAndIsKilled() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    for (SimulatedRank rank : job.ranks()) {
      rank.thread = 2;
      rank.begin(RECEIVE, 0, WORLD, 1 - rank.id, 99, 100);
      rank.thread = 1;
    }
    job.steps(500).killAfter(MS);
    Report.of(folder).assertNoAlarm();
  }

  @OnBothClocks
  void killedWithMessagesOnTheirWay(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 3, clocks).steps(200);
    job.send(0, 1, 5, 100);
    job.rank(2).begin(RECEIVE, 0, WORLD, 1, 5, 100);
    job.killAfter(5 * MS);
    Report report = Report.of(folder);
    report.assertNoAlarm();
    assertThat(report.text()).contains("the job was killed");
  }
}
