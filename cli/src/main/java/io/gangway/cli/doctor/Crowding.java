package io.gangway.cli.doctor;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import io.gangway.cli.launch.Placement;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds where JVMs like this one get in each other's way on a node. Each sizes itself as if it had
 * the node alone.
 *
 * @param cpus the node's processors, whatever this process is bound to
 * @param oneCoreCpus the processors that this process may use if they are of one core, or else 0
 */
record Crowding(
    long memoryBytes, long cpus, long heapBytes, int collectorThreads, int oneCoreCpus) {
  private static final String ALLOWED = "Cpus_allowed_list:";

  static Crowding ofThisJvm() throws IOException {
    return new Crowding(
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize(),
        Files.readAllLines(Path.of("/proc/stat")).stream()
            .filter(line -> line.matches("cpu\\d.*"))
            .count(),
        Runtime.getRuntime().maxMemory(),
        Integer.parseInt(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("ParallelGCThreads")
                .getValue()),
        cpusIfOneCore());
  }

  private static int cpusIfOneCore() throws IOException {
    String allowed =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith(ALLOWED))
            .map(line -> line.substring(ALLOWED.length()).strip())
            .findFirst()
            .orElse("");
    if (allowed.matches("\\d+")) {
      return 1;
    }
    String first = allowed.split("\\D", -1)[0];
    Path core = Path.of("/sys/devices/system/cpu/cpu" + first, "topology/thread_siblings_list");
    boolean oneCore = Files.exists(core) && Files.readString(core).strip().equals(allowed);
    return oneCore ? Stream.of(allowed.split(",", -1)).mapToInt(Crowding::length).sum() : 0;
  }

  /** Counts a range such as "4-7", or a single number. */
  private static int length(String range) {
    String[] ends = range.split("-", -1);
    return Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0]) + 1;
  }

  List<String> warnings(Placement placement) {
    List<String> warnings = new ArrayList<>();
    long ranks = placement.ranksOnNode();
    long memory = placement.memoryBytes(memoryBytes);
    if (heapBytes > memory / ranks) {
      warnings.add(
          ("The job has %d MiB on this node for %s, and each heap may grow to %d MiB. Give each JVM"
                  + " at most -Xmx%dm, which leaves a quarter for native memory.")
              .formatted(
                  memory >> 20,
                  ranks == 1 ? "1 rank" : ranks + " ranks",
                  heapBytes >> 20,
                  Placement.heapShare(memory, ranks) >> 20));
    }
    // A batch script's own commands are not bound as its ranks will be.
    if (!placement.isRank()) {
      return warnings;
    }
    long shared = placement.cpus(cpus);
    if (collectorThreads > 1 && ranks * collectorThreads > shared) {
      warnings.add(
          ("%d collector threads in each JVM make %d on the job's %d CPUs of this node, so one"
                  + " rank's collection holds up the others. Bind the ranks, or give each JVM"
                  + " -XX:ActiveProcessorCount=%d.")
              .formatted(
                  collectorThreads, ranks * collectorThreads, shared, Math.max(1, shared / ranks)));
    }
    if (oneCoreCpus > 0 && 2 * ranks * oneCoreCpus <= cpus) {
      warnings.add(
          ("This rank is bound to one core, which its progress engine, compilers and collector share"
                  + " with the program, although the node has two for each rank. Use %s.")
              .formatted(widerBinding(placement)));
    }
    return warnings;
  }

  private String widerBinding(Placement placement) {
    if (placement.underSrun()) {
      return "srun --cpus-per-task=" + 2 * oneCoreCpus;
    }
    return placement.environment().containsKey("OMPI_COMM_WORLD_SIZE")
        ? "mpirun --map-by slot:PE=2, or --bind-to none"
        : "a wider binding, such as Hydra's -bind-to core:2, or none";
  }
}
