package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import io.gangway.compat.trace.RankFile.Entry;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Traces with PERUSE's events: fresh ones where a library has it, and stored ones everywhere. */
class PeruseTraceTest {
  /** Recorded on Open MPI 4.1.4 with PERUSE. The host's name was then replaced. */
  private static final Path STORED = Path.of("src/test/resources/traces");

  private static final int LATE_MILLIS = 200;

  @TempDir Path folder;

  private static MpiLauncher withPeruse() throws IOException {
    MpiLauncher found = null;
    for (MpiLauncher launcher : MpiLauncher.all()) {
      Path library = launcher.library().orElse(null);
      if (found == null
          && library != null
          && launcher.family() == MpiLauncher.Family.OPEN_MPI
          && Files.readString(library, StandardCharsets.ISO_8859_1).contains("\0PERUSE_Init\0")) {
        found = launcher;
      }
    }
    assumeTrue(found != null, PeruseTest.NEEDS_PERUSE);
    return found;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eventsAreRecordedAndTiedToTheirMessages(boolean tcp) throws IOException {
    JobBuilder job =
        withPeruse()
            .job()
            .java(2, DeliveryJob.class, "1", String.valueOf(LATE_MILLIS))
            .environment("GANGWAY_TRACE", folder.toString());
    JobResult result = (tcp ? job.tcp() : job).run().assertSuccess();

    assertThat(result.stdout()).containsPattern("rank 1 had [1-9]\\d+ events");
    checkDeliveries(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"peruse-shared-memory", "peruse-tcp"})
  void storedEventsAreTiedToTheirMessages(String name) throws IOException {
    checkDeliveries(STORED.resolve(name));
  }

  @Test
  void aStoredStalledTransferIsTheSenders() throws IOException {
    Verdict verdict = Verdict.of(STORED.resolve("peruse-computing-sender"));

    assertThat(verdict.first()).as(verdict.text()).isEqualTo("stalled-transfer 1 computing");
    assertThat(verdict.total("measured")).isPositive();
  }

  private static void checkDeliveries(Path trace) throws IOException {
    Verdict verdict = Verdict.of(trace);
    List<JsonObject> messages = verdict.list("messages");
    assertThat(messages).as(verdict.text()).hasSize(2 * DeliveryJob.SIZES.length);
    for (JsonObject message : messages) {
      boolean senderLate = message.get("tag").getAsInt() == DeliveryJob.LATE_SENDER;
      assertThat(message.get("measured").getAsBoolean()).as("%s", message).isTrue();
      assertThat(message.get("unexpected").getAsBoolean()).as("%s", message).isEqualTo(!senderLate);
      assertThat(message.get("waitSeconds").getAsDouble() > LATE_MILLIS / 2e3)
          .as("%s", message)
          .isEqualTo(senderLate);
      assertThat(message.get("transferSeconds").getAsDouble()).as("%s", message).isNotNegative();
    }
    List<Entry> events = RankFile.in(trace).get(1).entries(RankFile.PERUSE);
    // Whether a transfer has further fragments (69) depends on the transport.
    assertThat(events)
        .map(Entry::type)
        .containsAll(IntStream.rangeClosed(64, 80).filter(type -> type != 69).boxed().toList());
    assertThat(events).as("seconds of polling add nothing").hasSizeLessThan(2000);
    assertThat(events.stream().map(Entry::comm).distinct()).hasSizeGreaterThan(1);
  }
}
