package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Survey;
import io.gangway.cli.tune.collectives.Bench.Timing;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Probe.Pace;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Dialect;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Launches the runs of a search, learns what they cost, and keeps them within the budget. */
final class Schedule {
  /** Fewer launches leave Student's t so wide that it confirms hardly any gain. */
  static final int FEWEST_CONFIRMATIONS = 4;

  static final int USUAL_CONFIRMATIONS = 6;
  static final int MOST_CONFIRMATIONS = 12;

  /** For starting the command, writing its files, and ending a launch that is late. */
  private static final double MARGIN_SECONDS = 1;

  private static final double SURVEY_SHARE = 0.12;

  /** No call may take more of the budget. The next size can still take four times as much. */
  private static final double SLOWEST_CALL_SHARE = 0.002;

  /** A default this slow is expected to be far slower than the candidates. */
  private static final double STALLED_SECONDS = 0.05;

  /** The first run times the barrier among calls of this size, since its first series are noisy. */
  private static final long BARRIER_PLACE = 1024;

  private static final double SLICE_SHARE = 1e-4;
  private static final double SHORTEST_SLICE = 0.002;
  private static final double LONGEST_SLICE = 0.04;

  /** A launch that is silent for three times the usual, and these seconds more, has hung. */
  private static final double PATIENCE_SECONDS = 2;

  private final Bench bench;
  private final double budget;
  private final @Nullable Double timeout;
  private final ObjDoubleConsumer<String> progress;
  private final long mostBytes;
  private final Survey survey;
  private final Map<Point, Double> costs = new HashMap<>();
  private double overhead;
  private int launches = 1;

  /** Makes the first run, which finds out what each point costs with the library's defaults. */
  Schedule(
      Bench bench,
      Workload workload,
      double budget,
      @Nullable Double timeout,
      ObjDoubleConsumer<String> progress)
      throws IOException, InterruptedException {
    this.bench = bench;
    this.budget = budget;
    this.timeout = timeout;
    this.progress = progress;
    mostBytes = workload.mostBytes();
    progress.accept("measuring the defaults", bench.usedSeconds());
    // Short calls come first, so that only the longest are left out if time runs short.
    List<Series> plan =
        workload.points().stream()
            .sorted(
                Comparator.comparingLong(
                    point -> point.isBarrier() ? BARRIER_PLACE : point.bytes()))
            .map(point -> point.series(Form.PLAIN, true))
            .toList();
    Pace pace = new Pace(slice(), SLOWEST_CALL_SHARE * budget, SURVEY_SHARE * budget, mostBytes);
    survey = bench.survey(plan, pace, Math.max(left(), 0));
    overhead = survey.run().overhead();
    for (Point point : workload.points()) {
      Timing usual = usual(point);
      if (usual != null) {
        // Here all of its calls had the default. In a search most have a candidate.
        double share = usual.seconds() > STALLED_SECONDS ? 0.5 : 1;
        costs.put(point, share * usual.cost() * forms(point.collective()).size());
      }
    }
  }

  Site site() {
    return survey.site();
  }

  Dialect dialect() {
    return survey.dialect();
  }

  /** Returns a point's times in the first run; null if that left it out. */
  @Nullable Timing usual(Point point) {
    return survey.run().timings().get(point.series(Form.PLAIN, true));
  }

  /** Returns the forms of call that a rule changes. */
  List<Form> forms(Collective collective) {
    return collective.forms().stream().filter(f -> dialect().reaches(collective, f)).toList();
  }

  /**
   * Tells whether one launch can have both a candidate and the default for a point. If not, a
   * swapped launch has the default, and the non-blocking call shows how fast each launch was.
   */
  boolean hasTwin(Point point) {
    return !point.isBarrier() && dialect().keepsDefault();
  }

  Series series(Point point, Form form, boolean swapped) {
    return hasTwin(point) ? point.series(form, swapped) : point.alone(form);
  }

