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
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.read.FolderReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTimesTest {
  @TempDir Path folder;

  private static void assertSeconds(JsonObject message, String field, double seconds) {
    assertThat(message.get(field).getAsDouble()).as(field).isCloseTo(seconds, within(2e-5));
  }

  @OnBothClocks
  void estimatesTheTransferWithoutTheWaitForTheSender(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).barrier();
    job.rank(0).compute(3000 * MS);
    job.message(0, 1, 5, 40_000_000);
    job.rank(1).compute(20 * MS);
    job.message(0, 1, 6, 8_000_000);
    job.barrier().finish();
    List<JsonObject> messages = Report.of(folder).list("messages");
    assertThat(messages.get(0).get("waitSeconds").getAsDouble()).isCloseTo(3, within(0.002));
    assertSeconds(messages.get(0), "transferSeconds", 0.01);
    assertSeconds(messages.get(1), "waitSeconds", 0);
    assertSeconds(messages.get(1), "transferSeconds", 0.002);
    assertThat(messages)
        .map(message -> message.get("unexpected").getAsBoolean())
        .containsExactly(false, true);
    assertThat(messages).noneMatch(message -> message.get("measured").getAsBoolean());
  }

  @ParameterizedTest(name = "probes first: {0}")
  @ValueSource(booleans = {false, true})
  void prefersWhatPeruseMeasured(boolean probesFirst) {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    SimulatedRank receiver = job.rank(1);
    long posted = receiver.now;
    Posted receive = new Posted(receiver, RECEIVE, 0, WORLD, 0, 5, 40_000_000, posted);
    receiver.peruse(probesFirst ? posted + 31 * MS : posted, 64, receive, 0xabc0);
    receiver.peruse(posted + 31 * MS, probesFirst ? 65 : 76, receive, 0xabc0);
    receiver.peruse(posted + 38 * MS, 71, receive, 0xabc0);
    job.rank(0).compute(30 * MS);
    job.message(0, 1, 5, 40_000_000);
    job.finish();
    JsonObject message = Report.of(folder).list("messages").get(0);
    assertThat(message.get("measured").getAsBoolean()).isTrue();
    assertThat(message.get("unexpected").getAsBoolean()).isFalse();
    assertSeconds(message, "waitSeconds", 0.031);
    assertSeconds(message, "transferSeconds", 0.007);
    assertSeconds(message, "estimatedWaitSeconds", 0.030);
    assertSeconds(message, "estimatedTransferSeconds", 0.010);
  }

  @Test
  void matchesByEnvelopeAndPostingOrder() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    job.send(0, 1, 1, 10);
    job.send(0, 1, 2, 20);
    job.send(0, 1, 2, 30);
    SimulatedRank receiver = job.rank(1).compute(MS);
    receiver.cancel(receiver.start(RECEIVE, WORLD, 0, 2, 99));
    Posted first = receiver.start(RECEIVE, WORLD, 0, 2, 20);
    Posted second = receiver.start(RECEIVE, WORLD, 0, 2, 30);
    receiver.await(0, second, first, receiver.start(RECEIVE, WORLD, 0, 1, 10));
    job.finish();
    assertThat(Report.of(folder).list("messages"))
        .map(message -> message.get("bytes").getAsInt())
        .containsExactly(20, 30, 10);
  }

  @Test
  void tellsDuplicatesApartAndTranslatesTheirRanks() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).barrier();
    // Ranks 2 and 0, in that order. Rank 0 has one communicator more, so the ids differ.
    job.rank(0).file.communicator(0, 0, 1, 1);
    int[] onSender = {
      job.rank(0).file.communicator(WORLD, 2, -2, 2), job.rank(0).file.communicator(WORLD, 2, -2, 2)
    };
    int[] onReceiver = {
      job.rank(2).file.communicator(WORLD, 2, -2, 2), job.rank(2).file.communicator(WORLD, 2, -2, 2)
    };
    for (int i = 0; i < 2; i++) {
      job.rank(0).end(job.rank(0).begin(SEND, 0, onSender[i], 0, 5, 10 + i));
      job.rank(2).compute(MS).end(job.rank(2).begin(RECEIVE, 0, onReceiver[1 - i], 1, 5, 11 - i));
    }
    job.finish();
    assertThat(Report.of(folder).list("messages"))
        .map(message -> message.get("from") + ">" + message.get("to") + " " + message.get("bytes"))
        .containsExactly("0>2 11", "0>2 10");
  }

  @Test
  void findsPeersOfAnIntercommunicatorInItsRemoteGroup() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED).barrier();
    job.rank(0).file.define(4, 9, 0, "", 1, 0, 1, 1, 1, 1, 1, 2);
    job.rank(2).file.define(4, 9, 0, "", 1, 1, 1, 2, 1, 0, 1, 1);
    job.rank(0).end(job.rank(0).begin(SEND, 0, 9, 1, 5, 10));
    job.rank(2).compute(MS).end(job.rank(2).begin(RECEIVE, 0, 9, 0, 5, 10));
    job.finish();
    assertThat(Report.of(folder).list("messages"))
        .map(message -> message.get("from") + ">" + message.get("to"))
        .containsExactly("0>2");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void pairsTheRightCallsWhenRingsDroppedDifferentStretches(int talkative) {
    SimulatedJob job =
        new SimulatedJob(folder, 3, new SimulatedJob.Launch(Clocks.SHARED, 301, 4000, 0, ""));
    for (int i = 0; i < 1000; i++) {
      job.rank(0).compute(i == 990 ? 400 * MS : 10_000);
      job.message(0, 1, i % 3, i);
      job.message(talkative, 2, 9, 2000);
    }
    job.finish();
    Report report = Report.of(folder);
    report.only("late-sender 0 computing", 0.4, 1, 2);
    assertThat(
            report.list("messages").stream()
                .filter(message -> message.get("to").getAsInt() == 1)
                .map(message -> message.get("bytes").getAsInt()))
        .containsExactlyElementsOf(IntStream.range(926, 1000).boxed().toList());
    assertThat(report.text()).contains("the oldest 7,106 events were dropped");
  }

  @Test
  void tablesSpillToAFileWithoutChangingTheResult() throws IOException {
    SimulatedJob job = new SimulatedJob(folder, 4, Clocks.DRIFTING).steps(1200);
    job.rank(3).collect(300 * MS);
    job.barrier().finish();
    try (Scratch scratch = new Scratch(400_000)) {
      Diagnosis diagnosis =
          Diagnosis.of(FolderReader.read(folder, 1, scratch, done -> {}), 100 * MS, done -> {});
      assertThat(diagnosis.findings())
          .map(finding -> finding.rank() + " " + finding.reason())
          .containsExactly("3 GC");
    }
  }
}
