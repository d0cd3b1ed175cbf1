package io.gangway.cli.tune;

import io.gangway.cli.JsonOption;
import io.gangway.cli.Terminal;
import io.gangway.cli.TimeConverter;
import io.gangway.cli.tune.Search.Finalist;
import io.gangway.internal.tuning.Line;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gangway tune}. */
@Command(
    name = "tune",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Search the MPI library's variables for the shortest run of a job.",
    footer = "%nExample: gangway tune --budget 5m -- mpirun -n 4 java -cp app.jar Solver")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TuneCommand implements Callable<Integer> {
  private static final int BAR_COLUMNS = 79;

  enum Measure {
    TOTAL,
    P99
  }

  @Spec private CommandSpec spec;
  @Mixin private JsonOption json;

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Time for the whole search, such as 90s or 2h. Default: 10m.")
  private Duration budgetTime = Duration.ofMinutes(10);

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "When to give a run up. Default: three times the first run, plus 10s.")
  private @Nullable Duration timeout;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "Measure this mpi.region(NAME). Default: the time from init to shutdown.")
  private String region = "";

  @Option(
      names = "--measure",
      paramLabel = "total|p99",
      description = "The region's total time (default), or its 99th percentile.")
  private Measure measure = Measure.TOTAL;

  @Option(
      names = "--try",
      paramLabel = "'NAME=A|B'",
      description = "Try these values, instead of the built-in search space. May be repeated.")
  private List<String> tries = new ArrayList<>();

  @Option(names = "--space", paramLabel = "FILE", description = "A file of such lines.")
  private @Nullable Path spaceFile;

  @Option(names = "--built-in", description = "Search the built-in space as well as your own.")
  private boolean builtIn;

  @Option(
      names = "--min-gain",
      paramLabel = "PERCENT",
      description = "The least gain that the whole confidence interval must show. Default: 2.")
  private double minimumPercent = 2;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The profile to write. Default: tuned.properties.")
  private Path output = Path.of("tuned.properties");

  @Option(names = "--restart", description = "Start afresh instead of resuming.")
  private boolean restart;

  @Option(names = "--quiet", description = "Show no progress bar, even on a terminal.")
  private boolean quiet;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "Your own mpirun command. No shell reads it.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    quiet |= !Terminal.showsErrors();
    List<Candidate> own = ownSpace();
    ProfileFiles files = new ProfileFiles(output);
    files.requireWritable();
    Path journalFile =
        files.journal(
            List.of(Path.of("").toAbsolutePath(), command, measureName(), own, builtIn).toString());
    if (restart) {
      Files.deleteIfExists(journalFile);
    }
    Journal journal =
        new Journal(journalFile, new LaunchedJob(command, region, measure == Measure.P99));
    PrintWriter err = spec.commandLine().getErr();
    if (journal.recordedRuns() > 0) {
      err.println("Resuming after " + journal.recordedRuns() + " runs, from " + journalFile);
    }
    Report report;
    try (ProgressBar bar = progressBar(err)) {
      report = search(journal, own, files, bar);
    } finally {
      err.print(quiet ? "" : System.lineSeparator());
      err.flush();
    }
    Files.deleteIfExists(journalFile);
    if (json.enabled()) {
      json.print(spec.commandLine().getOut(), report);
    } else {
      report.print(spec.commandLine().getOut());
    }
    return ExitCode.OK;
  }

  private Report search(Job job, List<Candidate> own, ProfileFiles files, ProgressBar bar)
      throws IOException, InterruptedException {
    Budget budget =
        new Budget(
            job,
            budgetTime.toMillis() / 1e3,
            timeout == null ? null : timeout.toMillis() / 1e3,
            (stage, used) ->
                bar.stepTo(Math.min((long) used, bar.getMax())).setExtraMessage(stage));
    Plan plan = Plan.make(budget, own, builtIn || own.isEmpty());
    Search search = new Search(budget, plan.candidates(), minimumPercent / 100);
    Finalist finalist = search.run().orElse(null);
    Report report = Report.of(measureName(), plan, search, finalist, budget, files);
    if (finalist != null && finalist.confirmed()) {
      files.write(finalist.candidate(), report, command);
    }
    bar.stepTo(bar.getMax()).setExtraMessage("done");
    return report;
  }

  private void checkOptions() {
    if (measure == Measure.P99 && region.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "--measure p99 needs a --region");
    }
    if (!(minimumPercent >= 0 && minimumPercent < 100)) {
      throw new ParameterException(spec.commandLine(), "--min-gain must be from 0 to below 100");
    }
  }

  private List<Candidate> ownSpace() throws IOException {
    List<Line> lines = new ArrayList<>();
    tries.forEach(text -> lines.add(new Line(text, "--try")));
    if (spaceFile != null) {
      List<Line> read = Line.read(spaceFile);
      if (read.isEmpty()) {
        throw new IllegalArgumentException(spaceFile + " names no variable to try");
      }
      lines.addAll(read);
    }
    return Space.parse(lines);
  }

  private String measureName() {
    if (region.isEmpty()) {
      return "time from init to shutdown";
    }
    return (measure == Measure.P99 ? "99th percentile" : "total") + " of region '" + region + "'";
  }

  private ProgressBar progressBar(PrintWriter err) {
    return new ProgressBarBuilder()
        .setTaskName("Tuning")
        .setInitialMax(Math.max(1, budgetTime.toSeconds()))
        .setUnit(" s", 1)
        .hideEta()
        .setStyle(ProgressBarStyle.ASCII)
        .setConsumer(
            new DelegatingProgressBarConsumer(
                line -> err.append(quiet ? "" : "\r" + line).flush(), BAR_COLUMNS))
        .build();
  }
}
