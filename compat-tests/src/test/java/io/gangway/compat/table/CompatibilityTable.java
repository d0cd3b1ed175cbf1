package io.gangway.compat.table;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.compat.table.TestResults.Outcome;
import io.gangway.compat.table.TestResults.Result;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites the generated part of docs/compatibility.md from test reports and from runs of {@code
 * gangway check}. The arguments are the checkout, and then the JDKs' folders as {@code
 * RELEASE=HOME}.
 */
final class CompatibilityTable {
  private static final String BEGIN = "<!-- scripts/compatibility writes from here -->\n";
  private static final String END = "<!-- to here -->\n";

  /** One library on one JDK, with the verdict of {@code gangway check}. */
  record Row(String library, int jdk, String check) {}

  private CompatibilityTable() {}

  public static void main(String[] args) throws Exception {
    Path root = Path.of(args[0]);
    List<Result> results = new ArrayList<>();
    for (String pass : List.of("all", "jdk25")) {
      Path folder = root.resolve("target/test-reports").resolve(pass);
      if (Files.isDirectory(folder)) {
        results.addAll(TestResults.under(folder));
      }
    }
    if (results.stream().allMatch(result -> result.library().equals(TestResults.NO_LIBRARY))) {
      throw new IllegalStateException("No report in target/test-reports names a library");
    }
    List<Row> rows = new ArrayList<>();
    Map<String, JsonObject> sites = new LinkedHashMap<>();
    for (MpiLauncher launcher : MpiLauncher.all()) {
      for (String jdk : List.of(args).subList(1, args.length)) {
        String[] releaseAndHome = jdk.split("=", 2);
        String check = check(root, launcher, releaseAndHome[1], sites);
        rows.add(new Row(launcher.name(), Integer.parseInt(releaseAndHome[0]), check));
      }
    }
    Path page = root.resolve("docs/compatibility.md");
    String old = Files.readString(page);
    Files.writeString(
        page,
        old.substring(0, old.indexOf(BEGIN) + BEGIN.length())
            + String.join("\n", "", tests(rows, results), features(sites), "")
            + old.substring(old.indexOf(END)));
  }

  /** Returns the verdict of {@code gangway check}, and notes what it says of the library. */
  private static String check(
      Path root, MpiLauncher launcher, String jdk, Map<String, JsonObject> sites)
      throws IOException {
    Path saved = root.resolve("target/check.json");
    Files.deleteIfExists(saved);
    JobResult job =
        launcher
            .job()
            .directory(root.resolve("target"))
            .environment("JAVA_HOME", jdk)
            .command(
                2,
                root.resolve("cli/target/gangway/bin/gangway").toString(),
                "check",
                "-o",
                saved.toString())
            .run();
    if (!Files.exists(saved)) {
      System.err.println(job.output());
      return "**did not start**";
    }
    JsonObject report = JsonParser.parseString(Files.readString(saved)).getAsJsonObject();
    sites.putIfAbsent(launcher.name(), report.getAsJsonObject("site"));
    Map<String, List<String>> names = new TreeMap<>();
    for (JsonElement element : report.getAsJsonArray("checks")) {
      JsonObject check = element.getAsJsonObject();
      names
          .computeIfAbsent(check.get("outcome").getAsString(), outcome -> new ArrayList<>())
          .add(check.get("name").getAsString());
    }
    return names.entrySet().stream()
        .map(
            group ->
                group.getKey().matches("passed|skipped")
                    ? group.getValue().size() + " " + group.getKey()
                    : "**" + String.join(", ", group.getValue()) + " " + group.getKey() + "**")
        .collect(Collectors.joining(", "));
  }

  static String tests(List<Row> rows, List<Result> results) {
    StringBuilder table =
        new StringBuilder(
            """
            | Library | JDK | Tests passed | Failed | Skipped | `gangway check` |
            |---|--:|--:|--:|--:|---|
            """);
    for (Row row : rows) {
      List<Outcome> outcomes =
          results.stream()
              .filter(result -> result.library().equals(row.library) && result.jdk() == row.jdk)
              .map(Result::outcome)
              .toList();
      String counts =
          Stream.of(Outcome.values())
              .map(outcome -> String.valueOf(Collections.frequency(outcomes, outcome)))
              .collect(Collectors.joining(" | "));
      table.append(
          "| %s | %d | %s | %s |\n"
              .formatted(
                  row.library, row.jdk, outcomes.isEmpty() ? "not run | | " : counts, row.check));
    }
    String failures =
        results.stream()
            .filter(result -> result.outcome() == Outcome.FAILED)
            .map(
                result ->
                    "- Failed: `%s`, %s JDK %d\n"
                        .formatted(result.test(), result.library(), result.jdk()))
            .distinct()
            .collect(Collectors.joining());
    return table + (failures.isEmpty() ? "" : "\n" + failures);
  }

  private static String features(Map<String, JsonObject> sites) {
    Map<String, List<String>> lines = new LinkedHashMap<>();
    for (JsonObject site : sites.values()) {
      lines
          .computeIfAbsent("MPI standard", title -> new ArrayList<>())
          .add(site.get("standardVersion").getAsString());
      site.getAsJsonObject("features")
          .asMap()
          .forEach(
              (feature, has) ->
                  lines
                      .computeIfAbsent("`" + feature + "`", title -> new ArrayList<>())
                      .add(has.getAsBoolean() ? "yes" : "no"));
    }
    StringBuilder table = new StringBuilder("| | " + String.join(" | ", sites.keySet()) + " |\n");
    table.append("|---".repeat(sites.size() + 1)).append("|\n");
    lines.forEach(
        (title, cells) -> table.append("| " + title + " | " + String.join(" | ", cells) + " |\n"));
    return table.toString();
  }
}
