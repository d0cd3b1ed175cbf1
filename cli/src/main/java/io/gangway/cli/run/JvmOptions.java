package io.gangway.cli.run;

import io.gangway.cli.launch.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The options of a rank's JVM. Each would otherwise size itself as if it had the node alone. */
final class JvmOptions {
  static final String JAVA = System.getProperty("java.home") + "/bin/java";
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** The variables from which java takes further options. */
  static final List<String> VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** With a larger heap the JVM lays objects out differently, and cannot use the same archive. */
  private static final long LARGEST_SHARING_HEAP = 30L << 30;

  /** Options that are known to go with an archive. Some others would stop the JVM. */
  private static final String SHARING =
      "-D(?!java\\.system\\.class\\.loader|jdk\\.module).*|-[ed]s?a(:.*)?|-Xss.*|-Xlog.*|-verbose.*"
          + "|-Xm[xsn](\\d{1,4}[mM]|[12]?\\d[gG])|-XX:\\+Use(G1|Serial|Parallel)GC"
          + "|-XX:(TieredStopAtLevel|ActiveProcessorCount)=\\d+|-XX:.UsePerfData";

  private final List<String> arguments;
  private final List<String> given = new ArrayList<>();
  private final Layout layout;

  JvmOptions(List<String> arguments, Map<String, String> environment, Layout layout) {
    this.arguments = arguments;
    this.layout = layout;
    for (String name : VARIABLES) {
      String text = environment.getOrDefault(name, "").strip();
      if (!text.isEmpty()) {
        given.addAll(List.of(text.split("\\s+", -1)));
      }
    }
    given.addAll(arguments);
  }

  /** Tells whether the user has given an option that starts so, with -J or in a variable. */
  boolean has(String startPattern) {
    Pattern start = Pattern.compile(startPattern);
    return given.stream().anyMatch(option -> start.matcher(option).lookingAt());
  }

  /** Returns Gangway's options, and then the user's. */
  List<String> all() {
    List<String> options = new ArrayList<>(List.of(NATIVE_ACCESS));
    if (!has("-Xmx|-XX:MaxHeapSize|-XX:MaxRAM")) {
      // A JVM sees a scheduler's grant only through a cgroup. A percentage suits any other node.
      options.add(
          layout.memoryBytes() > 0 && !has("-Xms")
              ? "-Xmx"
                  + (Placement.heapShare(layout.memoryBytes(), layout.ranksOnNode()) >> 20)
                  + "m"
              : "-XX:MaxRAMPercentage=" + Placement.heapShare(100_000, layout.ranksOnNode()) / 1e3);
    }
    if (layout.cpusPerRank() > 0 && !has("-XX:ActiveProcessorCount")) {
      options.add("-XX:ActiveProcessorCount=" + layout.cpusPerRank());
    }
    options.addAll(arguments);
    return options;
  }

  /** Returns those of the user's options that the compiler needs too. */
  List<String> forCompiler() {
    List<String> options = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      String option = given.get(i);
      if (option.equals("--enable-preview")) {
        options.addAll(List.of(option, "--source", String.valueOf(Runtime.version().feature())));
      } else if (option.matches("(--add-modules|--add-exports|--module-path|-p)(=.*)?")) {
        options.addAll(
            given.subList(i, Math.min(given.size(), i + (option.contains("=") ? 1 : 2))));
      }
    }
    return options;
  }

  /** Tells whether ranks on this host can use an archive that was made with default options. */
  boolean canShare() throws IOException {
    if (!given.stream().allMatch(option -> option.matches(SHARING))) {
      return false;
    }
    long memory = layout.memoryBytes();
    if (memory == 0) {
      memory =
          Long.parseLong(Files.readAllLines(Path.of("/proc/meminfo")).get(0).replaceAll("\\D", ""))
              << 10;
    }
    return has("-Xmx") || Placement.heapShare(memory, layout.ranksOnNode()) < LARGEST_SHARING_HEAP;
  }
}
