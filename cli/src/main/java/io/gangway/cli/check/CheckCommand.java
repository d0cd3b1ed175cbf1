package io.gangway.cli.check;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gangway.cli.JsonOption;
import io.gangway.cli.TimeConverter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code gangway check}. */
@Command(
    name = "check",
    description = "Test this site's MPI through Gangway, and report features and latency.",
    footer = {"", "Example: mpirun -n 2 gangway check"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private JsonOption json;

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "CHECK",
      completionCandidates = Names.class,
      description = "Leave out some of: ${COMPLETION-CANDIDATES}.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "20s",
      converter = TimeConverter.class,
      description = "When a check counts as hung. Default: ${DEFAULT-VALUE}.")
  private Duration timeout;

  @Option(
      names = "--folder",
      paramLabel = "FOLDER",
      defaultValue = ".",
      description = "A folder that all ranks share, to check MPI-IO in. Default: the current one.")
  private Path folder;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also keep the JSON in this file, which is whole even after a crash.")
  private @Nullable Path output;

  private boolean unsaved;

  @Override
  public Integer call() {
    CommandLine command = spec.commandLine();
    List<String> names = new ArrayList<>();
    for (String typed : skipped) {
      names.add(
          Run.NAMES.stream()
              .filter(typed.strip()::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(() -> new ParameterException(command, "No check is named " + typed)));
    }
    if (output != null && Files.exists(output) && !Files.isRegularFile(output, NOFOLLOW_LINKS)) {
      throw new ParameterException(command, output + " is no plain file");
    }
    Report report =
        json.enabled()
            ? new Report(command.getErr(), this::save, all -> json.print(command.getOut(), all))
            : new Report(command.getOut(), this::save, all -> {});
    new Run(report, names, timeout, folder.toAbsolutePath().normalize()).all();
    return report.hasFailed() || unsaved ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  /** A file that cannot be written must not cost the rest of the report. */
  private void save(Report.Document document) {
    Path file = output;
    if (file == null) {
      return;
    }
    StringWriter text = new StringWriter();
    json.print(new PrintWriter(text), document);
    try {
      Path draft = Files.writeString(Path.of(file + ".partial"), text.toString());
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      spec.commandLine().getErr().println("gangway check: cannot write " + file + ": " + e);
      output = null;
      unsaved = true;
    }
  }

  /** Lists the checks for the help text. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Run.NAMES.iterator();
    }
  }
}
