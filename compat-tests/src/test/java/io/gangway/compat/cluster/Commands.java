package io.gangway.compat.cluster;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command lines of these tests. */
final class Commands {
  static final Path ROOT = Path.of(System.getProperty("gangway.test.root"));
  static final String JAVA_HOME = System.getProperty("java.home");
  static final String GANGWAY = ROOT + "/cli/target/gangway/bin/gangway";
  static final String CLASS_PATH = System.getProperty("java.class.path");

  /** A JVM's counters are in a file named by its process id, which is not unique in a cluster. */
  static final String QUICK = "-XX:-UsePerfData -XX:TieredStopAtLevel=1";

  private Commands() {}

  static List<String> words(String line) {
    return line.isEmpty() ? List.of() : List.of(line.split(" "));
  }

  @SafeVarargs
  static List<String> concat(List<String>... parts) {
    return Stream.of(parts).flatMap(List::stream).toList();
  }

  static List<String> java(String options, Class<?> main, String... args) {
    return concat(
        List.of(JAVA_HOME + "/bin/java", "--enable-native-access=ALL-UNNAMED"),
        words(QUICK),
        words(options),
        List.of("-cp", CLASS_PATH, main.getName()),
        List.of(args));
  }

  /** Returns the words as one line for a shell. */
  static String quoted(List<String> words) {
    return words.stream()
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  /**
   * Runs a job across hosts until it has printed each text, and returns its output. It must then
   * succeed, except on an MPICH that may hang in MPI_Finalize over TCP, as it does for C programs.
   */
  static String complete(JobBuilder builder, MpiLauncher launcher, String... texts) {
    try (RunningJob job = builder.start()) {
      Stream.of(texts).forEach(job::awaitOutput);
      return launcher.name().matches("mpich-(3|4\\.[01]).*")
          ? job.output()
          : job.await().assertSuccess().output();
    }
  }
}
