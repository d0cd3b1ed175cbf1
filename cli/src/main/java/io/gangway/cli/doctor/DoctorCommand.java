package io.gangway.cli.doctor;

import io.gangway.Feature;
import io.gangway.Library;
import io.gangway.Mpi;
import io.gangway.bridge.load.Installation;
import io.gangway.bridge.load.Installations;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.LoadedLibrary;
import io.gangway.bridge.load.Loader;
import io.gangway.bridge.load.Shims;
import io.gangway.cli.Gangway;
import io.gangway.cli.JsonOption;
import io.gangway.cli.launch.Placement;
import io.gangway.internal.quirks.GuardChoice;
import io.gangway.internal.quirks.Networks;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Host;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Loads the library as a job would, without starting MPI, and reports on it. */
@Command(
    name = "doctor",
    description = "Show which MPI a job would use and why, and what it supports.",
    footer = {
      "",
      "Run it under a launcher to see what that launcher's ranks get:",
      "  mpirun -n 1 gangway doctor",
      "With a job's own options and JAVA_TOOL_OPTIONS, it also checks heaps,",
      "collector threads and binding. The first rank of each node reports.",
      "It exits with 1 if no MPI library can be loaded."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Mixin private final JsonOption json = new JsonOption();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Placement placement = new Placement(System.getenv());
    if (!placement.isFirstOnNode()) {
      return ExitCode.OK;
    }
    Diagnosis diagnosis = diagnose(placement);
    PrintWriter out = spec.commandLine().getOut();
    if (json.enabled()) {
      json.print(out, diagnosis);
    } else {
      new TextReport(out).print(diagnosis);
    }
    return diagnosis.error() == null ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static Diagnosis diagnose(Placement placement) throws IOException, InterruptedException {
    List<Installation> installations = Installations.findWithOwn();
    Diagnosis.Chosen chosen = null;
    String error = null;
    try {
      chosen = describe(Loader.load(null), installations);
    } catch (LoadException e) {
      error = e.getMessage();
    }
    List<Diagnosis.Launcher> launchers = installations.stream().map(DoctorCommand::row).toList();
    List<String> warnings =
        new ArrayList<>(new Traps(placement, Shims.available()).warnings(launchers, chosen));
    warnings.addAll(Crowding.ofThisJvm().warnings(placement));
    NetworkPlan network =
        chosen != null && GuardChoice.matters()
            ? NetworkPlan.of(Networks.of(Vendor.load()), warnings)
            : null;
    return new Diagnosis(
        Gangway.version(),
        Runtime.version().toString(),
        Shims.platform(),
        Host.name(),
        Shims.available(),
        launchers,
        chosen,
        network,
        new Diagnosis.Arrays(Mpi.pinsArrays(), OneCoreProbe.pinsArrays()),
        warnings,
        error);
  }

  private static Diagnosis.Launcher row(Installation installation) {
    return new Diagnosis.Launcher(
        installation.launcher().toString(),
        installation.abi(),
        installation.library().map(Path::toString).orElse(null),
        installation.standardAbiLibrary().map(Path::toString).orElse(null));
  }

  private static Diagnosis.Chosen describe(LoadedLibrary loaded, List<Installation> installations)
      throws IOException {
    Library library = Mpi.library();
    Map<String, Boolean> features = new LinkedHashMap<>();
    for (Feature feature : Feature.values()) {
      features.put(feature.name(), library.supports(feature));
    }
    return new Diagnosis.Chosen(
        loaded.path().toString(),
        launcherOf(loaded.path(), installations),
        loaded.abi(),
        loaded.reason(),
        library.name(),
        library.version(),
        library.standardVersion(),
        features,
        Arrays.stream(Quirk.values())
            .filter(Quirk::applies)
            .map(DoctorCommand::workaround)
            .toList());
  }

  private static Diagnosis.Workaround workaround(Quirk quirk) {
    String report = quirk.report.isEmpty() ? null : quirk.report;
    return new Diagnosis.Workaround(quirk.name(), quirk.reason, quirk.cure, report);
  }

  private static @Nullable String launcherOf(Path library, List<Installation> installations)
      throws IOException {
    for (Installation installation : installations) {
      for (Optional<Path> own :
          List.of(installation.library(), installation.standardAbiLibrary())) {
        if (own.isPresent() && Files.isSameFile(own.get(), library)) {
          return installation.launcher().toString();
        }
      }
    }
    return null;
  }
}