  /** Returns a run with the defaults that has the series of those points that lack a twin. */
  Run baseline(List<Point> points) throws IOException, InterruptedException {
    if (dialect().keepsDefault()) {
      return survey.run();
    }
    List<Series> plan =
        points.stream()
            .sorted()
            .flatMap(p -> forms(p.collective()).stream().map(p::alone))
            .toList();
    return measure("measuring the defaults", List.of(), plan);
  }

  /** Returns the series that time candidates at their points, in all forms that a rule changes. */
  Map<Series, Algorithm> plan(Map<Point, Algorithm> candidates, boolean swapped) {
    Map<Series, Algorithm> plan = new LinkedHashMap<>();
    new TreeMap<>(candidates)
        .forEach(
            (point, candidate) ->
                forms(point.collective())
                    .forEach(f -> plan.put(series(point, f, swapped), candidate)));
    return plan;
  }

  Run measure(String stage, List<Rule> rules, List<Series> plan)
      throws IOException, InterruptedException {
    return launch(stage, rules, plan, slice(), left());
  }

  /** Times candidates against the default. */
  Run measure(String stage, Map<Point, Algorithm> candidates, boolean swapped)
      throws IOException, InterruptedException {
    List<Rule> rules = new ArrayList<>();
    candidates.forEach(
        (point, candidate) -> {
          if (hasTwin(point)) {
            rules.add(point.rule(candidate, swapped));
          } else if (!swapped) {
            rules.add(point.rule(candidate, true));
          }
        });
    Run run = measure(stage, rules, List.copyOf(plan(candidates, swapped).keySet()));
    for (Point point : candidates.keySet()) {
      double cost = 0;
      for (Form form : forms(point.collective())) {
        Timing timing = run.timings().get(series(point, form, swapped));
        cost += timing == null ? Double.NaN : timing.cost();
      }
      if (!Double.isNaN(cost)) {
        costs.merge(point, cost, (earlier, now) -> (earlier + now) / 2);
      }
    }
    return run;
  }

  /** Checks results, and times nothing. It is not cut short, since all gains would be lost. */
  Run check(List<Rule> rules, List<Series> plan) throws IOException, InterruptedException {
    return launch("checking the rules", rules, plan, 0, Double.POSITIVE_INFINITY);
  }

  private Run launch(String stage, List<Rule> rules, List<Series> plan, double slice, double limit)
      throws IOException, InterruptedException {
    progress.accept(stage, bench.usedSeconds());
    double dearest = costs.values().stream().mapToDouble(cost -> cost).max().orElse(0);
    double patience =
        timeout != null ? timeout : 3 * Math.max(overhead, dearest) + PATIENCE_SECONDS;
    Pace pace = new Pace(slice, 4 * SLOWEST_CALL_SHARE * budget, limit - overhead, mostBytes);
    Run run = bench.run(rules, plan, pace, patience, limit);
    launches++;
    if (run.failure() == null && run.faults().isEmpty()) {
      overhead = (overhead + run.overhead()) / 2;
    }
    return run;
  }

  private double slice() {
    return Math.max(SHORTEST_SLICE, Math.min(LONGEST_SLICE, SLICE_SHARE * budget));
  }

  /** Returns the seconds that one launch would take over these points. */
  double cost(Collection<Point> points) {
    return overhead + points.stream().mapToDouble(this::cost).sum();
  }

  /** Returns the seconds to keep for confirming gains at these points, and checking the rules. */
  double confirmingCost(Collection<Point> points) {
    return cost(points) * (USUAL_CONFIRMATIONS + 1);
  }

  double cost(Point point) {
    return costs.getOrDefault(point, Double.POSITIVE_INFINITY);
  }

  double overhead() {
    return overhead;
  }

  double left() {
    return budget - MARGIN_SECONDS - bench.usedSeconds();
  }

  int launches() {
    return launches;
  }

  /** Returns the error for a budget that has no room for a search. */
  IllegalArgumentException tooShort(double neededSeconds) {
    return new IllegalArgumentException(
        String.format(
            Locale.ROOT,
            "The budget is too short to find and confirm a gain, since a launch takes %.1f s here."
                + " Give --budget %.0fs or more",
            overhead,
            Math.ceil(1.5 * (budget - left() + neededSeconds))));
  }
}
