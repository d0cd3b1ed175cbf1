package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static io.gangway.analysis.SimulatedRank.SEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedRank.Posted;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each job runs healthily for a while, meets one planted cause, and runs on. */
class PlantedCauseTest {
  @TempDir Path folder;

  private Report plant(Clocks clocks, int size, Consumer<SimulatedJob> cause) {
    SimulatedJob job = new SimulatedJob(folder, size, clocks).steps(20);
    cause.accept(job);
    job.barrier().steps(20).finish();
    return Report.of(folder);
  }

  private Report delayedSender(Clocks clocks, Consumer<SimulatedRank> delay) {
    return plant(
        clocks,
        2,
        job -> {
          delay.accept(job.rank(1));
          job.message(1, 0, 5, 100);
        });
  }

  @OnBothClocks
  void lateSender(Clocks clocks) {
    Report report =
        delayedSender(clocks, rank -> rank.region("assemble", () -> rank.compute(400 * MS)));
    JsonObject finding = report.only("late-sender 1 computing", 0.4, 0);
    assertThat(finding.get("site").getAsString()).isEqualTo(SimulatedRank.site(1));
    assertThat(finding.get("region").getAsString()).isEqualTo("assemble");
    assertThat(report.text())
        .contains("Rank 0 waited 400 ms in MPI_Recv (100 B from rank 1, tag 5 on MPI_COMM_WORLD)");
  }

  @OnBothClocks
  void sleepingSenderIsNotDescheduled(Clocks clocks) {
    Report report = delayedSender(clocks, rank -> rank.sleep(400 * MS));
    report.only("late-sender 1 computing", 0.4, 0);
    assertThat(report.text()).contains("asleep or blocked");
  }

  @OnBothClocks
  void collectorPause(Clocks clocks) {
    delayedSender(clocks, rank -> rank.collect(300 * MS)).only("late-sender 1 gc", 0.3, 0);
  }

  @OnBothClocks
  void firstTouchPageFaults(Clocks clocks) {
    delayedSender(clocks, rank -> rank.touchNewPages(300 * MS))
        .only("late-sender 1 page-faults", 0.3, 0);
  }

  @OnBothClocks
  void lostCpu(Clocks clocks) {
    delayedSender(clocks, rank -> rank.starve(400 * MS)).only("late-sender 1 descheduled", 0.4, 0);
  }

  @OnBothClocks
  void stoppedProcess(Clocks clocks) {
    delayedSender(clocks, rank -> rank.freeze(400 * MS)).only("late-sender 1 descheduled", 0.4, 0);
  }

  @OnBothClocks
  void tracersOwnPause(Clocks clocks) {
    Report report = plant(clocks, 2, job -> job.rank(1).pauseInTracer(200 * MS));
    report.only("late-to-collective 1 tracing", 0.2, 0);
    assertThat(report.list("collectives").get(2).get("tracingSeconds").getAsDouble())
        .isCloseTo(0.2, within(0.001));
  }

