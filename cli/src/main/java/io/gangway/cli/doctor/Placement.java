package io.gangway.cli.doctor;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the launcher's and Slurm's variables say of this process's place on its node. */
record Placement(Map<String, String> environment) {
  /** In these lists the nearest launcher comes first, since mpirun may run inside a Slurm job. */
  private static final List<String> LOCAL_RANK =
      List.of(
          "OMPI_COMM_WORLD_LOCAL_RANK",
          "MV2_COMM_WORLD_LOCAL_RANK",
          "MPI_LOCALRANKID",
          "SLURM_LOCALID");

  private static final List<String> MPIRUN_LOCAL_SIZE =
      List.of("OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");

  /** Slurm's counts have the form "16(x2),8". */
  private static final Pattern LEADING_NUMBER = Pattern.compile("^\\d{1,9}");

  boolean inSlurm() {
    return environment.containsKey("SLURM_JOB_ID");
  }

  boolean underMpirun() {
    return number(MPIRUN_LOCAL_SIZE).isPresent();
  }

  boolean underSrun() {
    return !underMpirun() && environment.containsKey("SLURM_STEP_NUM_TASKS");
  }

  /** Whether a launcher has placed this process, unlike a shell's or a batch script's command. */
  boolean isRank() {
    return underMpirun() || underSrun();
  }

  boolean isFirstOnNode() {
    return !isRank() || number(LOCAL_RANK).orElse(0) == 0;
  }

  long ranksOnNode() {
    return Math.max(1, number(MPIRUN_LOCAL_SIZE).orElse(number("SLURM_TASKS_PER_NODE").orElse(1)));
  }

  /** Returns the job's share of the node's processors. */
  long cpus(long ofNode) {
    // Under mpirun, the variable describes the step that started mpirun's daemon.
    return underMpirun() ? ofNode : Math.min(ofNode, number("SLURM_CPUS_ON_NODE").orElse(ofNode));
  }

  /** Returns the job's share of the node's memory, which the JVM sees only through a cgroup. */
  long memoryBytes(long ofNode) {
    long perCpu = number("SLURM_MEM_PER_CPU").orElse(0);
    long mebibytes =
        number("SLURM_MEM_PER_NODE").orElse(perCpu * number("SLURM_JOB_CPUS_PER_NODE").orElse(0));
    return mebibytes == 0 ? ofNode : Math.min(ofNode >> 20, mebibytes) << 20;
  }

  private OptionalLong number(String name) {
    return number(List.of(name));
  }

  private OptionalLong number(List<String> names) {
    for (String name : names) {
      Matcher number = LEADING_NUMBER.matcher(environment.getOrDefault(name, ""));
      if (number.find()) {
        return OptionalLong.of(Long.parseLong(number.group()));
      }
    }
    return OptionalLong.empty();
  }
}
