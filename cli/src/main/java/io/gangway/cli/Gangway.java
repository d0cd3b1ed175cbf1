package io.gangway.cli;

import io.gangway.cli.check.CheckCommand;
import io.gangway.cli.doctor.DoctorCommand;
import io.gangway.cli.explain.ExplainCommand;
import io.gangway.cli.run.RunCommand;
import io.gangway.cli.tune.TuneCommand;
import io.gangway.cli.vars.VarsCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The gangway command. It exits with 0 on success, 1 on a failure and 2 on wrong usage. */
@Command(
    name = "gangway",
    description = "Tools for Java programs that use MPI.",
    mixinStandardHelpOptions = true,
    versionProvider = Gangway.Version.class,
    scope = ScopeType.INHERIT)
public final class Gangway {
  private Gangway() {}

  /** Runs one subcommand and exits with its status. */
  public static void main(String[] args) {
    boolean run = args.length > 0 && args[0].equals("run");
    if (run) {
      RunCommand.prepareExit();
    }
    // Reading the other subcommands' options would delay every job.
    CommandLine command = run ? withRunAnd(List.of()) : commandLine();
    // JSON is UTF-8 in every locale, and the C locale has no other way to show a name.
    if (List.of(args).contains("--json")
        || "ANSI_X3.4-1968".equals(System.getProperty("native.encoding"))) {
      command.setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8));
    }
    System.exit(command.execute(args));
  }

  /** Returns the command with its error handling, for tests to give their own streams. */
  public static CommandLine commandLine() {
    return withRunAnd(
        List.of(
            CheckCommand.class,
            ClasspathCommand.class,
            ExplainCommand.class,
            DoctorCommand.class,
            TuneCommand.class,
            VarsCommand.class));
  }

  private static CommandLine withRunAnd(List<Class<?>> others) {
    CommandLine gangway = new CommandLine(new Gangway());
    CommandLine run = new CommandLine(new RunCommand());
    gangway.addSubcommand(run);
    others.forEach(gangway::addSubcommand);
    // What follows the program is the program's, and what follows -J or -L is never ours.
    run.setStopAtPositional(true).setAllowOptionsAsOptionParameters(true);
    return gangway
        // An @file among the arguments belongs to the java command that a subcommand starts.
        .setExpandAtFiles(false)
        .registerConverter(Path.class, Gangway::path)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((error, args) -> wrongUsage(error, args.length == 0))
        .setExecutionExceptionHandler((error, command, parsed) -> failure(error, command));
  }

  /** Returns the version in the jar's manifest, which classes outside a jar do not have. */
  public static String version() {
    return Objects.requireNonNullElse(
        Gangway.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  private static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "Java cannot name the file " + name + " in this locale. Set LC_ALL=C.UTF-8");
    }
  }

  private static int wrongUsage(ParameterException error, boolean noArguments) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    if (noArguments) {
      command.usage(err);
    } else {
      String name = command.getCommandSpec().qualifiedName();
      err.println(name + ": " + error.getMessage() + " (see '" + name + " --help')");
      UnmatchedArgumentException.printSuggestions(error, err);
    }
    return ExitCode.USAGE;
  }

  private static int failure(Exception error, CommandLine command) {
    Throwable cause = error instanceof UncheckedIOException io ? io.getCause() : error;
    PrintWriter err = command.getErr();
    err.print(command.getCommandSpec().qualifiedName() + ": ");
    if (cause instanceof NoSuchFileException missing) {
      err.println(missing.getFile() + ": no such file or folder");
    } else if (cause instanceof AccessDeniedException denied) {
      err.println(denied.getFile() + ": permission denied");
    } else if (cause != null && isForUsers(cause)) {
      err.println(cause.getMessage());
    } else {
      error.printStackTrace(err);
    }
    err.flush();
    return ExitCode.SOFTWARE;
  }

  /** Any other exception is a fault of Gangway's, and whoever reports it needs the stack trace. */
  private static boolean isForUsers(Throwable error) {
    return error.getMessage() != null
        && (error instanceof IOException
            || error instanceof IllegalArgumentException
            || error instanceof IllegalStateException
            || error instanceof UnsupportedOperationException
            || error.getClass().getName().startsWith("io.gangway."));
  }

  /** Answers --version. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"gangway " + version()};
    }
  }
}
