package io.gangway.cli.run;

import io.gangway.cli.explain.ExplainCommand;
import io.gangway.cli.launch.ProcessTree;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gangway run}. */
@Command(
    name = "run",
    description = "Start a job, on this machine or in a Slurm allocation.",
    customSynopsis = "gangway run -n N [OPTION...] PROGRAM [ARG...]",
    sortOptions = false,
    footer = "%nExample: gangway run -n 4 Heat.java")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = {"-n", "-np"},
      paramLabel = "N",
      description = "The number of ranks.")
  private @Nullable String ranks;

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "Your classes and jars, as for java. Gangway's are added.")
  private @Nullable String classPath;

  @Option(
      names = "--mpirun",
      paramLabel = "PATH",
      description = "The launcher. Default: srun in a Slurm allocation, else the first on PATH.")
  private @Nullable Path mpirun;

  @Option(names = "-J", paramLabel = "ARG", description = "An argument for each rank's JVM.")
  private List<String> jvmArguments = new ArrayList<>();

  @Option(names = "-L", paramLabel = "ARG", description = "An argument for the launcher.")
  private List<String> launcherArguments = new ArrayList<>();

  @Option(
      names = "--mpj",
      description = "Run it as MPJ Express would. Default: if it is written for that.")
  private boolean mpj;

  @Option(names = "--tag-output", description = "Mark each line of output with its rank.")
  private boolean tagOutput;

  @Option(
      names = "--trace",
      paramLabel = "DIR",
      description = "Record into this folder, and explain the run at its end.")
  private @Nullable Path trace;

  @Option(names = "--verify", description = "Stop the job at its first mistake in the use of MPI.")
  private boolean verify;

  @Option(names = "--debug", paramLabel = "RANK", description = "This rank waits for a debugger.")
  private @Nullable Integer debug;

  @Option(names = "--dry-run", description = "Print the command instead of running it.")
  private boolean dryRun;

  @Option(names = "--install-mpi", description = "If there is no MPI, install one with micromamba.")
  private boolean installMpi;

  @Parameters(
      paramLabel = "PROGRAM [ARG...]",
      hideParamSyntax = true,
      description = "A class, a jar or a .java file, and its arguments.")
  private List<String> words = new ArrayList<>();

  /** Arranges that this JVM leaves no file behind, even if the arguments are wrong. */
  public static void prepareExit() {
    ClassArchives.discardListOnExit();
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> environment = System.getenv();
    PrintWriter err = spec.commandLine().getErr();
    try (Cache cache = Cache.of(environment)) {
      LauncherSearch search = new LauncherSearch(environment, cache);
      if (installMpi && words.isEmpty()) {
        err.println("gangway run: jobs will use " + search.findOrInstall(mpirun, err).program());
        return ExitCode.OK;
      }
      Request request = request();
      Launcher launcher = installMpi ? search.findOrInstall(mpirun, err) : search.find(mpirun);
      Layout layout = launcher.layout(request, environment);
      JvmOptions jvm = new JvmOptions(request.jvmArguments(), environment, layout);
      Program program =
          new DialectSearch(jars -> new ProgramSearch(jars, classPath, environment, jvm))
              .find(words.get(0), mpj, new SourceCompiler(cache, layout.isLocal(), err));
      Job job = new Job(request, launcher, layout, jvm, program, environment);
      ClassArchives archives =
          ClassArchives.of(layout.isLocal() && debug == null && jvm.canShare() && !program.isMpj());
      if (dryRun) {
        cache.keepTemporaryFiles();
        spec.commandLine().getOut().println(job.line(archives.existing()));
        return ExitCode.OK;
      }
      return run(job, archives);
    }
  }

  private int run(Job job, ClassArchives archives) throws IOException, InterruptedException {
    TraceFolder folder = trace == null ? null : new TraceFolder(trace);
    int status = launch(job, archives.existingOrRecording());
    if (ProcessTree.isExiting()) {
      return status;
    }
    if (folder != null) {
      explain(folder);
    }
    if (status == 0) {
      archives.makeMissing();
    }
    return status;
  }

  private int launch(Job job, List<String> archiveOptions)
      throws IOException, InterruptedException {
    LocalHydra hydra = LocalHydra.starts(job) ? new LocalHydra() : null;
    try (ProcessTree processes = new ProcessTree(job.process(archiveOptions, hydra))) {
      while (!processes.endsSoon()) {
        LocalHydra.Failure failure = hydra == null ? null : hydra.overlooked();
        if (failure != null) {
          spec.commandLine()
              .getErr()
              .println(
                  "gangway run: rank %s exited with status %s, so the others are ended"
                      .formatted(failure.rank(), failure.status()));
          return failure.status();
        }
      }
      return processes.status();
    }
  }

  /** A run that cannot be explained keeps its own exit status. */
  private void explain(TraceFolder folder) throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    if (!folder.hasNewTrace()) {
      err.println("gangway run: no rank has recorded into " + trace + " on this host");
      return;
    }
    new CommandLine(new ExplainCommand())
        .setExpandAtFiles(false)
        .setOut(spec.commandLine().getOut())
        .setErr(err)
        .setExecutionExceptionHandler(spec.commandLine().getExecutionExceptionHandler())
        .execute("--", String.valueOf(trace));
  }

  private Request request() {
    if (words.isEmpty()) {
      throw usage("Name a program: a class, a jar or a .java file");
    }
    if (ranks == null) {
      throw usage("Give the number of ranks before the program, as in: -n 2 " + words.get(0));
    }
    int count = ranks.strip().matches("\\d{1,8}") ? Integer.parseInt(ranks.strip()) : 0;
    if (count < 1) {
      throw usage("-n takes a number of ranks from 1 to 99999999, not '" + ranks + "'");
    }
    if (debug != null && (debug < 0 || debug >= count)) {
      throw usage("--debug takes a rank from 0 to " + (count - 1) + ", not " + debug);
    }
    Map<String, String> settings = new TreeMap<>();
    if (trace != null) {
      settings.put("GANGWAY_TRACE", trace.toAbsolutePath().toString());
    }
    if (verify) {
      settings.put("GANGWAY_VERIFY", "on");
    }
    return new Request(
        count,
        words.subList(1, words.size()),
        split(jvmArguments),
        split(launcherArguments),
        settings,
        tagOutput,
        debug);
  }

  /** No option has a space in its name, so {@code -L '--bind-to core'} can only mean two words. */
  private static List<String> split(List<String> arguments) {
    return arguments.stream()
        .flatMap(
            word ->
                word.matches("-[\\w-]+\\s.*")
                    ? Stream.of(word.strip().split("\\s+", -1))
                    : Stream.of(word))
        .toList();
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
