package io.gangway.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Describes a job that a test has to itself. {@link #java} and {@link #command} each add ranks, so
 * that one job can mix programs; ranks are numbered in the order in which they were added.
 */
public final class JobBuilder {
  /** Some ranks, and their command line given the job's folder. */
  private record Program(int ranks, Function<Path, List<String>> command) {}

  private final MpiLauncher launcher;
  private final List<Program> programs = new ArrayList<>();
  private final List<String> jvmArgs = new ArrayList<>();
  private final Map<String, Optional<String>> environment = new HashMap<>();
  private String classPath = JavaCommand.ownClassPath();
  private Duration timeLimit = Duration.ofSeconds(60);
  private @Nullable Path directory;
  private boolean launched;

  JobBuilder(MpiLauncher launcher) {
    this.launcher = launcher;
    launched = launcher.canLaunch();
  }

  /** Adds ranks that run a main class with this JVM's {@code java}. */
  public JobBuilder java(int ranks, Class<?> mainClass, String... args) {
    return java(ranks, mainClass.getName(), args);
  }

  /** Adds ranks that run the named main class with this JVM's {@code java}. */
  public JobBuilder java(int ranks, String mainClass, String... args) {
    List<String> arguments = List.of(args);
    return add(
        ranks,
        folder -> {
          List<String> command = JavaCommand.of(jvmArgs, classPath, folder);
          command.add(mainClass);
          command.addAll(arguments);
          return command;
        });
  }

  /** Adds ranks that run any executable. No shell is involved. */
  public JobBuilder command(int ranks, String... command) {
    if (command.length == 0) {
      throw new IllegalArgumentException("The command is empty");
    }
    List<String> words = List.of(command);
    return add(ranks, folder -> words);
  }

  /** Adds JVM arguments for all Java ranks. */
  public JobBuilder jvmArgs(String... args) {
    jvmArgs.addAll(List.of(args));
    return this;
  }

  /** Sets the class path of all Java ranks, which by default is this JVM's. */
  public JobBuilder classPath(String path) {
    classPath = path;
    return this;
  }

  /** Sets an environment variable for the launcher and its ranks. */
  public JobBuilder environment(String name, String value) {
    environment.put(name, Optional.of(value));
    return this;
  }

  /** Removes a variable that the job would inherit or get from {@link MpiLauncher#environment}. */
  public JobBuilder withoutEnvironment(String name) {
    environment.put(name, Optional.empty());
    return this;
  }

  /** Sends messages through TCP on the loopback interface instead of shared memory. */
  public JobBuilder tcp() {
    VendorSettings.tcp(launcher).forEach(this::environment);
    return this;
  }

  /** Sets the working directory, which by default is this JVM's. */
  public JobBuilder directory(Path workingDirectory) {
    directory = workingDirectory;
    return this;
  }

  /** Sets how long the job may run before it is killed, which by default is a minute. */
  public JobBuilder timeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("The time limit must be positive, but is " + limit);
    }
    timeLimit = limit;
    return this;
  }

  /** Starts the job's only rank as a plain process, with {@code GANGWAY_LIBMPI} set for it. */
  public JobBuilder withoutLauncher() {
    launched = false;
    return this;
  }

  /**
   * Runs the job to its end, and leaves no process behind.
   *
   * @throws AssertionError if it exceeds its time limit
   */
  public JobResult run() {
    try (RunningJob job = start()) {
      return job.await();
    }
  }

  /** Starts the job. The caller closes it. */
  public RunningJob start() {
    if (programs.isEmpty()) {
      throw new IllegalStateException("The job has no ranks: call java(...) or command(...)");
    }
    if (!launched && programs.stream().mapToInt(Program::ranks).sum() > 1) {
      throw new IllegalStateException("A job without a launcher has exactly one rank");
    }
    return startIn(Folders.create());
  }

  /** Starts the job, which takes over the folder. */
  RunningJob startIn(Path folder) {
    ProcessBuilder process = new ProcessBuilder(commandLine(folder));
    if (directory != null) {
      process.directory(directory.toFile());
    }
    Map<String, String> variables = process.environment();
    // An inherited choice of library would be wrong for all launchers but one.
    launcher
        .library()
        .ifPresent(
            library ->
                variables.compute(
                    VendorSettings.LIBRARY, (name, old) -> launched ? null : library.toString()));
    variables.putAll(launcher.environment());
    variables.putAll(VendorSettings.sessionIn(folder));
    environment.forEach((name, value) -> variables.compute(name, (n, old) -> value.orElse(null)));
    if (!launched) {
      // A launcher keeps its idle pipe: Hydra can die of passing an end of input to an ended rank.
      process.redirectInput(Path.of("/dev/null").toFile());
    }
    return new RunningJob(process, folder, timeLimit);
  }

  private List<String> commandLine(Path folder) {
    if (!launched) {
      return programs.get(0).command().apply(folder);
    }
    List<String> line = new ArrayList<>();
    for (Program program : programs) {
      line.add(line.isEmpty() ? launcher.path().toString() : ":");
      line.add("-n");
      line.add(String.valueOf(program.ranks()));
      line.addAll(program.command().apply(folder));
    }
    return line;
  }

  private JobBuilder add(int ranks, Function<Path, List<String>> command) {
    if (ranks < 1) {
      throw new IllegalArgumentException("A program needs at least one rank, not " + ranks);
    }
    programs.add(new Program(ranks, command));
    return this;
  }
}
