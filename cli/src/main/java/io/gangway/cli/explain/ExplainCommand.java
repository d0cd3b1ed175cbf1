package io.gangway.cli.explain;

import io.gangway.analysis.Explanation;
import io.gangway.cli.JsonOption;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Tells where a traced job's time went, and why. */
@Command(
    name = "explain",
    description = "Tells where a traced job's time went, and why. Needs no MPI.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ExplainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private JsonOption json;

  @Parameters(
      paramLabel = "PATH",
      description = "The folder that GANGWAY_TRACE named, one of its files, or a PERUSE text log.")
  private Path path;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a report with pictures, as one page.")
  private @Nullable Path html;

  @Option(
      names = "--chrome",
      paramLabel = "FILE",
      description = "Also write the whole timeline as Chrome trace JSON, for Perfetto.")
  private @Nullable Path chrome;

  @Option(
      names = "--compare",
      paramLabel = "EARLIER",
      description =
          "Also show what changed since the run in this folder or file. If that is PATH itself, it means the run before.")
  private @Nullable Path earlier;

  @Option(
      names = "--otf2",
      paramLabel = "FOLDER",
      description = "Also write the whole timeline as an OTF2 archive, for Vampir and Scalasca.")
  private @Nullable Path otf2;

  @Option(names = "--all", description = "List every rank, line, message and collective.")
  private boolean all;

  @Option(
      names = "--run",
      paramLabel = "N",
      description = "Explain the folder's Nth newest run (default: 1).")
  private int run = 1;

  @Option(
      names = "--min-delay",
      paramLabel = "MILLISECONDS",
      description = "The shortest single delay that raises an alarm (default: ${DEFAULT-VALUE}).")
  private int minDelay = (int) Explanation.DEFAULT_MIN_DELAY.toMillis();

  /** For picocli. */
  public ExplainCommand() {}

  @Override
  public Integer call() throws IOException {
    if (run < 1 || minDelay < 1) {
      throw new ParameterException(
          spec.commandLine(), (run < 1 ? "--run" : "--min-delay") + " must be 1 or more");
    }
    if (earlier != null && !Files.exists(earlier)) {
      throw new IOException(earlier + " does not exist");
    }
    checkOutput(html);
    checkOutput(chrome);
    if (otf2 != null) {
      Explanation.checkOtf2Folder(otf2);
    }
    try {
      report();
    } catch (OutOfMemoryError e) {
      long megabytes = Runtime.getRuntime().maxMemory() >> 20;
      throw new IOException(
          "%s needs more than Java's heap of %s MiB. Give it more, as with JAVA_TOOL_OPTIONS=-Xmx%sg"
              .formatted(path, megabytes, 1 + megabytes / 256),
          e);
    }
    return ExitCode.OK;
  }

  private void report() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    try (Explanation explanation = explain()) {
      if (earlier != null) {
        compare(explanation, earlier);
      }
      if (json.enabled()) {
        explanation.writeJson(out, all);
      } else {
        explanation.writeText(out, all);
      }
      out.flush();
      if (html != null) {
        try (Writer page = Files.newBufferedWriter(html)) {
          explanation.writeHtml(page);
        }
      }
      if (chrome != null) {
        try (Writer timeline = Files.newBufferedWriter(chrome)) {
          explanation.writeChromeTrace(timeline);
        }
      }
      if (otf2 != null) {
        export(explanation, otf2);
      }
    }
  }

  private void export(Explanation explanation, Path folder) throws IOException {
    List<String> remarks;
    try (LateProgressBar bar = new LateProgressBar()) {
      remarks = explanation.writeOtf2(folder, bar);
    }
    remarks.forEach(spec.commandLine().getErr()::println);
    spec.commandLine().getErr().flush();
  }

  private Explanation explain() throws IOException {
    try (LateProgressBar bar = new LateProgressBar()) {
      return Explanation.of(path, run, Duration.ofMillis(minDelay), bar);
    }
  }

  private void compare(Explanation explanation, Path other) throws IOException {
    boolean same = Files.isDirectory(other) && Files.isSameFile(other, path);
    try (LateProgressBar bar = new LateProgressBar()) {
      explanation.compareWith(other, same ? run + 1 : 1, Duration.ofMillis(minDelay), bar);
    }
  }

  /** Refuses before the work, and keeps a slip such as {@code --html trace/*} from costing data. */
  private void checkOutput(@Nullable Path output) throws IOException {
    if (output == null) {
      return;
    }
    if (output.toString().endsWith(".gwtrace")
        || (Files.exists(output) && Files.exists(path) && Files.isSameFile(output, path))) {
      throw new IOException(output + " is a trace, and a report would overwrite it");
    }
    if (Files.isDirectory(output)
        || !Files.isDirectory(output.toAbsolutePath().resolveSibling(""))) {
      throw new IOException("cannot write " + output + ": name a file in a folder that exists");
    }
  }
}
