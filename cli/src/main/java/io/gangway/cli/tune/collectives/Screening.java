package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Timing;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The first measurement. Each launch tries one algorithm of every collective, at all its sizes. */
final class Screening {
  /** A smaller lead is not worth the time that confirming it would take. */
  private static final double PROMISING = 0.92;

  /** One short measurement of the same speed can be this far off. */
  private static final double TOLERABLE = 1.15;

  /** Launching may take this share of the time, and measuring gets the rest. */
  private static final double LAUNCHING_SHARE = 0.7;

  /** The share of the points' time that is expected to go to points with a leader. */
  private static final double LEADING_SHARE = 0.5;

  /** No point but the most important may take more of the time for measuring. */
  private static final double DEAREST_SHARE = 0.15;

  private final Schedule schedule;
  private final Verdicts verdicts;
  private final List<Point> points = new ArrayList<>();
  private final Deque<List<Algorithm>> rounds = new ArrayDeque<>();
  private final Map<Point, Map<Algorithm, Double>> scores = new HashMap<>();
  private final Map<Point, List<Double>> defaultSeconds = new HashMap<>();
  private final Set<Point> promising = new HashSet<>();
  private final Map<Series, Timing> baseline = new HashMap<>();
  private int playoffs;

  /** Plans as many algorithms, and then as many of the wanted points, as the budget allows. */
  Screening(Schedule schedule, List<Point> wanted, Verdicts verdicts) {
    this.schedule = schedule;
    this.verdicts = verdicts;
    for (Collective collective : wanted.stream().map(Point::collective).distinct().toList()) {
      List<Algorithm> offered = schedule.dialect().algorithms(collective);
      offered.forEach(verdicts::enter);
      while (rounds.size() < offered.size()) {
        rounds.add(new ArrayList<>());
      }
      int index = 0;
      for (List<Algorithm> round : rounds) {
        if (index < offered.size()) {
          round.add(offered.get(index++));
        }
      }
    }
    if (rounds.isEmpty()) {
      throw new UnsupportedOperationException(
          schedule.site().library() + " offers no choice of algorithms under this command");
    }
    choosePoints(wanted);
  }

  private void choosePoints(List<Point> wanted) {
    double launches = LAUNCHING_SHARE * schedule.left() / schedule.overhead();
    int later = 1 + (launches >= 10 ? Schedule.USUAL_CONFIRMATIONS : Schedule.FEWEST_CONFIRMATIONS);
    int planned = (int) Math.max(1, Math.min(rounds.size(), launches - later));
    if (schedule.dialect().keepsDefault()) {
      playoffs = (int) Math.max(0, Math.min(Playoff.MOST_LAUNCHES, launches - later - planned));
    }
    later += playoffs;
    double room = schedule.left() - (planned + later) * schedule.overhead();
    double dearest = DEAREST_SHARE * room;
    for (Point first : wanted) {
      for (Point point : standIns(first, wanted)) {
        int tries = Math.min(planned, schedule.dialect().algorithms(point.collective()).size());
        double cost = schedule.cost(point) * (tries + LEADING_SHARE * later);
        if (points.contains(point)) {
          break;
        }
        if (tries > 0 && cost <= (points.isEmpty() ? room : Math.min(room, dearest))) {
          points.add(point);
          room -= cost;
          break;
        }
      }
    }
    if (points.isEmpty()) {
      throw schedule.tooShort((planned + later + 2) * schedule.overhead());
    }
  }

