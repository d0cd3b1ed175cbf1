package io.gangway.compat.cluster;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.analysis.Explanation;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;

/** What {@code gangway explain} makes of a folder. */
record Explained(JsonObject json) {
  static Explained of(Path folder) throws IOException {
    try (Explanation explanation =
        Explanation.of(folder, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      StringWriter json = new StringWriter();
      explanation.writeJson(json, false);
      return new Explained(JsonParser.parseString(json.toString()).getAsJsonObject());
    }
  }

  /** The kind of the costliest finding, and the rank at fault. */
  String verdict() {
    JsonObject first = json.getAsJsonArray("findings").get(0).getAsJsonObject();
    return first.get("kind").getAsString() + " " + first.get("rank");
  }

  String notes() {
    return json.get("notes").toString();
  }

  boolean sharesClock() {
    return json.getAsJsonObject("clocks").get("shared").getAsBoolean();
  }
}
