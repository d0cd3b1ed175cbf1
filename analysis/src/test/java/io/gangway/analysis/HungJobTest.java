package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static io.gangway.analysis.SimulatedRank.SEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.gangway.analysis.SimulatedJob.Clocks;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HungJobTest {
  @TempDir Path folder;

  private Report hang(Clocks clocks, int size, Consumer<SimulatedJob> fault) {
    SimulatedJob job = new SimulatedJob(folder, size, clocks).steps(20);
    fault.accept(job);
    job.killAfter(2000 * MS);
    return Report.of(folder);
  }

  private static void block(SimulatedJob job, int rank, int source, int tag) {
    job.rank(rank).begin(RECEIVE, 0, WORLD, source, tag, 100);
  }

  private static void finalizing(SimulatedRank rank) {
    rank.record(SimulatedRank.CALL, 2, "MPI_Finalize", 0, 0, 0, 0, 0, 0);
  }

  @OnBothClocks
  void cycleOfReceivesWithABystander(Clocks clocks) {
    JsonObject finding =
        hang(
                clocks,
                4,
                job -> {
                  block(job, 0, 1, 5);
                  block(job, 1, 2, 5);
                  job.rank(2).compute(10 * MS);
                  block(job, 2, 0, 5);
                  job.rank(3).enterCollective("MPI_Barrier", WORLD, true);
                })
            .only("deadlock 2 unknown", 2, 0, 1, 2, 3);
    assertThat(finding.get("cycle").toString()).isEqualTo("[0,1,2]");
  }

  @OnBothClocks
  void headToHeadSends(Clocks clocks) {
    hang(
            clocks,
            2,
            job -> {
              job.send(0, 1, 5, 1_000_000);
              job.rank(1).compute(MS);
              job.send(1, 0, 5, 1_000_000);
            })
        .only("deadlock 1 unknown", 2, 0, 1);
  }

  @OnBothClocks
  void differentCollectives(Clocks clocks) {
    hang(
            clocks,
            2,
            job -> {
              job.rank(0).enterCollective("MPI_Barrier", WORLD, true);
              job.rank(1).compute(MS).enterCollective("MPI_Bcast", WORLD, false);
            })
        .only("mismatched-collectives 1 unknown", 2, 0, 1);
  }

  @OnBothClocks
  void spinningRanksCanDeadlockToo(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).steps(20);
    job.rank(0).compute(MS);
    for (SimulatedRank rank : job.ranks()) {
      rank.start(RECEIVE, WORLD, 1 - rank.id, 5, 100);
      rank.poll(SimulatedRank.POLLS, 2000 * MS, 5_000_000);
    }
    job.killAfter(0);
    Report.of(folder).only("deadlock 0 unknown", 2, 0, 1);
  }

  @OnBothClocks
  void wrongTag(Clocks clocks) {
    Report report =
        hang(
            clocks,
            2,
            job -> {
              job.send(0, 1, 7, 100);
              job.rank(0).enterCollective("MPI_Barrier", WORLD, true);
              block(job, 1, 0, 8);
            });
    report.only("unmatched 0 unknown", 2, 0, 1);
    assertThat(report.text()).contains("Rank 0 sent tag 7, but rank 1 asked for tag 8");
    assertThat(report.list("neverReceived").get(0).get("wantedTag").getAsInt()).isEqualTo(8);
  }

  @OnBothClocks
  void wrongCommunicator(Clocks clocks) {
    Report report =
        hang(
            clocks,
            2,
            job -> {
              job.ranks()
                  .forEach(
                      rank -> rank.file.define(5, rank.file.communicator(WORLD, 0, 1, 2), "copy"));
              job.send(0, 1, 7, 100);
              finalizing(job.rank(0));
              job.rank(1).begin(RECEIVE, 0, 2, 0, 7, 100);
            });
    report.only("unmatched 0 unknown", 2, 1);
    assertThat(report.text()).contains("asked for it on copy: probably a wrong communicator");
  }

  @Test
  void wrongTagInAJobThatGaveUpAndFinished() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).steps(5);
    job.send(0, 1, 7, 100);
    job.rank(1).cancel(job.rank(1).start(RECEIVE, WORLD, 0, 8, 100));
    job.finish();
    Report report = Report.of(folder);
    report.only("unmatched 0 unknown", 0);
    assertThat(report.text()).contains("probably a wrong tag");
  }

  @OnBothClocks
  void peerFinishedWithoutSending(Clocks clocks) {
    hang(
            clocks,
            2,
            job -> {
              block(job, 0, -1, 5);
              finalizing(job.rank(1));
            })
        .only("unmatched 1 unknown", 2, 0);
  }

  @OnBothClocks
  void rankThatStillComputesIsLateAndNoDeadlock(Clocks clocks) {
    hang(
            clocks,
            3,
            job -> {
              block(job, 0, 1, 5);
              block(job, 1, 2, 5);
            })
        .only("late-sender 2 computing", 2, 0, 1);
  }

  @Test
  void wildcardThatARunningRankCouldStillServeIsNoDeadlock() {
    Report report =
        hang(
            Clocks.SHARED,
            3,
            job -> {
              block(job, 0, -1, 5);
              block(job, 1, 0, 5);
            });
    assertThat(report.verdicts()).noneMatch(verdict -> verdict.startsWith("deadlock"));
  }

  @OnBothClocks
  void senderThatNeverCameBackToDriveItsTransfer(Clocks clocks) {
    hang(
            clocks,
            2,
            job -> {
              job.rank(0).start(SEND, WORLD, 1, 5, 500_000);
              block(job, 1, 0, 5);
            })
        .only("stalled-transfer 0 computing", 2, 1);
  }
}
