package io.gangway.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** What {@code gangway explain} says about a trace, in each of its forms. */
record Report(JsonObject json, String text, String html, String chrome) {
  static Report of(Path path) {
    return of(path, 1);
  }

  static Report of(Path path, int run) {
    return of(path, run, List.of());
  }

  static Report comparing(Path earlier, Path path) {
    return of(path, 1, List.of(earlier));
  }

  private static Report of(Path path, int run, List<Path> earlier) {
    try (Explanation explanation =
        Explanation.of(path, run, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      for (Path other : earlier) {
        explanation.compareWith(other, 1, Explanation.DEFAULT_MIN_DELAY, done -> {});
      }
      StringWriter json = new StringWriter();
      StringWriter text = new StringWriter();
      StringWriter html = new StringWriter();
      StringWriter chrome = new StringWriter();
      explanation.writeJson(json, true);
      explanation.writeText(new PrintWriter(text), false);
      explanation.writeHtml(html);
      explanation.writeChromeTrace(chrome);
      return new Report(
          JsonParser.parseString(json.toString()).getAsJsonObject(),
          text.toString().replaceAll("[ \n]+", " "),
          html.toString(),
          chrome.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  List<JsonObject> list(String name) {
    return json.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  JsonObject profile() {
    return json.getAsJsonObject("profile");
  }

  /** Returns the profile's costliest row of a function. */
  JsonObject row(String function) {
    return profile().getAsJsonArray("sites").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(row -> row.get("function").getAsString().equals(function))
        .findFirst()
        .orElseThrow();
  }

  /** Returns each finding as its kind, rank and reason. */
  List<String> verdicts() {
    return list("findings").stream()
        .map(
            finding ->
                finding.get("kind").getAsString()
                    + " "
                    + finding.get("rank")
                    + " "
                    + finding.get("reason").getAsString())
        .toList();
  }

  /** Checks that there is one finding, and returns it. */
  JsonObject only(String verdict, double seconds, Integer... waiters) {
    assertThat(verdicts()).as(text).containsExactly(verdict);
    JsonObject finding = list("findings").get(0);
    assertThat(finding.get("seconds").getAsDouble())
        .as(text)
        .isCloseTo(seconds, within(0.002 + seconds / 50));
    assertThat(finding.getAsJsonArray("waiters"))
        .as(text)
        .map(JsonElement::getAsInt)
        .containsExactly(waiters);
    return finding;
  }

  void assertNoAlarm() {
    assertThat(verdicts()).as(text).isEmpty();
  }

  long total(String name) {
    return json.getAsJsonObject("totals").get(name).getAsLong();
  }
}
