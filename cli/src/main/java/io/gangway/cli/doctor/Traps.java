package io.gangway.cli.doctor;

import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Forwarding;
import io.gangway.bridge.load.Installations;
import io.gangway.bridge.load.Vendors;
import io.gangway.cli.launch.Placement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the set-ups in which a library loads, and a job still fails. */
record Traps(Placement placement, List<Abi> shims) {
  List<String> warnings(List<Diagnosis.Launcher> launchers, Diagnosis.@Nullable Chosen chosen) {
    List<String> warnings = new ArrayList<>(Vendors.warnings(placement.environment()));
    for (Diagnosis.Launcher launcher : launchers) {
      if (!shims.contains(launcher.family())) {
        warnings.add(
            "This build has no shim for %s (%s). Install its headers and build Gangway again."
                .formatted(launcher.path(), launcher.family().title()));
      }
    }
    if (chosen != null) {
      checkLauncher(launchers, chosen, warnings);
      checkLibraryPath(chosen, warnings);
      checkSlurm(chosen, warnings);
      checkForwarding(chosen, warnings);
    }
    return warnings;
  }

  private void checkLauncher(
      List<Diagnosis.Launcher> launchers, Diagnosis.Chosen chosen, List<String> warnings) {
    if (launchers.isEmpty()) {
      if (!placement.inSlurm()) {
        warnings.add("No mpirun is on PATH. Without a launcher, a job has one rank.");
      }
      return;
    }
    String first = launchers.get(0).path();
    if (!first.equals(chosen.launcher())) {
      warnings.add(
          "The chosen library does not belong to the first launcher, %s. Start jobs with %s."
              .formatted(first, chosen.launcher() == null ? "its own" : chosen.launcher()));
    }
  }

  private void checkLibraryPath(Diagnosis.Chosen chosen, List<String> warnings) {
    String searchPath = placement.environment().get("LD_LIBRARY_PATH");
    for (Path other : Installations.othersOn(searchPath, Path.of(chosen.library()))) {
      warnings.add(
          ("LD_LIBRARY_PATH holds another MPI, %s, whose files may stand in for those that the"
                  + " chosen one needs. Load one MPI's module only.")
              .formatted(other));
    }
  }

  private void checkSlurm(Diagnosis.Chosen chosen, List<String> warnings) {
    if (!placement.inSlurm() || placement.underMpirun()) {
      return;
    }
    String usual = chosen.abi() == Abi.OPEN_MPI ? "pmix" : "pmi2";
    String given = slurmInterface();
    if (!given.startsWith(usual)) {
      warnings.add(
          ("Under srun, %s usually needs --mpi=%s%s. With the wrong interface its ranks do not find"
                  + " each other.")
              .formatted(chosen.name(), usual, given.isEmpty() ? "" : ", not --mpi=" + given));
    }
  }

  /** Within a step, what srun has set up shows the site's default too. */
  private String slurmInterface() {
    Map<String, String> environment = placement.environment();
    if (!placement.underSrun()) {
      return environment.getOrDefault("SLURM_MPI_TYPE", "");
    }
    if (environment.containsKey("PMIX_NAMESPACE")) {
      return "pmix";
    }
    return environment.containsKey("PMI_FD")
        ? "pmi2"
        : environment.getOrDefault("SLURM_MPI_TYPE", "none");
  }

  private void checkForwarding(Diagnosis.Chosen chosen, List<String> warnings) {
    List<String> settings =
        placement.environment().entrySet().stream()
            .filter(entry -> entry.getKey().matches("GANGWAY_(?!TEST_).*"))
            .filter(entry -> !entry.getValue().isBlank())
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    if (chosen.abi() != Abi.OPEN_MPI || settings.isEmpty() || placement.inSlurm()) {
      return;
    }
    String warning =
        placement.underMpirun()
            ? Forwarding.warning(settings)
            : "Open MPI's mpirun does not pass Gangway's variables to other hosts. "
                + Forwarding.cure(settings);
    if (warning != null) {
      warnings.add(warning);
    }
  }
}
