package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.Bench.Run;
import io.gangway.cli.tune.collectives.Bench.Timing;
import io.gangway.cli.tune.probe.Probe;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Site;
import io.gangway.internal.tuning.TrialProtocol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reports in the measuring program's output, and its other lines. */
final class ProbeOutput {
  private static final int KEPT_LINES = 25;

  private final List<Series> plan;
  private final Map<String, Map<String, Long>> choices = new HashMap<>();
  private final Map<Series, Timing> timings = new HashMap<>();
  private final Map<Series, String> faults = new LinkedHashMap<>();
  private final List<String> refusals = new ArrayList<>();
  private final List<String> text = new ArrayList<>();
  private @Nullable Site site;
  private int reported;

  ProbeOutput(List<Series> plan, String output) {
    this.plan = plan;
    output.lines().forEach(this::add);
  }

  private void add(String line) {
    List<String> f = TrialProtocol.fieldsIn(line);
    String kind = f.isEmpty() ? "" : f.get(0);
    switch (kind) {
      case Probe.STARTED ->
          site = new Site(f.get(1), Path.of(f.get(2)), Integer.parseInt(f.get(3)), choices);
      case Probe.REFUSED -> refusals.add(f.get(1));
      case Probe.CHOICE ->
          choices
              .computeIfAbsent(f.get(1), name -> new HashMap<>())
              .put(f.get(2), Long.valueOf(f.get(3)));
      case Probe.TIMED ->
          timings.put(
              next(),
              new Timing(
                  Double.parseDouble(f.get(1)),
                  Double.parseDouble(f.get(2)),
                  Double.parseDouble(f.get(3))));
      case Probe.WRONG -> faults.put(next(), "gave wrong results");
      case Probe.SKIPPED -> next();
      default -> text.add(line);
    }
  }

  /** A command that starts several jobs reports more than once, and is refused afterwards. */
  private Series next() {
    return plan.get(reported++ % plan.size());
  }

  /** Returns what was started; null if MPI never was. */
  @Nullable Site site() {
    return site;
  }

  /** Returns the settings that the library did not take. */
  List<String> refusals() {
    return refusals;
  }

  /** Returns the end of the output, as a sentence to follow another. */
  String ending() {
    List<String> lines = text.stream().filter(line -> !line.isBlank()).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - KEPT_LINES), lines.size());
    return last.isEmpty() ? "" : " Its output ended:\n" + String.join("\n", last);
  }

  /** A launch that failed in a series is that series' fault. */
  Run toRun(@Nullable String launchFailure, double seconds) {
    if (launchFailure != null && site != null && reported < plan.size()) {
      faults.put(plan.get(reported), launchFailure);
      return new Run(timings, faults, null, seconds);
    }
    if (launchFailure == null && reported != plan.size()) {
      // One lost line would give every later time to the wrong series.
      return new Run(Map.of(), Map.of(), "did not report as one job", seconds);
    }
    return new Run(timings, faults, launchFailure, seconds);
  }
}
