package io.gangway.cli;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jars that lie beside the command's own. */
public final class Distribution {
  /** A build has this jar only if it found a JDK 22 or later. */
  private static final String FOREIGN = "gangway-foreign-api";

  private static final List<String> ARTIFACTS =
      List.of("gangway-java-api", "gangway-classic-api", "gangway-jni-bridge", FOREIGN);

  private Distribution() {}

  /** Returns the folder of the distribution's jars. */
  public static Path lib() throws IOException {
    try {
      Path jar =
          Path.of(Distribution.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return jar.resolveSibling("");
    } catch (URISyntaxException e) {
      throw new IOException("Cannot tell where the distribution lies: " + e.getMessage(), e);
    }
  }

  /** Returns the jars that a job needs. */
  public static List<String> jobJars() throws IOException {
    return jobJars(lib());
  }

  /** Returns the same with MPJ Express's package mpi in place of the other. */
  public static List<String> mpjJars() throws IOException {
    List<String> jars = jobJars();
    jars.set(ARTIFACTS.indexOf("gangway-classic-api"), lib().resolve("mpj.jar").toString());
    return jars;
  }

  static List<String> jobJars(Path lib) throws IOException {
    List<String> jars = new ArrayList<>();
    for (String artifact : ARTIFACTS) {
      List<String> found = new ArrayList<>();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(lib, artifact + "-[0-9]*.jar")) {
        files.forEach(file -> found.add(file.toString()));
      }
      if (found.size() > 1 || (found.isEmpty() && !artifact.equals(FOREIGN))) {
        throw new IllegalStateException(
            "%s should hold one %s jar, but holds %d. Unpack or build the distribution afresh."
                .formatted(lib, artifact, found.size()));
      }
      jars.addAll(found);
    }
    return jars;
  }
}
