package io.gangway.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.Gangway;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  private static final Path SAMPLE =
      Path.of(
          System.getProperty("gangway.test.root"), "analysis/src/test/resources/traces/version-1");

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;

  private int explain(Object... arguments) {
    return Gangway.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Stream.concat(Stream.of("explain"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new));
  }

  @Test
  void printsJsonAndWritesBothPictures() {
    Path page = folder.resolve("report.html");
    Path timeline = folder.resolve("timeline.json");
    assertThat(explain("--json", SAMPLE, "--html", page, "--chrome", timeline)).isZero();
    JsonObject finding =
        JsonParser.parseString(out.toString())
            .getAsJsonObject()
            .getAsJsonArray("findings")
            .get(0)
            .getAsJsonObject();
    assertThat(finding.keySet()).contains("kind", "rank", "reason", "seconds", "waiters", "site");
    assertThat(page).content().startsWith("<!doctype html>").endsWith("</html>\n");
    assertThat(timeline).content().startsWith("{\"traceEvents\":[").endsWith("]}");
  }

  @Test
  void comparesWithAnotherFolderOrWithTheRunBefore() throws IOException {
    Path newer = SAMPLE.resolveSibling("version-2");
    assertThat(explain(newer, "--compare", SAMPLE)).isZero();
    String compared = out.toString().substring(out.toString().indexOf("Compared:"));
    assertThat(compared).containsPattern("late-sender .* finding, gone");
    assertThat(explain(newer, "--compare", newer)).isEqualTo(1);
    assertThat(explain(newer, "--compare", folder.resolve("typo"))).isEqualTo(1);
    assertThat(err.toString()).contains("so there is no run 2", "typo does not exist");

    for (Path run : new Path[] {SAMPLE, newer}) {
      try (Stream<Path> files = Files.list(run)) {
        for (Path file : files.toList()) {
          Files.copy(file, folder.resolve(run.getFileName() + "." + file.getFileName()));
        }
      }
    }
    out.getBuffer().setLength(0);
    assertThat(explain(folder, "--compare", folder)).isZero();
    assertThat(out.toString()).containsPattern("late-sender .* finding, gone");
  }

  @Test
  void exportsOtf2AndOverwritesNothing() throws IOException {
    Path archive = folder.resolve("for vampir");
    assertThat(explain("--json", SAMPLE, "--otf2", archive)).isZero();
    assertThat(JsonParser.parseString(out.toString()).isJsonObject()).isTrue();
    assertThat(err.toString()).contains("Open " + archive.resolve("traces.otf2"));
    assertThat(archive.resolve("traces/1.evt")).isNotEmptyFile();

    out.getBuffer().setLength(0);
    Path file = Files.writeString(folder.resolve("file"), "precious");
    assertThat(explain(SAMPLE, "--otf2", archive)).isEqualTo(1);
    assertThat(explain(SAMPLE, "--otf2", file)).isEqualTo(1);
    assertThat(explain(SAMPLE, "--otf2", folder.resolve("no/such"))).isEqualTo(1);
    assertThat(err.toString())
        .contains("would overwrite it", file + ": name a folder", "such: name");
    assertThat(out.toString()).as("refused before the work").isEmpty();
    assertThat(archive.resolve("traces.otf2")).isNotEmptyFile();
  }

  @Test
  void aHigherThresholdSilencesTheAlarm() {
    assertThat(explain(SAMPLE, "--min-delay", 5000)).isZero();
    assertThat(out.toString()).contains("No delay stands out.", "The largest: Rank 1 sent late");
  }

  @Test
  void refusesToOverwriteWhatItReads() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "precious");
    assertThat(explain(log, "--html", log)).isEqualTo(1);
    assertThat(err.toString()).contains("would overwrite it");
    assertThat(log).hasContent("precious");
  }

  @Test
  void namesBadArguments() {
    assertThat(explain(folder)).isEqualTo(1);
    assertThat(explain(SAMPLE, "--chrome", folder.resolve("no/such.json"))).isEqualTo(1);
    assertThat(explain(SAMPLE, "--run", 0)).isEqualTo(2);
    assertThat(err.toString())
        .contains("holds no trace files", "a folder that exists", "--run must be 1 or more");
    assertThat(out.toString()).isEmpty();
  }
}
