package io.gangway.cli.vars;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.Mpi;
import io.gangway.cli.Gangway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** MPI_T has no notion of a default, so a second process reads the library with nothing set. */
final class Defaults {
  private static final long LIMIT_SECONDS = 60;

  /** What sets variables, and what would make the process look like a rank of this job. */
  private static final String SETTINGS =
      "(OMPI_|MPIR_|MPICH_|MVP_|MV2_|PMIX?_|PRTE_|SLURM_|GANGWAY_|MPI_LOCAL).*"
          + "|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS";

  /** Open MPI's list of parameter files, under its two names. */
  private static final String FILE_LISTS = "mca_(base_)?param_files";

  private Defaults() {}

  /** Returns the loaded library's variables as it was built, without the site's own files. */
  static Snapshot read() throws IOException, InterruptedException {
    Path output = Files.createTempFile("gangway-defaults-", ".json");
    Path errors = Files.createTempFile("gangway-defaults-", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Gangway.class.getName(),
                "vars",
                "--json")
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches(SETTINGS));
    environment.put("GANGWAY_LIBMPI", Mpi.library().path().toString());
    environment.put("OMPI_MCA_mca_base_param_files", "/dev/null");
    Process process = builder.start();
    try {
      if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
        throw new IOException(
            "The process that reads the library's defaults failed:\n"
                + new String(Files.readAllBytes(errors), UTF_8));
      }
      return Snapshot.read(output).filter(entry -> !entry.name().matches(FILE_LISTS));
    } finally {
      process.destroyForcibly();
      Files.delete(output);
      Files.delete(errors);
    }
  }
}
