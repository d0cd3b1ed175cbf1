package io.gangway.cli.launch;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the launcher's and Slurm's variables say of this process's place on its node. */
public record Placement(Map<String, String> environment) {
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

  public boolean inSlurm() {
    return environment.containsKey("SLURM_JOB_ID");
  }

  public boolean underMpirun() {
    return number(MPIRUN_LOCAL_SIZE).isPresent();
  }

  public boolean underSrun() {
    return !underMpirun() && environment.containsKey("SLURM_STEP_NUM_TASKS");
  }

  /** Whether a launcher has placed this process, unlike a shell's or a batch script's command. */
  public boolean isRank() {
    return underMpirun() || underSrun();
  }

  public boolean isFirstOnNode() {
    return !isRank() || number(LOCAL_RANK).orElse(0) == 0;
  }

  public long ranksOnNode() {
    return Math.max(1, number(MPIRUN_LOCAL_SIZE).orElse(number("SLURM_TASKS_PER_NODE").orElse(1)));
  }

  /** Returns the job's share of the node's processors. */
  public long cpus(long ofNode) {
    // Under mpirun, the variable describes the step that started mpirun's daemon.
    return underMpirun() ? ofNode : Math.min(ofNode, number("SLURM_CPUS_ON_NODE").orElse(ofNode));
  }

  /** Returns the job's share of the node's memory, which the JVM sees only through a cgroup. */
  public long memoryBytes(long ofNode) {
    long granted = grantedBytes();
    return granted == 0 ? ofNode : Math.min(ofNode >> 20 << 20, granted);
  }

  /** Returns the memory that Slurm has granted on a node, or 0 if it sets no limit. */
  public long grantedBytes() {
    long perCpu = number("SLURM_MEM_PER_CPU").orElse(0);
    long mebibytes =
        number("SLURM_MEM_PER_NODE").orElse(perCpu * number("SLURM_JOB_CPUS_PER_NODE").orElse(0));
    return Math.min(mebibytes, Long.MAX_VALUE >> 20) << 20;
  }

  /** Returns the largest heap for each rank that leaves a quarter for native memory. */
  public static long heapShare(long memory, long ranks) {
    return memory / ranks * 3 / 4;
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
