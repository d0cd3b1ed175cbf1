package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.analysis.SimulatedJob.Clocks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PicturesTest {
  private static final String MARKUP =
      "</script><img src=x onerror=\"document.title='taken'\"> @@ <!-- \u001b[2J é";

  @TempDir Path folder;

  private Report report() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.DRIFTING).steps(10);
    job.rank(0).file.define(5, WORLD, MARKUP);
    job.rank(2).file.define(5, WORLD, MARKUP);
    job.rank(2).region(MARKUP, () -> job.rank(2).collect(400 * MS));
    job.message(2, 0, 5, 100);
    job.message(0, 1, 5, 100);
    job.barrier().finish();
    return Report.of(folder);
  }

  @Test
  void namesStayTextInJsonAndInTheTerminal() {
    Report report = report();
    assertThat(report.list("findings").get(0).get("region").getAsString()).isEqualTo(MARKUP);
    assertThat(report.list("messages").get(0).get("communicator").getAsString()).isEqualTo(MARKUP);
    assertThat(report.text()).contains("?[2J").doesNotContain("\u001b");
  }

  @Test
  void chromeTraceHasEachCallAndAnArrowForEachMessage() {
    List<JsonObject> events =
        JsonParser.parseString(report().chrome())
            .getAsJsonObject()
            .getAsJsonArray("traceEvents")
            .asList()
            .stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
    Map<String, Long> counts =
        events.stream()
            .collect(
                Collectors.groupingBy(
                    event -> event.get("ph").getAsString() + " " + event.get("name").getAsString(),
                    Collectors.counting()));
    assertThat(counts)
        .containsAllEntriesOf(
            Map.of(
                "X MPI_Waitall",
                30L,
                "s message",
                32L,
                "f message",
                32L,
                "X " + MARKUP,
                1L,
                "X G1 Old Generation",
                1L,
                "M process_name",
                3L));
    assertThat(events).allMatch(event -> event.get("ts").getAsDouble() >= 0);
    assertThat(events)
        .filteredOn(event -> event.get("name").getAsString().equals("MPI_Recv"))
        .hasSize(2)
        .allSatisfy(
            event -> assertThat(event.get("dur").getAsDouble()).isCloseTo(400_000, within(1000.0)));
  }

  @Test
  void chromiumDrawsTheReportAndKeepsNamesText() throws Exception {
    String drawn;
    try (Browser browser = new Browser(folder)) {
      browser.open(Files.writeString(folder.resolve("report.html"), report().html()));
      drawn = browser.evaluate("document.documentElement.outerHTML").getAsString();
    }
    assertThat(drawn).contains("<title>Gangway trace report</title>").doesNotContain("<img");
    assertThat(drawn.substring(drawn.indexOf("<main>"), drawn.indexOf("</main>")))
        .contains(
            "1. Rank 2: late-sender",
            "reason: gc",
            "&lt;/script&gt;&lt;img src=x",
            "<canvas",
            "rank 2 to rank 0: 8,100 B in 11 messages",
            "MPI_Barrier")
        .doesNotContain("NaN", "undefined", "[object");
  }
}
