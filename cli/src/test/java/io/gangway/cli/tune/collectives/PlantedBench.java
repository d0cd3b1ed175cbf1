package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Probe.Pace;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Dialect;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.RuleSet;
import io.gangway.cli.tune.rules.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongToDoubleFunction;

/**
 * A library whose algorithms do as their names say, on a machine whose speed varies twofold between
 * launches. It takes no real time.
 */
final class PlantedBench implements Bench, Dialect {
  private final List<Algorithm> offered = new ArrayList<>();
  private final Random random = new Random(18);
  private double used;
  private int launches;
  boolean keepsDefault = true;
  double launchSeconds = 0.5;
  LongToDoubleFunction defaultSeconds = bytes -> 1e-6 + bytes * 5e-10;

  PlantedBench offer(Collective collective, String... names) {
    List.of(names).forEach(name -> offered.add(new Algorithm(collective, name, name, 0)));
    return this;
  }

  /** Returns an algorithm's share of the default's time. */
  private double share(String name, Series series, long bytes) {
    return switch (name) {
      case "default", "same" -> 1;
      case "for long" -> bytes >= 64 << 10 ? 0.4 : 8;
      case "good" -> 0.7;
      case "lucky" -> launches <= 2 ? 0.5 : 1;
      case "slow in place" -> series.form() == Form.IN_PLACE ? 1.5 : 0.3;
      default -> 0.2;
    };
  }

  private static String chosen(List<Rule> rules, Collective collective, long bytes) {
    return rules.stream()
        .filter(rule -> rule.algorithm().collective() == collective)
        .filter(rule -> rule.from() <= bytes && bytes < rule.until())
        .map(rule -> rule.algorithm().name())
        .findFirst()
        .orElse("default");
  }

  @Override
  public Survey survey(List<Series> plan, Pace pace, double limitSeconds) {
    Site site = new Site("Planted MPI 1", Path.of(""), 2, Map.of());
    return new Survey(site, this, run(List.of(), plan, pace, limitSeconds, limitSeconds));
  }

  @Override
  public Run run(List<Rule> rules, List<Series> plan, Pace pace, double patience, double limit) {
    launches++;
    double start = used;
    used += launchSeconds;
    if (rules.stream().anyMatch(rule -> rule.algorithm().name().equals("cannot start"))) {
      return new Run(Map.of(), Map.of(), "crashed with status 1", used - start);
    }
    double speed = 1 + random.nextDouble();
    Map<Series, Timing> timings = new HashMap<>();
    for (Series series : plan) {
      String name = chosen(rules, series.collective(), series.bytes());
      if ((name.equals("hangs") && series.bytes() > 1000)
          || (name.equals("unordered") && series.form() == Form.ORDERED)
          || (name.equals("uneven") && series.bytes() > 64 && pace.sliceSeconds() == 0)) {
        used += name.equals("hangs") ? patience : 0;
        return new Run(timings, Map.of(series, "failed"), null, used - start);
      }
      if (pace.sliceSeconds() > 0 && used - start - launchSeconds <= pace.lastSeconds()) {
        boolean alone = series.otherBytes() == Series.NON_BLOCKING;
        String other = alone ? "default" : chosen(rules, series.collective(), series.otherBytes());
        double first = speed * seconds(name, series, series.bytes());
        double second =
            speed * seconds(other, series, alone ? series.bytes() : series.otherBytes());
        double cost = Math.max(pace.sliceSeconds(), 4 * (first + second));
        timings.put(series, new Timing(first, second, cost));
        used += cost;
      }
    }
    return new Run(timings, Map.of(), null, used - start);
  }

  private double seconds(String name, Series series, long bytes) {
    return defaultSeconds.applyAsDouble(bytes)
        * share(name, series, bytes)
        * Math.exp(0.02 * random.nextGaussian());
  }

  @Override
  public double usedSeconds() {
    return used;
  }

  @Override
  public List<Algorithm> algorithms(Collective collective) {
    return offered.stream().filter(algorithm -> algorithm.collective() == collective).toList();
  }

  @Override
  public boolean reaches(Collective collective, Form form) {
    return true;
  }

  @Override
  public boolean keepsDefault() {
    return keepsDefault;
  }

  @Override
  public RuleSet translate(List<Rule> rules) {
    return RuleSet.NONE;
  }
}
