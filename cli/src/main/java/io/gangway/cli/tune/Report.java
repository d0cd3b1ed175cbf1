package io.gangway.cli.tune;

import io.gangway.cli.tune.Search.Finalist;
import io.gangway.cli.tune.TrialReport.Answer;
import io.gangway.cli.tune.result.Gain;
import io.gangway.cli.tune.result.ProfileFiles;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a search found. Its components are the JSON document's members.
 *
 * @param confirmed whether fresh runs confirmed a gain, and a profile was written
 * @param settings the finalist's settings, confirmed or not
 * @param environment the same for a C job
 * @param confirmation the finalist's fresh runs, if there was a finalist
 */
record Report(
    String library,
    String measure,
    boolean confirmed,
    Map<String, String> settings,
    Map<String, String> environment,
    @Nullable Gain confirmation,
    @Nullable String profile,
    @Nullable String environmentFile,
    int runs,
    double seconds,
    List<Row> candidates) {

  /** One candidate's part in the search. Its gain is an estimate that nothing confirmed. */
  record Row(
      Map<String, String> settings, int runs, @Nullable Double gain, @Nullable String note) {}

  static Report of(
      String measure,
      Plan plan,
      Search search,
      @Nullable Finalist finalist,
      Budget budget,
      ProfileFiles files) {
    List<Row> rows = new ArrayList<>();
    for (Entrant entrant : search.entrants()) {
      boolean measured = entrant.runs() > 0 && entrant.failure() == null;
      String unmeasured = entrant.failure() == null ? "the budget ran out" : entrant.failure();
      rows.add(
          new Row(
              entrant.candidate().values(),
              entrant.runs(),
              measured ? entrant.gain() : null,
              measured ? null : unmeasured));
    }
    rows.sort(Comparator.comparing(Row::gain, Comparator.nullsLast(Comparator.reverseOrder())));
    plan.skipped().forEach((skip, why) -> rows.add(new Row(skip.values(), 0, null, why)));
    Candidate best = finalist == null ? Candidate.BASELINE : finalist.candidate();
    Map<String, String> environment = new LinkedHashMap<>();
    for (Answer answer : best.settings().stream().map(plan::answer).toList()) {
      environment.put(answer.environmentName(), answer.environmentValue());
    }
    boolean confirmed = finalist != null && finalist.confirmed();
    return new Report(
        plan.library(),
        measure,
        confirmed,
        best.values(),
        environment,
        finalist == null ? null : finalist.gain(),
        confirmed ? files.profile().toString() : null,
        confirmed ? files.environment().toString() : null,
        budget.runs(),
        budget.usedSeconds(),
        rows);
  }

  void print(PrintWriter out) {
    out.printf(Locale.ROOT, "%s, %s: %d runs in %.0f s%n%n", library, measure, runs, seconds);
    out.println("   GAIN  RUNS  CANDIDATE");
    for (Row row : candidates) {
      out.printf(
          Locale.ROOT,
          "%7s  %4d  %s%s%n",
          row.gain() == null ? "-" : percent(row.gain()),
          row.runs(),
          join(row.settings()),
          row.note() == null ? "" : "  (" + row.note() + ")");
    }
    out.println();
    if (confirmed) {
      out.println("Confirmed: " + summary());
      settings.forEach((name, value) -> out.println("  " + name + " = " + value));
      out.println("Gangway jobs: set GANGWAY_PROFILE to " + profile);
      out.println("Other jobs:   the lines in " + environmentFile);
      ProfileFiles.exports(environment).forEach(line -> out.println("  " + line));
    } else if (confirmation == null) {
      out.println("No gain: no candidate was reliably faster. No profile was written.");
    } else {
      out.println("No gain confirmed. No profile was written.");
      out.println("The best candidate was " + join(settings) + ": " + summary());
    }
    out.flush();
  }

  /** Returns the confirmation's figures in words. */
  String summary() {
    return confirmation == null
        ? ""
        : String.format(
            Locale.ROOT,
            "%s less time (95%% confidence: %s to %s), %.4g s against %.4g s, on %d fresh pairs"
                + " of runs.",
            percent(confirmation.gain()),
            percent(confirmation.low()),
            percent(confirmation.high()),
            confirmation.tunedSeconds(),
            confirmation.baselineSeconds(),
            confirmation.pairs());
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static String join(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + " = " + setting.getValue())
        .collect(Collectors.joining(" & "));
  }
}
