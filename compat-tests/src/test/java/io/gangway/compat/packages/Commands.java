package io.gangway.compat.packages;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Runs a user's commands, with a time limit and with no process left behind. */
final class Commands {
  static final Path CHECKOUT = Path.of(System.getProperty("gangway.test.root"));
  static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  private Commands() {}

  static JobResult run(Path folder, Object... words) {
    return job(folder, words).run();
  }

  static JobBuilder job(Path folder, Object... words) {
    return MpiLauncher.all()
        .get(0)
        .job()
        .withoutLauncher()
        .withoutEnvironment("GANGWAY_LIBMPI")
        .environment("JAVA_HOME", JAVA_HOME.toString())
        .directory(folder)
        .timeLimit(Duration.ofMinutes(10))
        .command(1, Stream.of(words).map(String::valueOf).toArray(String[]::new));
  }
}
