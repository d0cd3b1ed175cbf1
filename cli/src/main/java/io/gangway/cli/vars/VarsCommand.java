package io.gangway.cli.vars;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.gangway.Mpi;
import io.gangway.ProgressMode;
import io.gangway.cli.JsonOption;
import io.gangway.cli.vars.Comparison.Change;
import io.gangway.internal.job.StartupSettings;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.Suggestions;
import io.gangway.tuning.Tuning;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gangway vars}. */
@Command(
    name = "vars",
    description = "List, search and compare the MPI library's variables.",
    footer = "%nUnder mpirun it shows the values of a running job, and only rank 0 prints.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class VarsCommand implements Callable<Integer> {
  /** What launchers set for each rank. Slurm's own would make a batch script count as one. */
  private static final List<String> RANK_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK");

  @Spec private CommandSpec spec;
  @Mixin private JsonOption json;

  @Parameters(
      paramLabel = "WORD",
      description = "Show only what has every word in its name or description.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--describe", paramLabel = "NAME", description = "Show all about one variable.")
  private @Nullable String described;

  @Option(names = "--changed", description = "Show what differs from the library's defaults.")
  private boolean changed;

  @Option(
      names = "--compare",
      arity = "2",
      paramLabel = "FILE",
      description = "Compare two saved outputs of --json. This needs no MPI.")
  private List<Path> compared = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Stream.of(described != null, changed, !compared.isEmpty()).filter(on -> on).count() > 1
        || compared.size() > 2) {
      throw new ParameterException(
          spec.commandLine(), "Give only one of --describe, --changed and --compare");
    }
    if (!compared.isEmpty()) {
      compare(compared.get(0), compared.get(1));
      return ExitCode.OK;
    }
    try (Tuning tuning = Tuning.open()) {
      Snapshot beforeInit = Capture.of(tuning);
      Optional<Snapshot> shown = isRank() ? inJob(tuning, beforeInit) : alone(beforeInit);
      if (shown.isEmpty()) {
        return ExitCode.OK;
      }
      if (described != null) {
        describe(shown.get(), described);
      } else if (changed) {
        // The defaults are read before init too, so what init itself changes does not show.
        showChanges(matching(beforeInit));
      } else {
        list(shown.get());
      }
    }
    return ExitCode.OK;
  }

  private static boolean isRank() {
    return RANK_VARIABLES.stream().anyMatch(System.getenv()::containsKey);
  }

  /** Starts MPI, and returns what rank 0 sees. */
  private static Optional<Snapshot> inJob(Tuning tuning, Snapshot beforeInit) {
    Mpi mpi = Mpi.builder().progress(ProgressMode.OFF).init();
    Optional<Snapshot> seen =
        mpi.world().rank() == 0
            ? Optional.of(Capture.merge(beforeInit, Capture.of(tuning)))
            : Optional.empty();
    mpi.finish();
    return seen;
  }

  /** A job of one rank would withdraw the shared-memory variables, so MPI is not started. */
  private Optional<Snapshot> alone(Snapshot beforeInit) {
    if (!System.getenv().getOrDefault("SLURM_PROCID", "0").equals("0")) {
      return Optional.empty();
    }
    StartupSettings.notices().forEach(n -> spec.commandLine().getErr().println("gangway: " + n));
    return Optional.of(beforeInit);
  }

  private Snapshot matching(Snapshot snapshot) {
    return snapshot.filter(entry -> entry.matches(words));
  }

  private void list(Snapshot snapshot) {
    Snapshot found = matching(snapshot);
    print(found, tables -> tables.list(found));
    if (found.all().isEmpty()) {
      String typed = String.join(" ", words);
      spec.commandLine()
          .getErr()
          .println("Nothing matches '" + typed + "'." + nearest(typed, snapshot));
    }
  }

  private void describe(Snapshot snapshot, String name) {
    Snapshot found = snapshot.filter(entry -> entry.name().equalsIgnoreCase(Setting.spell(name)));
    if (found.all().isEmpty()) {
      throw new IllegalArgumentException(
          snapshot.library() + " has no variable '" + name + "'." + nearest(name, snapshot));
    }
    print(found, tables -> found.all().forEach(tables::describe));
  }

  private static String nearest(String name, Snapshot snapshot) {
    return Suggestions.didYouMean(name, snapshot.all().stream().map(Entry::name).toList());
  }

  private void showChanges(Snapshot now) throws IOException, InterruptedException {
    List<Change> changes = Comparison.of(Defaults.read(), now).changed();
    Map<String, String> defaults =
        changes.stream().collect(Collectors.toMap(Change::name, Change::first));
    JsonObject document =
        new Gson().toJsonTree(now.filter(e -> defaults.containsKey(e.name()))).getAsJsonObject();
    for (JsonElement element : document.getAsJsonArray("control")) {
      JsonObject entry = element.getAsJsonObject();
      entry.addProperty("default", defaults.get(entry.get("name").getAsString()));
    }
    print(document, tables -> tables.changesFromDefaults(now.library(), changes));
  }

  private void compare(Path first, Path second) throws IOException {
    Comparison comparison =
        Comparison.of(matching(Snapshot.read(first)), matching(Snapshot.read(second)));
    print(comparison, tables -> tables.compare(comparison, first.toString(), second.toString()));
  }

  private void print(Object document, Consumer<Tables> forPeople) {
    PrintWriter out = spec.commandLine().getOut();
    if (json.enabled()) {
      json.print(out, document);
    } else {
      forPeople.accept(new Tables(out));
      out.flush();
    }
  }
}
