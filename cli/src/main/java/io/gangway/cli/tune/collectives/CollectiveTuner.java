package io.gangway.cli.tune.collectives;

import io.gangway.analysis.CollectiveUse;
import io.gangway.cli.launch.Shell;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.cli.tune.rules.RuleSet;
import io.gangway.cli.tune.rules.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tunes the collectives of what a launcher starts, and writes the result.
 *
 * @param timeoutSeconds how long a launch may go without a result, or null to judge by the first
 * @param minimumGain the share of the time that a gain's whole confidence interval must save
 */
public record CollectiveTuner(
    List<String> launcher,
    double budgetSeconds,
    @Nullable Double timeoutSeconds,
    double minimumGain) {

  /**
   * Runs the search.
   *
   * @param trace the job whose calls to tune, or null for all calls
   * @param progress hears the stage, and the seconds used
   */
  public CollectiveReport tune(
      @Nullable Path trace, ProfileFiles files, ObjDoubleConsumer<String> progress)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Workload workload = trace == null ? Workload.everything() : traced(trace);
    try (LaunchedBench bench = new LaunchedBench(launcher, files.profile(), start)) {
      Schedule schedule = new Schedule(bench, workload, budgetSeconds, timeoutSeconds, progress);
      Choices choices = Choices.search(schedule, workload, minimumGain);
      Site site = schedule.site();
      RuleSet rules = schedule.dialect().translate(choices.rules());
      StringBuilder comment =
          new StringBuilder("Written by gangway tune --collectives for: " + Shell.line(launcher));
      choices
          .rules()
          .forEach(rule -> comment.append('\n').append(CollectiveReport.Range.of(rule).words()));
      Map<String, String> environment =
          rules.write(files, site.library(), site.ranks(), comment.toString());
      CollectiveReport report =
          CollectiveReport.of(
              schedule, workload, choices, files, rules, environment, bench.usedSeconds());
      ProfileFiles.replace(Path.of(report.plot()), Plot.page(report));
      progress.accept("done", bench.usedSeconds());
      return report;
    }
  }

  private static Workload traced(Path trace) throws IOException {
    Workload workload = Workload.of(CollectiveUse.read(trace));
    if (workload.points().isEmpty()) {
      throw new IllegalArgumentException(
          trace
              + " has no blocking allreduce, broadcast, reduce, all-to-all, allgather or barrier of"
              + " two ranks or more. Leave --from out to tune them all");
    }
    return workload;
  }
}
