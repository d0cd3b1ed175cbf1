package io.gangway.cli.tune;

import io.gangway.cli.JsonOption;
import io.gangway.cli.TimeConverter;
import io.gangway.cli.launch.Shell;
import io.gangway.cli.tune.Search.Finalist;
import io.gangway.cli.tune.collectives.CollectiveReport;
import io.gangway.cli.tune.collectives.CollectiveTuner;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.internal.tuning.Line;
import io.gangway.internal.tuning.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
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
    description = "Search for the MPI settings that make a job, or a site's collectives, fastest.",
    footer = {
      "%nExamples:",
      "  gangway tune --budget 5m -- mpirun -n 4 java -cp app.jar Solver",
      "  gangway tune --collectives --budget 45s -o site.properties -- mpirun -n 4"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TuneCommand implements Callable<Integer> {
  private static final List<String> JOB_OPTIONS =
      List.of("--region", "--measure", "--try", "--space", "--built-in");

  enum Measure {
    TOTAL,
    P99
  }

  @Spec private CommandSpec spec;
  @Mixin private JsonOption json;

  @Option(
      names = "--collectives",
      description =
          "Choose the collectives' algorithms by message size. COMMAND is then only the launcher"
              + " and its options.")
  private boolean collectives;

  @Option(
      names = "--from",
      paramLabel = "TRACE",
      description = "With --collectives: tune only the calls and sizes of this traced job.")
  private @Nullable Path trace;

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "Time for the whole search, such as 90s or 2h. Default: 10m, or 1m with --collectives.")
  private @Nullable Duration budgetTime;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "When to give a run up. Default: three times the first run, plus 10s. With --collectives: how long a run may go without a result.")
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

  @Option(names = "--quiet", description = "Show no progress, even on a terminal.")
  private boolean quiet;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "Your own mpirun command. No shell reads it.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    ProfileFiles files = new ProfileFiles(output);
    files.requireWritable();
    if (collectives) {
      tuneCollectives(files);
    } else {
      tuneJob(files);
    }
    return ExitCode.OK;
  }

  private void tuneCollectives(ProfileFiles files) throws IOException, InterruptedException {
    CollectiveTuner tuner =
        new CollectiveTuner(command, budgetSeconds(), timeoutSeconds(), minimumPercent / 100);
    CollectiveReport report;
    try (Progress progress = progress()) {
      report = tuner.tune(trace, files, progress::announce);
    }
    print(report, report::print);
  }

  private void tuneJob(ProfileFiles files) throws IOException, InterruptedException {
    List<Candidate> own = ownSpace();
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
    try (Progress progress = progress()) {
      report = search(journal, own, files, progress);
    }
    Files.deleteIfExists(journalFile);
    print(report, report::print);
  }

  private void print(Object report, Consumer<PrintWriter> asText) {
    if (json.enabled()) {
      json.print(spec.commandLine().getOut(), report);
    } else {
      asText.accept(spec.commandLine().getOut());
    }
  }

  private Report search(Job job, List<Candidate> own, ProfileFiles files, Progress progress)
      throws IOException, InterruptedException {
    Budget budget = new Budget(job, budgetSeconds(), timeoutSeconds(), progress::show);
    Plan plan = Plan.make(budget, own, builtIn || own.isEmpty());
    Search search = new Search(budget, plan.candidates(), minimumPercent / 100);
    Finalist finalist = search.run().orElse(null);
    Report report = Report.of(measureName(), plan, search, finalist, budget, files);
    if (finalist != null && finalist.confirmed()) {
      String comment =
          "Written by gangway tune for: %s\nMeasure: %s\n%s"
              .formatted(Shell.line(command), report.measure(), report.summary());
      Profile profile = new Profile(report.library(), finalist.candidate().settings());
      files.write(profile, comment, report.environment());
    }
    progress.show("done", budgetSeconds());
    return report;
  }

  private void checkOptions() {
    if (trace != null && !collectives) {
      throw new ParameterException(spec.commandLine(), "--from needs --collectives");
    }
    for (String option : JOB_OPTIONS) {
      if (collectives && spec.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new ParameterException(
            spec.commandLine(), option + " is for tuning a job, and not for --collectives");
      }
    }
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

  private double budgetSeconds() {
    Duration usual = Duration.ofMinutes(collectives ? 1 : 10);
    return (budgetTime == null ? usual : budgetTime).toMillis() / 1e3;
  }

  private @Nullable Double timeoutSeconds() {
    return timeout == null ? null : timeout.toMillis() / 1e3;
  }

  private Progress progress() {
    return new Progress(spec.commandLine().getErr(), budgetSeconds(), quiet);
  }
}
