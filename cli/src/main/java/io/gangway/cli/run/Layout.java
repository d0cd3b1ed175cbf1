package io.gangway.cli.run;

import io.gangway.cli.launch.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a job's ranks will share their nodes.
 *
 * @param isLocal whether every rank is sure to run on this host
 * @param nodes the number of nodes, or 0 if only the launcher knows
 * @param ranksOnNode the most ranks that one node gets
 * @param cpusPerRank a rank's processors, or 0 if only the launcher knows
 * @param isCrowded whether ranks outnumber processors
 * @param memoryBytes what a scheduler has granted on each node, or 0 for all that a JVM sees
 */
record Layout(
    boolean isLocal,
    int nodes,
    int ranksOnNode,
    int cpusPerRank,
    boolean isCrowded,
    long memoryBytes) {
  /** Each is a process, so a slip of the finger could bring the machine down. */
  private static final int MOST_RANKS_PER_CPU = 64;

  private static final String HOST_OPTIONS =
      "H|f|hosts?|hostfile|machine(file)?|default-hostfile|rankfile|rf|hosts-group";

  /** With one of these set, a launcher takes its hosts from a file or from a scheduler. */
  private static final String HOST_VARIABLES =
      "PBS_NODEFILE|PE_HOSTFILE|LSB_(MCPU_)?HOSTS|LOADL_HOSTFILE|COBALT_NODEFILE"
          + "|(I_MPI_)?HYDRA_HOST_FILE|(OMPI|PRTE)_MCA_\\w+_(hostfile|dash_host)";

  /** Slurm's counts have the form "16(x2),8". */
  private static final Pattern COUNT = Pattern.compile("(\\d{1,6})(?:\\(x(\\d{1,6})\\))?");

  /** Lays a job out for a launcher that is started on a host with so many processors. */
  static Layout of(Request request, Map<String, String> environment, int cpus) {
    int ranks = request.ranks();
    if (request.tellsLauncher(HOST_OPTIONS)
        || environment.keySet().stream()
            .anyMatch(Pattern.compile(HOST_VARIABLES).asMatchPredicate())) {
      return elsewhere(ranks, cpus);
    }
    return new Placement(environment).inSlurm()
        ? inSlurm(ranks, environment, cpus)
        : checked(
            ranks, cpus, new Layout(true, 1, ranks, Math.max(1, cpus / ranks), ranks > cpus, 0));
  }

  /** The other hosts are taken to be like this one, and to get no more ranks than processors. */
  static Layout elsewhere(int ranks, int cpus) {
    return new Layout(false, 0, Math.min(ranks, cpus), 0, false, 0);
  }

  /** Lays a job out on the nodes of an allocation. Outside one, srun will ask for its own. */
  static Layout inSlurm(int ranks, Map<String, String> environment, int cpusHere) {
    List<Integer> cpus = counts(environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
    if (cpus.isEmpty()) {
      return elsewhere(ranks, cpusHere);
    }
    int nodes = Math.min(ranks, cpus.size());
    int total = cpus.stream().mapToInt(Integer::intValue).sum();
    int perTask = largest(environment, "SLURM_CPUS_PER_TASK");
    boolean asAllocated = largest(environment, "SLURM_NTASKS") == ranks;
    int planned = asAllocated ? largest(environment, "SLURM_TASKS_PER_NODE") : 0;
    // Otherwise Slurm may fill one node, and leave a single rank for each of the others.
    int packed = Math.min(ranks - nodes + 1, Collections.max(cpus) / Math.max(1, perTask));
    int onNode = Math.max(Math.floorDiv(ranks + nodes - 1, nodes), planned > 0 ? planned : packed);
    int share = Math.max(1, Collections.min(cpus) / onNode);
    Layout layout =
        new Layout(
            cpus.size() == 1 && environment.containsKey("SLURMD_NODENAME"),
            cpus.size(),
            onNode,
            perTask > 0 && (long) perTask * ranks <= total ? perTask : share,
            ranks > total,
            new Placement(environment).grantedBytes());
    return checked(ranks, total, layout);
  }

  private static Layout checked(int ranks, int cpus, Layout layout) {
    if (ranks > (long) MOST_RANKS_PER_CPU * cpus) {
      throw new IllegalArgumentException(
          "-n %s is too many for %s processors: each rank is a JVM, and at most %s may share one"
              .formatted(ranks, cpus, MOST_RANKS_PER_CPU));
    }
    return layout;
  }

  private static int largest(Map<String, String> environment, String name) {
    return Stream.concat(Stream.of(0), counts(environment.getOrDefault(name, "")).stream())
        .reduce(0, Math::max);
  }

  private static List<Integer> counts(String text) {
    List<Integer> counts = new ArrayList<>();
    for (Matcher count = COUNT.matcher(text); count.find(); ) {
      int times = count.group(2) == null ? 1 : Integer.parseInt(count.group(2));
      counts.addAll(Collections.nCopies(times, Integer.valueOf(count.group(1))));
    }
    return counts;
  }
}
