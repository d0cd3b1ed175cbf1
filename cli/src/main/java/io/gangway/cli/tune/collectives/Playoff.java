package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Timing;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Ranks each point's best algorithms. So far each has met only the default, in a launch of its own,
 * and a lead on the default varies from launch to launch. Here they meet each other.
 */
final class Playoff {
  static final int MOST_LAUNCHES = 3;

  private static final int FINALISTS = 5;

  /** Below this, there are not enough sizes that cost the same. */
  private static final long LEAST_BYTES = 128;

  /** Neighbouring sizes share an algorithm that is this close to the best. */
  private static final double AS_GOOD = 1.03;

  private final Schedule schedule;
  private final Verdicts verdicts;
  private final Map<Point, List<Algorithm>> finalists = new LinkedHashMap<>();

  /** For each finalist after the first, the logarithms of its time divided by the first one's. */
  private final Map<Series, List<Double>> results = new HashMap<>();

  /** Takes each point's algorithms, the best first, and the most important point first. */
  Playoff(Schedule schedule, Map<Point, List<Algorithm>> ranking, Verdicts verdicts) {
    this.schedule = schedule;
    this.verdicts = verdicts;
    ranking.forEach(
        (point, all) -> {
          boolean meet = schedule.hasTwin(point) && point.bytes() >= LEAST_BYTES;
          finalists.put(point, all.subList(0, meet ? Math.min(FINALISTS, all.size()) : 1));
        });
  }

  /** Makes as many launches as leave time to confirm the winners. */
  void run() throws IOException, InterruptedException {
    List<Rule> rules = new ArrayList<>();
    Map<Series, Algorithm> plan = new LinkedHashMap<>();
    double cost = schedule.overhead();
    for (Map.Entry<Point, List<Algorithm>> entry : new TreeMap<>(finalists).entrySet()) {
      Point point = entry.getKey();
      List<Algorithm> field = entry.getValue();
      for (int place = 0; place < field.size() && field.size() > 1; place++) {
        long bytes = point.twinBytes(place + 1);
        rules.add(new Rule(field.get(place), bytes, bytes + 1));
        if (place > 0) {
          plan.put(match(point, place), field.get(place));
          cost += schedule.cost(point) / schedule.forms(point.collective()).size();
        }
      }
    }
    for (int launch = 0; launch < MOST_LAUNCHES && !plan.isEmpty(); launch++) {
      if (cost + schedule.confirmingCost(finalists.keySet()) > schedule.left()) {
        return;
      }
      Run run = schedule.measure("comparing the best", rules, List.copyOf(plan.keySet()));
      plan.forEach(
          (series, challenger) -> {
            Timing timing = run.timings().get(series);
            if (timing != null) {
              results.computeIfAbsent(series, s -> new ArrayList<>()).add(Math.log(timing.ratio()));
            }
          });
      if (verdicts.blame(run, plan)) {
        return;
      }
    }
  }

  private static Series match(Point point, int place) {
    return new Series(
        point.collective(), Form.PLAIN, point.twinBytes(place + 1), point.twinBytes(1));
  }

  /** Returns each point's best sound algorithm, the most important point first. */
  Map<Point, Algorithm> leaders() {
    Map<Point, Algorithm> leaders = new LinkedHashMap<>();
    finalists.forEach((point, field) -> leaders.put(point, field.get(0)));
    Algorithm above = null;
    for (Point point : finalists.keySet().stream().sorted(Comparator.reverseOrder()).toList()) {
      Map<Algorithm, Double> times = relativeTimes(point);
      double least = times.values().stream().mapToDouble(time -> time).min().orElse(0);
      if (above == null || times.getOrDefault(above, Double.MAX_VALUE) > AS_GOOD * least) {
        above =
            times.entrySet().stream()
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
      }
      if (above == null) {
        leaders.remove(point);
      } else {
        leaders.put(point, above);
      }
    }
    return leaders;
  }

  private Map<Algorithm, Double> relativeTimes(Point point) {
    List<Algorithm> field = finalists.getOrDefault(point, List.of());
    Map<Algorithm, Double> times = new LinkedHashMap<>(Map.of(field.get(0), 1.0));
    for (int place = 1; place < field.size(); place++) {
      Algorithm challenger = field.get(place);
      results.getOrDefault(match(point, place), List.of()).stream()
          .mapToDouble(logarithm -> logarithm)
          .average()
          .ifPresent(mean -> times.put(challenger, Math.exp(mean)));
    }
    times.keySet().removeIf(verdicts::isRejected);
    return times;
  }
}
