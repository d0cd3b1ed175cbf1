package io.gangway.compat.packages;

import io.gangway.junit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Maven with a local repository of its own for Gangway, so that the user's neither gets nor gives
 * one of Gangway's artifacts. All other groups are links into the user's, and need no download.
 */
record PrivateMaven(Path repository) {
  /** Surefire sets this property. */
  static final Path USERS_REPOSITORY = Path.of(System.getProperty("localRepository"));

  JobResult run(Path project, String... arguments) throws IOException {
    List<Object> command = new ArrayList<>(List.of("mvn", "--batch-mode"));
    command.addAll(List.of("--no-transfer-progress", "-Dmaven.repo.local=" + repository));
    command.addAll(List.of(arguments));
    List<Path> links = new ArrayList<>();
    try {
      linkAllBut("io", "", links);
      linkAllBut("gangway", "io", links);
      return Commands.job(project, command.toArray())
          .environment("MAVEN_OPTS", mavenOptions())
          .run();
    } finally {
      for (Path link : links) {
        Files.delete(link);
      }
    }
  }

  /** A short build spends half of its time in the optimising compiler. */
  private static String mavenOptions() {
    return "-XX:TieredStopAtLevel=1 " + System.getenv().getOrDefault("MAVEN_OPTS", "");
  }

  private void linkAllBut(String exception, String folder, List<Path> links) throws IOException {
    Path own = Files.createDirectories(repository.resolve(folder));
    if (!Files.isDirectory(USERS_REPOSITORY.resolve(folder))) {
      return;
    }
    try (Stream<Path> groups = Files.list(USERS_REPOSITORY.resolve(folder))) {
      for (Path group : groups.toList()) {
        Path link = own.resolve(group.getFileName());
        if (!group.endsWith(exception) && !Files.exists(link)) {
          links.add(Files.createSymbolicLink(link, group));
        }
      }
    }
  }
}
