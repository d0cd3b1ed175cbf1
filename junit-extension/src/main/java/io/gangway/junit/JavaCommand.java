package io.gangway.junit;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of a rank's JVM: this JVM's java, set up to start quickly and stay small. */
final class JavaCommand {
  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");
  private static final Pattern PATCH = Pattern.compile("--patch-module=[^=]+=(.*)");

  private JavaCommand() {}

  /** The command up to the main class. Of two values for an option, the JVM takes the later. */
  static List<String> of(List<String> jvmArgs, String classPath, Path folder) {
    List<String> chosen = Stream.concat(Settings.jvmArgs().stream(), jvmArgs.stream()).toList();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-ea");
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-XX:TieredStopAtLevel=1");
    command.add("-XX:InitialRAMPercentage=0.1");
    command.add("-XX:-UsePerfData");
    command.add("-XX:-CreateCoredumpOnCrash");
    command.add("-XX:ErrorFile=" + crashLog(folder, "%p"));
    // Collectors are the exception to that rule: the JVM refuses two.
    List<String> collectors = chosen.stream().filter(COLLECTOR.asMatchPredicate()).toList();
    command.add(collectors.isEmpty() ? "-XX:+UseSerialGC" : collectors.get(collectors.size() - 1));
    chosen.stream().filter(COLLECTOR.asMatchPredicate().negate()).forEach(command::add);
    command.add("-cp");
    command.add(classPath);
    return command;
  }

  static Path crashLog(Path folder, String pid) {
    return folder.resolve("hs_err_pid" + pid + ".log");
  }

  /** Everything that tests can load here, whether from the class path, modules or a runner. */
  static String ownClassPath() {
    List<String> paths = new ArrayList<>();
    paths.add(System.getProperty("java.class.path", ""));
    paths.add(System.getProperty("jdk.module.path", ""));
    for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      Matcher patch = PATCH.matcher(argument);
      if (patch.matches()) {
        paths.add(patch.group(1));
      }
    }
    if (Thread.currentThread().getContextClassLoader() instanceof URLClassLoader runner) {
      for (URL url : runner.getURLs()) {
        paths.add(Path.of(URI.create(url.toString())).toString());
      }
    }
    return paths.stream()
        .flatMap(path -> Arrays.stream(path.split(File.pathSeparator)))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .distinct()
        .collect(Collectors.joining(File.pathSeparator));
  }
}