  @OnBothClocks
  void collectorPauseLongBeforeTheWait(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              job.rank(0).compute(1000 * MS);
              job.rank(1).collect(300 * MS).compute(1000 * MS);
            })
        .only("late-to-collective 1 gc", 0.3, 0);
  }

  @OnBothClocks
  void collectorPauseThatTheWaiterHadTooIsNoReason(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              job.rank(0).collect(300 * MS).compute(500 * MS);
              job.rank(1).collect(300 * MS).compute(800 * MS);
            })
        .only("late-to-collective 1 computing", 0.3, 0);
  }

  @OnBothClocks
  void lateReceiver(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              job.rank(1).compute(400 * MS);
              job.message(0, 1, 5, 1_000_000);
            })
        .only("late-receiver 1 computing", 0.4, 0);
  }

  @OnBothClocks
  void senderComputesWithProgressOff(Clocks clocks) {
    Report report =
        plant(
            clocks,
            2,
            job -> {
              Posted send = job.rank(0).start(SEND, WORLD, 1, 5, 500_000);
              Posted receive = job.rank(1).begin(RECEIVE, 0, WORLD, 0, 5, 500_000);
              long done = job.rank(0).compute(500 * MS).now + MS;
              job.rank(0).await(done, send);
              job.rank(1).until(done).end(receive);
            });
    report.only("stalled-transfer 0 computing", 0.5, 1);
    assertThat(report.text()).contains("GANGWAY_PROGRESS=auto");
  }

  @OnBothClocks
  void receiverComputesWithProgressOff(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              Posted receive = job.rank(1).start(RECEIVE, WORLD, 0, 5, 81_536);
              Posted send = job.send(0, 1, 5, 81_536);
              long done = job.rank(1).compute(500 * MS).now + MS;
              job.rank(1).await(done, receive);
              job.rank(0).until(done).end(send);
            })
        .only("stalled-transfer 1 computing", 0.5, 0);
  }

  @OnBothClocks
  void receiveBufferIsTouchedForTheFirstTime(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              Posted send = job.send(0, 1, 5, 400_000_000);
              Posted receive = job.rank(1).begin(RECEIVE, 0, WORLD, 0, 5, 400_000_000);
              job.rank(1).touchNewPages(300 * MS).end(receive);
              job.rank(0).until(job.rank(1).now).end(send);
            })
        .only("stalled-transfer 1 page-faults", 0.3, 0);
  }

  @OnBothClocks
  void rankLeavesItsPartOfAReductionQueued(Clocks clocks) {
    plant(
            clocks,
            3,
            job -> {
              job.ranks().forEach(rank -> rank.enterCollective("MPI_Reduce", WORLD, false));
              job.rank(1).compute(1000).leave();
              job.rank(2).compute(1000).leave();
              job.rank(1).poll(SimulatedRank.ENGINE, 2000 * MS, 500);
              job.rank(0).until(job.rank(2).sleep(2000 * MS).now + MS / 10).leave();
            })
        .only("stalled-transfer 2 computing", 2, 0, 1);
  }

  @OnBothClocks
  void stragglerAtABarrier(Clocks clocks) {
    Report report = plant(clocks, 4, job -> job.rank(2).compute(400 * MS));
    JsonObject finding = report.only("late-to-collective 2 computing", 0.4, 0, 1, 3);
    assertThat(finding.get("lostSeconds").getAsDouble()).isCloseTo(1.2, within(0.01));
    assertThat(report.list("collectives").get(2).get("lastRank").getAsInt()).isEqualTo(2);
  }

  @OnBothClocks
  void stragglerThatIsALittleLateEveryTime(Clocks clocks) {
    plant(
            clocks,
            3,
            job -> {
              for (int step = 0; step < 40; step++) {
                job.ranks().forEach(rank -> rank.compute(rank.id == 1 ? 20 * MS : 10 * MS));
                job.barrier();
              }
            })
        .only("imbalance 1 computing", 0.4, 0, 2);
  }

  @OnBothClocks
  void haloRequestsLeftOpenAcrossABarrier(Clocks clocks) {
    Report report =
        plant(
            clocks,
            3,
            job -> {
              Posted[][] halos = job.startRing(100_000_000);
              job.rank(2).compute(5 * MS);
              job.barrier(80 * MS).ranks().forEach(rank -> rank.await(0, halos[rank.id]));
            });
    report.only("pending-traffic 0 unknown", 0.08, 1, 2);
    JsonObject barrier = report.list("collectives").get(2);
    assertThat(barrier.get("lastRank").getAsInt()).isEqualTo(2);
    assertThat(barrier.get("waitSeconds").getAsDouble()).isCloseTo(0.005, within(1e-4));
    assertThat(barrier.get("pendingSeconds").getAsDouble()).isCloseTo(0.08, within(1e-4));
    assertThat(barrier.get("ownSeconds").getAsDouble()).isBetween(1e-6, 1e-4);
  }

  /** The ranks in turn have the most open across a barrier, which each prolongs by its share. */
  private Report pendingInTurns(Clocks clocks, int... millis) {
    return plant(
        clocks,
        3,
        job -> {
          for (int hub = 0; hub < millis.length; hub++) {
            List<Posted> open = new ArrayList<>();
            for (int to : List.of((hub + 1) % 3, (hub + 2) % 3)) {
              open.add(job.rank(to).start(SimulatedRank.RECEIVE, WORLD, hub, 5, 10_000_000));
              open.add(job.rank(hub).start(SimulatedRank.SEND, WORLD, to, 5, 10_000_000));
            }
            job.barrier(millis[hub] * MS);
            open.forEach(request -> request.owner().await(0, request));
          }
        });
  }

  @OnBothClocks
  void pendingTrafficIsAddedUpOverTheRanks(Clocks clocks) {
    pendingInTurns(clocks, 10, 15).only("pending-traffic 1 unknown", 0.015, 0, 2);
  }

  @OnBothClocks
  void pendingTrafficThatAddsUpToLittleIsNoAlarm(Clocks clocks) {
    pendingInTurns(clocks, 3, 15).assertNoAlarm();
  }

  @OnBothClocks
  void pendingTrafficOfWhichNoRankHasHalfIsNoAlarm(Clocks clocks) {
    pendingInTurns(clocks, 9, 9, 9).assertNoAlarm();
  }

  @OnBothClocks
  void delayPassedAlongThreeRanks(Clocks clocks) {
    Report report =
        plant(
            clocks,
            3,
            job -> {
              job.rank(2).compute(400 * MS);
              job.message(2, 0, 5, 100);
              job.message(0, 1, 5, 100);
            });
    report.only("late-sender 2 computing", 0.4, 0, 1);
    assertThat(report.text()).contains("Rank 0 only passed the delay on");
  }

  @OnBothClocks
  void delayPassedOnAfterMoreWorkThanItsLength(Clocks clocks) {
    plant(
            clocks,
            3,
            job -> {
              job.rank(2).collect(400 * MS);
              job.message(2, 0, 5, 100);
              job.ranks().forEach(rank -> rank.compute(1000 * MS));
              job.message(0, 1, 5, 100);
            })
        .only("late-sender 2 gc", 0.4, 0, 1);
  }

  @OnBothClocks
  void serverIsNotExcusedByItsWaitForTheRequest(Clocks clocks) {
    Report report =
        plant(
            clocks,
            2,
            job -> {
              job.rank(0).compute(500 * MS);
              job.message(0, 1, 5, 100);
              job.rank(1).collect(300 * MS);
              job.message(1, 0, 5, 100);
            });
    assertThat(report.verdicts()).containsExactly("late-sender 0 computing", "late-sender 1 gc");
  }

  @OnBothClocks
  void waveThroughAHaloExchange(Clocks clocks) {
    plant(
            clocks,
            8,
            job -> {
              job.rank(5).collect(300 * MS);
              job.steps(5);
            })
        .only("late-sender 5 gc", 0.3, 0, 1, 2, 3, 4, 6, 7);
  }

  @OnBothClocks
  void spinningOnATestIsWaiting(Clocks clocks) {
    plant(
            clocks,
            2,
            job -> {
              Posted receive = job.rank(0).start(RECEIVE, WORLD, 1, 5, 100);
              job.rank(1).compute(400 * MS);
              job.send(1, 0, 5, 100);
              job.rank(0)
                  .poll(SimulatedRank.POLLS, 400 * MS, 1_000_000)
                  .await(job.rank(1).now + 5000, receive);
            })
        .only("late-sender 1 computing", 0.4, 0);
  }

  @OnBothClocks
  void probeWaitsForALateSender(Clocks clocks) {
    Report report =
        plant(
            clocks,
            2,
            job -> {
              Posted probe = job.rank(0).begin(SimulatedRank.PROBE, 0, WORLD, 1, 5, 100);
              job.rank(1).compute(400 * MS);
              Posted send = job.send(1, 0, 5, 100);
              job.rank(0).until(send.time() + 5000).end(probe);
              job.receive(send);
            });
    report.only("late-sender 1 computing", 0.4, 0);
    assertThat(report.total("neverReceived")).isZero();
  }

  @Test
  void oneOfAThousandRanks() {
    SimulatedJob job =
        new SimulatedJob(folder, 1024, new SimulatedJob.Launch(Clocks.DRIFTING, 64, 128, 0, "7"));
    job.barrier().steps(1).rank(700).collect(300 * MS);
    job.steps(2).barrier().finish();
    Report report = Report.of(folder);
    report.only(
        "late-sender 700 gc",
        0.3,
        IntStream.range(0, 1024).filter(rank -> rank != 700).boxed().toArray(Integer[]::new));
    assertThat(report.html().length()).isLessThan(300_000);
  }
}
