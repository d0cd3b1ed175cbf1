package io.gangway.cli.tune.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.cli.launch.ProcessTree;
import io.gangway.cli.launch.Shell;
import io.gangway.cli.tune.probe.Probe;
import io.gangway.cli.tune.probe.Probe.Pace;
import io.gangway.cli.tune.probe.Series;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.cli.tune.rules.Dialect;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.RuleSet;
import io.gangway.cli.tune.rules.Site;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's launcher, with the measuring program added. */
final class LaunchedBench implements Bench, AutoCloseable {
  /** These would measure Gangway's watching, or its non-blocking stand-ins, and not the library. */
  private static final List<String> UNWANTED =
      List.of(
          "GANGWAY_TRACE", "GANGWAY_VERIFY", "GANGWAY_CHECK_COLLECTIVES", "GANGWAY_COLLECTIVES");

  private final List<String> launcher;
  private final long start;
  private final Path folder;
  private final Thread onInterrupt = new Thread(this::removeFolder);
  private @Nullable Survey survey;
  private int launches;

  /** The ranks read their plans and rules where they will read the profile: in a shared folder. */
  LaunchedBench(List<String> launcher, Path profile, long startNanos) throws IOException {
    this.launcher = launcher;
    start = startNanos;
    folder =
        Files.createTempDirectory(profile.toAbsolutePath().resolveSibling(""), "gangway-tune-");
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  private record Launch(ProbeOutput output, Run run) {}

  @Override
  public Survey survey(List<Series> plan, Pace pace, double limitSeconds)
      throws IOException, InterruptedException {
    Launch launch = launch(RuleSet.NONE, plan, pace, limitSeconds, limitSeconds);
    Site site = launch.output.site();
    String failure = launch.run.faults().values().stream().findFirst().orElse(launch.run.failure());
    if (site != null && site.ranks() < 2) {
      throw new IllegalArgumentException(
          "Collectives need two ranks or more, but '%s' starts a job of one. Try: -- mpirun -n 4"
              .formatted(Shell.line(launcher)));
    }
    if (site == null || failure != null) {
      String advice =
          " The command must be only a launcher and its options, and every host must see Java,"
              + " Gangway and the profile's folder at the same paths.";
      throw new IllegalStateException(
          "With nothing changed, the measuring program %s.%s%s"
              .formatted(failure, site == null ? advice : "", launch.output.ending()));
    }
    survey = new Survey(site, Dialect.of(site), launch.run);
    return survey;
  }

  @Override
  public Run run(
      List<Rule> rules, List<Series> plan, Pace pace, double patienceSeconds, double limitSeconds)
      throws IOException, InterruptedException {
    RuleSet settings = Objects.requireNonNull(survey).dialect().translate(rules);
    Launch launch = launch(settings, plan, pace, patienceSeconds, limitSeconds);
    if (!launch.output.refusals().isEmpty()) {
      throw new IllegalStateException(
          "The library does not take the rules. " + String.join(". ", launch.output.refusals()));
    }
    return launch.run;
  }

  private Launch launch(
      RuleSet rules, List<Series> plan, Pace pace, double patienceSeconds, double limitSeconds)
      throws IOException, InterruptedException {
    // Each launch has files of its own, since a network file system may serve an old copy.
    ProfileFiles files = new ProfileFiles(folder.resolve(++launches + ".properties"));
    Site site = survey == null ? null : survey.site();
    rules.write(files, site == null ? "" : site.library(), site == null ? 0 : site.ranks(), "");
    Files.write(
        files.beside(".plan"),
        Stream.concat(Stream.of(pace.line()), plan.stream().map(Series::line)).toList());
    Path log = files.beside(".log");
    ProcessBuilder builder =
        new ProcessBuilder(command(files))
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    UNWANTED.forEach(builder.environment()::remove);
    double begin = usedSeconds();
    String failure;
    try (ProcessTree job = new ProcessTree(builder)) {
      failure = await(job, log, patienceSeconds, begin + limitSeconds);
    }
    if (ProcessTree.isExiting()) {
      throw new IllegalStateException("Interrupted. Nothing was written");
    }
    ProbeOutput output = new ProbeOutput(plan, new String(Files.readAllBytes(log), UTF_8));
    return new Launch(output, output.toRun(failure, usedSeconds() - begin));
  }

  private List<String> command(ProfileFiles files) {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>(launcher);
    command.addAll(
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            // The optimising compiler would take a core from the ranks for most of a short run.
            "-XX:TieredStopAtLevel=1",
            "-Xmx256m",
            "-Dgangway.profile=" + files.profile(),
            "-cp",
            classPath,
            Probe.class.getName(),
            files.beside(".plan").toString()));
    if (survey == null) {
      command.add("with-choices");
    }
    return command;
  }

  /** Returns what went wrong, or null. */
  private @Nullable String await(ProcessTree job, Path log, double patience, double deadline)
      throws InterruptedException {
    long length = 0;
    double heard = usedSeconds();
    while (!job.endsSoon()) {
      if (log.toFile().length() != length) {
        length = log.toFile().length();
        heard = usedSeconds();
      }
      if (usedSeconds() > deadline) {
        return "did not end within the budget";
      }
      if (usedSeconds() - heard > patience) {
        return String.format(Locale.ROOT, "hung for %.1f s", patience);
      }
    }
    return job.status() == 0 ? null : "crashed with status " + job.status();
  }

  @Override
  public double usedSeconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  private void removeFolder() {
    for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      file.delete();
    }
    folder.toFile().delete();
  }

  @Override
  public void close() {
    removeFolder();
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException expected) {
      // The JVM is already ending.
    }
  }
}
