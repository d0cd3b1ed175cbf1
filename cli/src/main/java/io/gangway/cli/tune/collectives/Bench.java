package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.probe.Probe.Pace;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.rules.Dialect;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that measures collectives under rules, and keeps the time. */
interface Bench {
  /** Measures the library's defaults. This comes first, and throws if it fails. */
  Survey survey(List<Series> plan, Pace pace, double limitSeconds)
      throws IOException, InterruptedException;

  /**
   * Launches the measuring program once.
   *
   * @param patienceSeconds how long it may go without a report
   */
  Run run(
      List<Rule> rules, List<Series> plan, Pace pace, double patienceSeconds, double limitSeconds)
      throws IOException, InterruptedException;

  /** Returns the time since the search began. */
  double usedSeconds();

  /** The first run, and what it tells of the library. */
  record Survey(Site site, Dialect dialect, Run run) {}

  /**
   * One series' times.
   *
   * @param seconds of a call of the size that has the candidate
   * @param otherSeconds of a call of the other size
   * @param cost the seconds that the series took
   */
  record Timing(double seconds, double otherSeconds, double cost) {
    double ratio() {
      return seconds / otherSeconds;
    }
  }

  /**
   * What came of a launch.
   *
   * @param faults the series that gave wrong results, hung or crashed, each with what it did
   * @param failure what went wrong outside any series, or null
   */
  record Run(
      Map<Series, Timing> timings,
      Map<Series, String> faults,
      @Nullable String failure,
      double seconds) {
    /** Returns the time that went to starting and ending. */
    double overhead() {
      return Math.max(0, seconds - timings.values().stream().mapToDouble(Timing::cost).sum());
    }
  }
}
