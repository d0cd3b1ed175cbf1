package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.result.Gain;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a search has chosen.
 *
 * @param defaultSeconds the default's time at each point that was measured
 * @param leaders the algorithms that seemed faster at first
 * @param gains those of them that the rules use
 */
record Choices(
    Map<Point, Double> defaultSeconds,
    Map<Point, Algorithm> leaders,
    Map<Point, Gain> gains,
    List<Rule> rules,
    Verdicts verdicts,
    List<String> notes) {

  /** Measures, confirms, and checks the rules as they will be written. */
  static Choices search(Schedule schedule, Workload workload, double minimumGain)
      throws IOException, InterruptedException {
    Verdicts verdicts = new Verdicts();
    Screening screening = new Screening(schedule, workload.points(), verdicts);
    screening.run();
    Map<Point, Double> seconds = new TreeMap<>();
    screening.measured().forEach(point -> seconds.put(point, screening.defaultSeconds(point)));
    Playoff playoff = new Playoff(schedule, screening.ranking(), verdicts);
    playoff.run();
    Map<Point, Algorithm> leaders = playoff.leaders();
    Confirmation confirmation = new Confirmation(schedule, leaders, verdicts);
    confirmation.run();
    Map<Point, Gain> gains = confirmation.gains(minimumGain);

    Map<Point, Algorithm> winners = new TreeMap<>(leaders);
    winners.keySet().retainAll(gains.keySet());
    List<String> notes = new ArrayList<>();
    List<Rule> rules;
    do {
      if (!schedule.dialect().keepsDefault()) {
        // A collective needs a winner at every size, or keeps its default at all.
        List<Point> lost = seconds.keySet().stream().filter(p -> !winners.containsKey(p)).toList();
        lost.forEach(gap -> winners.keySet().removeIf(p -> p.collective() == gap.collective()));
      }
      rules =
          Ranges.of(
              seconds.keySet(), winners, workload.largest(), !schedule.dialect().keepsDefault());
      String failure = rules.isEmpty() ? null : check(schedule, rules, winners, verdicts);
      if (failure != null) {
        notes.add("No rule is kept, because the last check " + failure + ".");
        winners.clear();
        rules = List.of();
      }
    } while (winners.values().removeIf(verdicts::isRejected));
    if (!rules.isEmpty() && !schedule.dialect().keepsDefault()) {
      notes.add("This library applies the rules to communicators of every size.");
    }
    gains.keySet().retainAll(winners.keySet());
    return new Choices(seconds, leaders, gains, rules, verdicts, notes);
  }

  /**
   * Calls each winner in every form, with a size that the ranks cannot share evenly. Rejects those
   * that fail, and returns a failure that is no single winner's.
   */
  private static @Nullable String check(
      Schedule schedule, List<Rule> rules, Map<Point, Algorithm> winners, Verdicts verdicts)
      throws IOException, InterruptedException {
    Map<Series, Algorithm> plan = new LinkedHashMap<>();
    winners.forEach(
        (point, winner) -> {
          long bytes = point.bytes() < 64 ? point.bytes() : ((point.bytes() / 8 * 7 / 8) | 1) * 8;
          for (Form form : point.collective().forms()) {
            plan.put(new Series(point.collective(), form, bytes, bytes), winner);
          }
        });
    Run run = schedule.check(rules, List.copyOf(plan.keySet()));
    verdicts.blame(run, plan);
    return run.failure();
  }
}
