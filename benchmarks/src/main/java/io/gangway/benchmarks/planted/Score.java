package io.gangway.benchmarks.planted;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.analysis.Explanation;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Explains the planted programs' traces, and prints how often the findings were right. */
public final class Score {
  private static final String HEALTHY = "none";

  /** The kinds that are right for each planted cause. */
  private static final Map<String, String> KINDS =
      Map.of(
          "straggler", "imbalance",
          "shifting", "imbalance",
          "small", "small-messages",
          "bulk", "communication-bound",
          "pause", "late-.*",
          "mismatch", "mismatched-collectives");

  private final Map<String, Row> rows = new TreeMap<>();
  private final List<String> errors = new ArrayList<>();

  private static final class Row {
    int programs;
    int firstRight;
    int allFound;
    int falseAlarms;
    int withMethods;
    int methodRight;
    final List<Double> ratios = new ArrayList<>();
  }

  private Score() {}

  /** Takes a folder that has a trace in each {@code SHAPE-RANKS/CAUSES}. */
  public static void main(String[] args) throws IOException {
    Score score = new Score();
    for (Path group : entries(Path.of(args[0]))) {
      Map<String, JsonObject> reports = new TreeMap<>();
      for (Path trace : entries(group)) {
        reports.put(String.valueOf(trace.getFileName()), explain(trace));
      }
      reports
          .keySet()
          .forEach(name -> score.judge(group.getFileName() + " " + name, name, reports));
    }
    score.print();
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.sorted().toList();
    }
  }

  private static JsonObject explain(Path trace) throws IOException {
    try (Explanation explanation =
        Explanation.of(trace, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      StringWriter json = new StringWriter();
      explanation.writeJson(json, false);
      return JsonParser.parseString(json.toString()).getAsJsonObject();
    }
  }

  private void judge(String label, String name, Map<String, JsonObject> group) {
    JsonObject report = Objects.requireNonNull(group.get(name));
    List<String> planted = name.equals(HEALTHY) ? List.of() : List.of(name.split("\\+", -1));
    List<JsonObject> findings =
        report.getAsJsonArray("findings").asList().stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
    Row row = rows.computeIfAbsent(name, added -> new Row());
    boolean firstRight = findings.isEmpty() ? planted.isEmpty() : isAny(findings.get(0), planted);
    boolean allFound =
        planted.stream().allMatch(cause -> findings.stream().anyMatch(found -> is(found, cause)));
    boolean falseAlarm = findings.stream().anyMatch(found -> !isAny(found, planted));
    row.programs++;
    row.firstRight += firstRight ? 1 : 0;
    row.allFound += allFound ? 1 : 0;
    row.falseAlarms += falseAlarm ? 1 : 0;
    if (!firstRight || !allFound || falseAlarm) {
      errors.add(label + ": " + findings.stream().map(Score::verdict).toList());
    }
    for (String cause : planted) {
      List<String> rest = planted.stream().filter(other -> !other.equals(cause)).toList();
      JsonObject cured = group.get(rest.isEmpty() ? HEALTHY : String.join("+", rest));
      findings.stream()
          .filter(found -> is(found, cause) && !cause.equals("mismatch"))
          .findFirst()
          .ifPresent(
              found -> check(row, found, seconds(report) - seconds(Objects.requireNonNull(cured))));
    }
  }

  private static void check(Row row, JsonObject found, double saved) {
    row.ratios.add(found.get("savingSeconds").getAsDouble() / saved);
    if (found.get("reason").getAsString().equals("computing")) {
      row.withMethods++;
      List<JsonElement> methods = found.getAsJsonArray("methods").asList();
      row.methodRight +=
          !methods.isEmpty() && methods.get(0).toString().contains(".extraWork") ? 1 : 0;
    }
  }

  private static double seconds(JsonObject report) {
    return report.getAsJsonObject("profile").get("seconds").getAsDouble();
  }

  private static boolean isAny(JsonObject finding, List<String> causes) {
    return causes.stream().anyMatch(cause -> is(finding, cause));
  }

  /** The pause is planted on rank 0. */
  private static boolean is(JsonObject finding, String cause) {
    return finding.get("kind").getAsString().matches(Objects.requireNonNull(KINDS.get(cause)))
        && (!cause.equals("pause") || finding.get("rank").getAsInt() == 0);
  }

  private static String verdict(JsonObject finding) {
    return String.join(
        " ",
        Stream.of("kind", "rank", "reason").map(name -> finding.get(name).getAsString()).toList());
  }

  private void print() {
    System.out.println(
        "| Planted | Programs | First finding right | All causes found | With a false alarm | Method right | Estimate / saving: least, median, most |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    rows.forEach(
        (name, row) -> {
          List<Double> sorted = row.ratios.stream().sorted().toList();
          int count = sorted.size();
          System.out.printf(
              Locale.ROOT,
              "| `%s` | %d | %d | %d | %d | %s | %s |%n",
              name,
              row.programs,
              row.firstRight,
              row.allFound,
              row.falseAlarms,
              row.withMethods == 0 ? "" : row.methodRight + " of " + row.withMethods,
              count == 0
                  ? ""
                  : String.format(
                      Locale.ROOT,
                      "%.2f, %.2f, %.2f",
                      sorted.get(0),
                      (sorted.get(count / 2) + sorted.get((count - 1) / 2)) / 2,
                      sorted.get(count - 1)));
        });
    System.out.println();
    errors.forEach(error -> System.out.println("Not as planted: " + error));
  }
}
