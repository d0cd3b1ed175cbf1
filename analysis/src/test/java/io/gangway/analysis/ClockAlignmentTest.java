package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gangway.analysis.SimulatedJob.Clocks;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs with no barrier and no answer, whose clocks are bounded from one side alone. */
class ClockAlignmentTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void oneLateMessage(int sender) {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.DRIFTING);
    job.rank(sender).compute(500 * MS);
    job.message(sender, 1 - sender, 5, 100);
    job.finish();
    Report.of(folder).only("late-sender " + sender + " computing", 0.5, 1 - sender);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aReceiverThatIsAlwaysLateIsNotTakenForAClockThatIsAhead(int sender) {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.DRIFTING);
    for (int i = 0; i < 20; i++) {
      job.rank(1 - sender).compute(50 * MS);
      job.message(sender, 1 - sender, 5, 100_000);
    }
    job.finish();
    assertThat(Report.of(folder).verdicts())
        .containsExactly("imbalance " + (1 - sender) + " computing");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void driftOverALongOneWayStream(int sender) {
    SimulatedJob job =
        new SimulatedJob(folder, 2, new SimulatedJob.Launch(Clocks.DRIFTING, 2000, 40_000, 0, ""));
    for (int i = 0; i < 300; i++) {
      job.rank(sender).compute(1000 * MS);
      job.rank(1 - sender).compute(999 * MS);
      job.message(sender, 1 - sender, 5, 100);
    }
    job.finish();
    Report report = Report.of(folder);
    report.assertNoAlarm();
    assertThat(report.list("messages").subList(10, 300))
        .allSatisfy(
            message ->
                assertThat(message.get("waitSeconds").getAsDouble())
                    .isCloseTo(0.001, within(2e-5)));
  }

  @Test
  void containersThatShareAHostNameButNoClock() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.DRIFTING);
    for (SimulatedRank rank : job.ranks()) {
      rank.file.define(1, "host", "localhost");
      rank.file.anchor(1000 * MS, rank.clock(0));
    }
    job.steps(20).rank(2).compute(400 * MS);
    job.barrier().finish();
    Report.of(folder).only("late-to-collective 2 computing", 0.4, 0, 1);
  }
}
