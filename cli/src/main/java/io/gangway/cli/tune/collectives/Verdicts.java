package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Algorithm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has become of each algorithm. One that fails at any size is used at none. */
final class Verdicts {
  private final List<Algorithm> all = new ArrayList<>();
  private final Set<Algorithm> measured = new HashSet<>();
  private final Map<Algorithm, String> faults = new HashMap<>();

  void enter(Algorithm candidate) {
    all.add(candidate);
  }

  void measured(Algorithm candidate) {
    measured.add(candidate);
  }

  void reject(Algorithm candidate, String fault) {
    faults.putIfAbsent(candidate, fault);
  }

  /** Rejects the algorithms whose series failed in a run, and tells whether there were any. */
  boolean blame(Run run, Map<Series, Algorithm> plan) {
    run.faults()
        .forEach(
            (series, fault) -> reject(Objects.requireNonNull(plan.get(series)), series, fault));
    return !run.faults().isEmpty();
  }

  private void reject(Algorithm candidate, Series series, String fault) {
    String size = series.collective() == Collective.BARRIER ? "" : " at " + series.bytes() + " B";
    reject(
        candidate, fault + size + (series.form() == Form.PLAIN ? "" : " " + series.form().words));
  }

  boolean isRejected(Algorithm candidate) {
    return faults.containsKey(candidate);
  }

  boolean isDecided(Algorithm candidate) {
    return isRejected(candidate) || measured.contains(candidate);
  }

  @Nullable String fault(Algorithm candidate) {
    return faults.get(candidate);
  }

  List<Algorithm> all() {
    return all;
  }
}
