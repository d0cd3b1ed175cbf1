package io.gangway.internal.trace;

import io.gangway.internal.report.Host;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a trace needs to know of the JVM and the host. Finding it out loads hundreds of classes, and
 * needs no MPI, so it is done while {@code MPI_Init} waits for the launcher and the other ranks.
 */
final class Surroundings {
  /** The programs that start ranks. A rank's parent may be a wrapper script of its own. */
  private static final Set<String> DAEMONS =
      Set.of("hydra_pmi_proxy", "mpispawn", "orted", "orterun", "prte", "prted", "prterun");

  private static final String CLOCK_SOURCE =
      "/sys/devices/system/clocksource/clocksource0/current_clocksource";

  // Fields of a process's stat, counted from the one after its name.
  private static final int PARENT = 1;
  private static final int START = 19;

  /** Whether the kernel has found the time stamp counter steady, and equal on all processors. */
  static final boolean CLOCK_IS_COUNTER = read(CLOCK_SOURCE).equals("tsc");

  static final long PROCESS = ProcessHandle.current().pid();
  static final String HOST = Host.name();
  static final String JAVA = System.getProperty("java.runtime.version", "");

  /** The process id and start time of the launcher's daemon on this host, if there is one. */
  static final @Nullable String LAUNCHER = findLauncher();

  /** Those whose time is the program's pauses. */
  static final List<GarbageCollectorMXBean> COLLECTORS = findCollectors();

  private Surroundings() {}

  /** Returns once all is known. */
  static void await() {
    // Initialising the class has done the work, on whichever thread came first.
  }

  private static String read(String file) {
    try {
      return new String(Files.readAllBytes(Path.of(file)), StandardCharsets.ISO_8859_1).strip();
    } catch (IOException e) {
      return "";
    }
  }

  private static @Nullable String findLauncher() {
    String process = "self";
    String[] fields = fieldsOf(process);
    while (fields.length > START && !DAEMONS.contains(programOf(process))) {
      process = fields[PARENT];
      fields = fieldsOf(process);
    }
    return fields.length > START ? process + " " + fields[START] : null;
  }

  private static String[] fieldsOf(String process) {
    String stat = read("/proc/" + process + "/stat");
    return stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
  }

  private static String programOf(String process) {
    try {
      String path = Files.readSymbolicLink(Path.of("/proc", process, "exe")).toString();
      return path.substring(path.lastIndexOf('/') + 1);
    } catch (IOException e) {
      return ""; // It is another user's, or has ended.
    }
  }

  private static List<GarbageCollectorMXBean> findCollectors() {
    List<GarbageCollectorMXBean> collectors = new ArrayList<>();
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      // ZGC and Shenandoah report their concurrent work as cycles, apart from their pauses.
      if (!collector.getName().endsWith("Cycles")) {
        collectors.add(collector);
      }
    }
    return collectors;
  }
}
