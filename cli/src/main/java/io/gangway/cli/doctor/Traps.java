package io.gangway.cli.doctor;

import com.sun.management.OperatingSystemMXBean;
import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Shims;
import io.gangway.bridge.load.Vendors;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the set-ups in which a library loads, and a job still fails. */
record Traps(Map<String, String> environment, List<Abi> shims, long heapBytes, long memoryBytes) {
  /** The nearest launcher's count comes first. Slurm's has the form "16(x2),8". */
  private static final List<String> RANKS_PER_NODE =
      List.of(
          "OMPI_COMM_WORLD_LOCAL_SIZE",
          "MV2_COMM_WORLD_LOCAL_SIZE",
          "MPI_LOCALNRANKS",
          "SLURM_TASKS_PER_NODE");

  private static final Pattern LEADING_COUNT = Pattern.compile("^\\d{1,6}");

  static Traps ofThisMachine() {
    return new Traps(
        System.getenv(),
        Shims.available(),
        Runtime.getRuntime().maxMemory(),
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
  }

  List<String> warnings(List<Diagnosis.Launcher> launchers, Diagnosis.@Nullable Chosen chosen) {
    List<String> warnings = new ArrayList<>(Vendors.warnings(environment));
    for (Diagnosis.Launcher launcher : launchers) {
      if (!shims.contains(launcher.family())) {
        warnings.add(
            "This build has no shim for %s (%s). Install its headers and build Gangway again."
                .formatted(launcher.path(), launcher.family().title()));
      }
    }
    if (chosen != null) {
      checkLauncher(launchers, chosen, warnings);
      checkSlurm(chosen, warnings);
    }
    checkHeaps(warnings);
    return warnings;
  }

  private void checkLauncher(
      List<Diagnosis.Launcher> launchers, Diagnosis.Chosen chosen, List<String> warnings) {
    if (launchers.isEmpty()) {
      if (!inSlurm()) {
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

  private boolean inSlurm() {
    return environment.containsKey("SLURM_JOB_ID");
  }

  private void checkSlurm(Diagnosis.Chosen chosen, List<String> warnings) {
    String usual = chosen.abi() == Abi.OPEN_MPI ? "pmix" : "pmi2";
    if (inSlurm() && !environment.getOrDefault("SLURM_MPI_TYPE", "").startsWith(usual)) {
      warnings.add(
          ("Under srun, %s usually needs --mpi=%s. With the wrong interface its ranks do not find"
                  + " each other.")
              .formatted(chosen.name(), usual));
    }
  }

  private void checkHeaps(List<String> warnings) {
    int ranks = ranksPerNode();
    if (ranks > 1 && heapBytes > memoryBytes / ranks) {
      warnings.add(
          ("%d ranks share this node's %d MiB, and each heap may grow to %d MiB. Give each JVM"
                  + " at most -Xmx%dm, which leaves a quarter for native memory.")
              .formatted(
                  ranks, memoryBytes >> 20, heapBytes >> 20, (memoryBytes / ranks * 3 / 4) >> 20));
    }
  }

  private int ranksPerNode() {
    return RANKS_PER_NODE.stream()
        .flatMap(name -> LEADING_COUNT.matcher(environment.getOrDefault(name, "")).results())
        .map(MatchResult::group)
        .mapToInt(Integer::parseInt)
        .findFirst()
        .orElse(1);
  }
}
