package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Timing;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.result.Gain;
import io.gangway.cli.tune.rules.Algorithm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The second measurement, in fresh launches. In every other launch a leader and the default swap
 * their two sizes, so that a difference between the sizes cannot pass for a gain. A point without a
 * twin has its leader in one launch of each pair, and the default in the other.
 */
final class Confirmation {
  /** Another form of the call may lose this share, which is within the noise of equal speeds. */
  private static final double TOLERABLE_LOSS = 0.05;

  private final Schedule schedule;
  private final Verdicts verdicts;
  private final Map<Point, Algorithm> leaders;
  private final List<Run> runs = new ArrayList<>();

  /** Takes the leaders, the most important first. */
  Confirmation(Schedule schedule, Map<Point, Algorithm> leaders, Verdicts verdicts) {
    this.schedule = schedule;
    this.verdicts = verdicts;
    this.leaders = new LinkedHashMap<>(leaders);
  }

  void run() throws IOException, InterruptedException {
    List<Point> points = new ArrayList<>(leaders.keySet());
    while (!points.isEmpty() && affordable() < Schedule.FEWEST_CONFIRMATIONS) {
      leaders.remove(points.remove(points.size() - 1));
    }
    // The number is fixed beforehand, or the interval would lie. Only the budget ends them early.
    int launches = Math.min(Schedule.MOST_CONFIRMATIONS, affordable() / 2 * 2);
    while (runs.size() < launches && !leaders.isEmpty() && affordable() >= 1) {
      launch(runs.size() % 2 == 1);
    }
  }

  /** Returns how many launches fit, if one more is kept for checking the result. */
  private int affordable() {
    return (int) (schedule.left() / schedule.cost(leaders.keySet())) - 1;
  }

  private void launch(boolean swapped) throws IOException, InterruptedException {
    Run run = schedule.measure("confirming gains", leaders, swapped);
    if (verdicts.blame(run, schedule.plan(leaders, swapped))) {
      // The launch is made again for the others.
      leaders.values().removeIf(verdicts::isRejected);
    } else {
      runs.add(run);
    }
  }

  /**
   * Returns the gains whose whole interval is above the minimum, and that slow no other form. If
   * rules keep no default, the collective's other sizes come too, unless they are slower.
   */
  Map<Point, Gain> gains(double minimum) {
    Map<Point, Gain> gains = new HashMap<>();
    for (Point point : leaders.keySet()) {
      Gain plain = gain(point, Form.PLAIN);
      if (plain != null
          && schedule.forms(point.collective()).stream()
              .map(form -> gain(point, form))
              .allMatch(gain -> gain != null && gain.gain() > -TOLERABLE_LOSS)) {
        gains.put(point, plain);
      }
    }
    List<Point> sure =
        gains.entrySet().stream()
            .filter(entry -> entry.getValue().low() > minimum)
            .map(Map.Entry::getKey)
            .toList();
    if (schedule.dialect().keepsDefault()) {
      gains.keySet().retainAll(sure);
    } else {
      gains.keySet().removeIf(p -> sure.stream().noneMatch(s -> s.collective() == p.collective()));
    }
    return gains;
  }

  private @Nullable Gain gain(Point point, Form form) {
    List<Timing> samples = new ArrayList<>();
    int launches = 0;
    for (int i = 0; i + 1 < runs.size(); i += 2) {
      Timing first = runs.get(i).timings().get(schedule.series(point, form, false));
      Timing second = runs.get(i + 1).timings().get(schedule.series(point, form, true));
      if (first != null && second != null) {
        launches += 2;
        samples.addAll(
            schedule.hasTwin(point)
                ? List.of(first, second)
                : List.of(new Timing(first.ratio() * second.otherSeconds(), second.seconds(), 0)));
      }
    }
    return launches < Schedule.FEWEST_CONFIRMATIONS
        ? null
        : Gain.of(
            samples.stream().mapToDouble(Timing::otherSeconds).toArray(),
            samples.stream().mapToDouble(Timing::seconds).toArray());
  }
}
