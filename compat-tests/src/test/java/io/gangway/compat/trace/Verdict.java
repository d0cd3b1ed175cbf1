package io.gangway.compat.trace;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.analysis.Explanation;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What {@code gangway explain} says about a trace, as JSON, in words and as a page. */
record Verdict(JsonObject json, String text, String html) {
  static Verdict of(Path folder) throws IOException {
    return of(folder, 1, Explanation.DEFAULT_MIN_DELAY);
  }

  static Verdict of(Path folder, int run, Duration minDelay) throws IOException {
    try (Explanation explanation = Explanation.of(folder, run, minDelay, done -> {})) {
      StringWriter json = new StringWriter();
      explanation.writeJson(json, true);
      StringWriter text = new StringWriter();
      explanation.writeText(new PrintWriter(text), false);
      StringWriter html = new StringWriter();
      explanation.writeHtml(html);
      return new Verdict(
          JsonParser.parseString(json.toString()).getAsJsonObject(),
          text.toString(),
          html.toString());
    }
  }

  List<JsonObject> list(String name) {
    return json.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  /** The profile's rows by function and line, most time first. */
  List<JsonObject> rows() {
    return json.getAsJsonObject("profile").getAsJsonArray("sites").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  /** The first finding's kind, rank and reason. */
  String first() {
    return list("findings").stream()
        .findFirst()
        .map(found -> fields(found, "kind", "rank", "reason"))
        .orElse("no finding");
  }

  int total(String name) {
    return json.getAsJsonObject("totals").get(name).getAsInt();
  }

  static String fields(JsonObject object, String... names) {
    return String.join(
        " ", List.of(names).stream().map(name -> object.get(name).getAsString()).toList());
  }
}
