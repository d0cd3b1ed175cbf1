package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Installation;
import io.gangway.bridge.load.Installations;
import io.gangway.bridge.load.Shims;
import io.gangway.bridge.load.Vendors;
import io.gangway.cli.launch.Placement;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the launcher, and with it the MPI library. */
final class LauncherSearch {
  private static final String SRUN = "srun";

  /** The names of what a library links to come early in its file. */
  private static final int LIBRARY_HEAD_BYTES = 4 << 20;

  private final Map<String, String> environment;
  private final String searchPath;
  private final MpiInstaller installer;

  LauncherSearch(Map<String, String> environment, Cache cache) {
    this.environment = environment;
    this.searchPath = environment.getOrDefault("PATH", "");
    this.installer = new MpiInstaller(cache, searchPath);
  }

  /** Installs an MPI first, if the user has named no launcher and there is none. */
  Launcher findOrInstall(@Nullable Path named, PrintWriter err)
      throws IOException, InterruptedException {
    if (named == null && installation() == null) {
      installer.install(err);
    }
    return find(named);
  }

  Launcher find(@Nullable Path named) throws IOException {
    if (named != null && !named.endsWith(SRUN)) {
      return mpirun(Installations.of(named));
    }
    Installation installation = installation();
    Path srun = named != null && named.getParent() != null ? named : onPath(SRUN, searchPath);
    if (named != null) {
      if (srun == null || !Files.isExecutable(srun)) {
        throw new IllegalArgumentException("The launcher " + named + " was not found.");
      }
      return srun(srun, installation);
    }
    if (srun != null && new Placement(environment).inSlurm()) {
      Launcher.Srun launcher = srun(srun, installation);
      if (installation == null || launcher.plugin() != null) {
        return launcher;
      }
      // This srun cannot start the library, whose own launcher finds the allocation's nodes too.
    }
    if (installation == null) {
      throw new IllegalStateException(installer.advice());
    }
    return mpirun(installation);
  }

  static @Nullable Path onPath(String name, String searchPath) {
    List<Path> programs = Installations.onPath(List.of(name), searchPath);
    return programs.isEmpty() ? null : programs.get(0);
  }

  /** Returns the MPI that GANGWAY_LIBMPI names, or else the first that this build can load. */
  private @Nullable Installation installation() throws IOException {
    List<String> folders = new ArrayList<>(List.of(searchPath));
    // Fedora keeps its launchers off PATH until a module is loaded.
    folders.addAll(List.of("/usr/lib64/openmpi/bin", "/usr/lib64/mpich/bin"));
    folders.addAll(installer.folders());
    Path library = Path.of(environment.getOrDefault("GANGWAY_LIBMPI", "").strip());
    if (Files.isRegularFile(library)) {
      Path real = library.toRealPath();
      folders.add(real.resolveSibling("../bin").normalize().toString());
      for (Installation found : Installations.find(String.join(":", folders))) {
        for (Path own :
            Stream.concat(found.library().stream(), found.standardAbiLibrary().stream()).toList()) {
          if (Files.isSameFile(own, real)) {
            return found;
          }
        }
      }
    }
    List<Abi> shims = Shims.available();
    Installation unfit = null;
    // Folder by folder, since telling what a launcher is may take a run of it.
    for (String folder : String.join(":", folders).split(":", -1)) {
      for (Installation found : Installations.find(folder, searchPath)) {
        if (shims.contains(found.abi())) {
          return found;
        }
        unfit = unfit == null ? found : unfit;
      }
    }
    return unfit;
  }

  private Launcher mpirun(Installation installation) throws IOException {
    Path program = Vendors.selfContained(installation.launcher());
    if (!Shims.available().contains(installation.abi())
        && environment.getOrDefault("GANGWAY_LIBMPI", "").isBlank()) {
      throw new IllegalStateException(
          "This build has no shim for %s (%s). Install its headers and build Gangway again."
              .formatted(program, installation.abi().title()));
    }
    if (installation.abi() == Abi.OPEN_MPI) {
      // The name of the user would not do: Open MPI asks for the id, which a container may not
      // name.
      return new Launcher.OpenMpi(
          program, Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0));
    }
    Path real = program.toRealPath();
    if (real.toString().matches(".*(mpirun_rsh|gforker)")) {
      throw new IllegalArgumentException(
          program + " takes options of its own. Name the mpiexec.hydra beside it with --mpirun.");
    }
    // Hydra looks for its daemon beside the name by which it was started, even if that is a link.
    boolean astray =
        real.endsWith("mpiexec.hydra") && !Files.exists(program.resolveSibling("hydra_pmi_proxy"));
    return new Launcher.Hydra(astray ? real : program);
  }

  private static Launcher.Srun srun(Path srun, @Nullable Installation installation)
      throws IOException {
    if (installation == null) {
      return new Launcher.Srun(srun, null, null);
    }
    Path library = installation.library().orElse(null);
    String plugin = installation.abi() == Abi.OPEN_MPI || linksPmix(library) ? "pmix" : "pmi2";
    // Under srun, Intel MPI has to be told where a PMI library is, which only the site knows.
    boolean usable = !Vendors.isIntel(installation.launcher()) && plugins(srun).contains(plugin);
    return new Launcher.Srun(srun, usable ? plugin : null, library);
  }

  private static boolean linksPmix(@Nullable Path library) throws IOException {
    if (library == null) {
      return false;
    }
    try (InputStream in = Files.newInputStream(library)) {
      return new String(in.readNBytes(LIBRARY_HEAD_BYTES), ISO_8859_1).contains("libpmix.so");
    }
  }

  private static String plugins(Path srun) throws IOException {
    Process list =
        new ProcessBuilder(srun.toString(), "--mpi=list").redirectErrorStream(true).start();
    try (InputStream in = list.getInputStream()) {
      list.getOutputStream().close();
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