  /**
   * A long call that is too slow to measure has the most to gain, so a shorter one speaks for it.
   */
  private static List<Point> standIns(Point point, List<Point> wanted) {
    return wanted.stream()
        .filter(other -> other.collective() == point.collective() && other.bytes() <= point.bytes())
        .filter(other -> other.equals(point) || other.bytes() >= Ranges.BULK_BYTES)
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  void run() throws IOException, InterruptedException {
    baseline.putAll(schedule.baseline(points).timings());
    boolean first = true;
    while (!rounds.isEmpty() && (first || leavesTimeToConfirm(rounds.element()))) {
      first = false;
      List<Algorithm> round =
          rounds.remove().stream().filter(candidate -> !pointsOf(candidate).isEmpty()).toList();
      if (!round.isEmpty()) {
        measure(round);
      }
    }
  }

  private boolean leavesTimeToConfirm(List<Algorithm> round) {
    double next = schedule.cost(round.stream().flatMap(a -> pointsOf(a).stream()).toList());
    Set<Point> leading = ranking().keySet();
    double later = playoffs * schedule.cost(leading) + schedule.confirmingCost(leading);
    return next + later <= schedule.left();
  }

  private List<Point> pointsOf(Algorithm candidate) {
    return points.stream()
        .filter(point -> point.collective() == candidate.collective())
        .filter(point -> point.bytes() >= (long) Long.BYTES * candidate.leastItems())
        .toList();
  }

  private void measure(List<Algorithm> round) throws IOException, InterruptedException {
    Map<Point, Algorithm> tried = new HashMap<>();
    round.forEach(candidate -> pointsOf(candidate).forEach(point -> tried.put(point, candidate)));
    Run run = schedule.measure("trying algorithms", tried, false);
    String failure = run.failure();
    if (failure != null) {
      // Nothing tells whose fault it was, so each gets a launch of its own once the rest are done.
      if (round.size() > 1) {
        round.forEach(suspect -> rounds.add(List.of(suspect)));
      } else {
        verdicts.reject(round.get(0), failure);
      }
      return;
    }
    boolean cut = verdicts.blame(run, schedule.plan(tried, false));
    tried.forEach((point, candidate) -> score(point, candidate, run));
    List<Algorithm> unreached = round.stream().filter(a -> !verdicts.isDecided(a)).toList();
    if (cut && !unreached.isEmpty()) {
      rounds.addFirst(unreached);
    }
  }

  /** The score is the share of the default's time, in the forms that programs mostly use. */
  private void score(Point point, Algorithm candidate, Run run) {
    double logarithms = 0;
    int counted = 0;
    boolean tolerable = true;
    for (Form form : schedule.forms(point.collective())) {
      Series series = schedule.series(point, form, false);
      Timing timing = run.timings().get(series);
      Timing usual = schedule.hasTwin(point) ? new Timing(1, 1, 0) : baseline.get(series);
      if (timing == null || usual == null) {
        return;
      }
      verdicts.measured(candidate);
      double ratio = timing.ratio() / usual.ratio();
      if (schedule.hasTwin(point) && form == Form.PLAIN) {
        defaultSeconds.computeIfAbsent(point, p -> new ArrayList<>()).add(timing.otherSeconds());
      }
      tolerable &= ratio < TOLERABLE;
      if (form != Form.ORDERED) {
        logarithms += Math.log(ratio);
        counted++;
      }
    }
    Map<Algorithm, Double> known = scores.computeIfAbsent(point, p -> new LinkedHashMap<>());
    if (tolerable && !verdicts.isRejected(candidate)) {
      double score = Math.exp(logarithms / counted);
      known.put(candidate, score);
      if (score < PROMISING) {
        promising.add(point);
      }
    }
  }

  /**
   * Returns the promising points, the most important first, and their algorithms by score. If rules
   * keep no default, one promising size brings all of its collective's with it.
   */
  Map<Point, List<Algorithm>> ranking() {
    Map<Point, List<Algorithm>> ranking = new LinkedHashMap<>();
    for (Point point : points) {
      boolean needed =
          schedule.dialect().keepsDefault()
              ? promising.contains(point)
              : promising.stream().anyMatch(other -> other.collective() == point.collective());
      if (needed && !scores.getOrDefault(point, Map.of()).isEmpty()) {
        ranking.put(
            point,
            scores.getOrDefault(point, Map.of()).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList());
      }
    }
    return ranking;
  }

  /** Returns the points at which any algorithm was measured. */
  List<Point> measured() {
    return scores.keySet().stream().sorted().toList();
  }

  /** Returns the median time of a call with the library's default. */
  double defaultSeconds(Point point) {
    List<Double> all = new ArrayList<>(defaultSeconds.getOrDefault(point, List.of()));
    all.add(Objects.requireNonNull(schedule.usual(point)).seconds());
    Collections.sort(all);
    return all.get((all.size() - 1) / 2);
  }
}
