package io.gangway.cli;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the jars of the distribution that a job needs. */
@Command(
    name = "classpath",
    description = "Print the class path that a job needs, the mpi package included.",
    footer = {"", "Example: mpirun -n 4 java -cp \"$(gangway classpath):.\" Main"})
final class ClasspathCommand implements Callable<Integer> {
  private static final List<String> ARTIFACTS =
      List.of("gangway-java-api", "gangway-classic-api", "gangway-jni-bridge");

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException, URISyntaxException {
    Path jar = Path.of(Gangway.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    spec.commandLine().getOut().println(classPath(jar.resolveSibling("")));
    return ExitCode.OK;
  }

  static String classPath(Path lib) throws IOException {
    List<String> jars = new ArrayList<>();
    for (String artifact : ARTIFACTS) {
      List<String> found = new ArrayList<>();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(lib, artifact + "-[0-9]*.jar")) {
        files.forEach(file -> found.add(file.toString()));
      }
      if (found.size() != 1) {
        throw new IllegalStateException(
            "%s should hold one %s jar, but holds %d. Unpack or build the distribution afresh."
                .formatted(lib, artifact, found.size()));
      }
      jars.addAll(found);
    }
    return String.join(File.pathSeparator, jars);
  }
}
