package io.gangway.cli.run;

import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Shims;
import io.gangway.cli.launch.ProcessTree;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Gets an MPI from conda-forge, into the folders that the build's scripts use too. */
record MpiInstaller(Cache cache, String searchPath) {
  private static final String MICROMAMBA = "micromamba";

  /**
   * Lies beside a prefix while it is being filled, since a prefix cannot be made and then moved.
   */
  private static final String UNFINISHED = ".unfinished";

  /** Returns the folders that hold the launchers of earlier installations. */
  List<String> folders() {
    return Stream.of("openmpi", "mpich", "mvapich")
        .filter(name -> !Files.exists(prefix(name + UNFINISHED)))
        .map(name -> prefix(name).resolve("bin").toString())
        .toList();
  }

  private Path prefix(String name) {
    return cache.folder().resolve("mpi").resolve(name);
  }

  /** Returns what a user without an MPI should read. */
  String advice() {
    return """
        No MPI was found: there is no mpirun or mpiexec on PATH. To get one:
          on a cluster:      module load openmpi (or mpich, or mvapich)
          Debian, Ubuntu:    sudo apt-get install openmpi-bin
          Fedora, Red Hat:   sudo dnf install openmpi
          without root:      gangway run --install-mpi%s
        If one is installed elsewhere, name its launcher with --mpirun."""
        .formatted(
            LauncherSearch.onPath(MICROMAMBA, searchPath) == null
                ? ", once micromamba is on PATH"
                : "");
  }

  void install(PrintWriter err) throws IOException, InterruptedException {
    Path micromamba = LauncherSearch.onPath(MICROMAMBA, searchPath);
    if (micromamba == null) {
      throw new IllegalStateException("--install-mpi needs micromamba. " + advice());
    }
    boolean openMpi = Shims.available().contains(Abi.OPEN_MPI);
    String name = openMpi ? "openmpi" : "mpich";
    String release = name + (openMpi ? "=5.0.11" : "=5.0.2");
    Path unfinished = prefix(name + UNFINISHED);
    Files.createDirectories(unfinished);
    err.println("gangway run: installing " + release + " from conda-forge into " + prefix(name));
    err.flush();
    ProcessBuilder create =
        new ProcessBuilder(
                micromamba.toString(),
                "create",
                "--yes",
                "--quiet",
                "--prefix",
                prefix(name).toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                release)
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    try (ProcessTree processes = new ProcessTree(create)) {
      String failure = processes.await(Double.POSITIVE_INFINITY);
      if (failure != null) {
        throw new IOException("Could not install " + release + ": micromamba " + failure);
      }
    }
    Files.deleteIfExists(unfinished);
  }
}
