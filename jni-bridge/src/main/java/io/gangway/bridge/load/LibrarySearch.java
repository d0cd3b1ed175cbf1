package io.gangway.bridge.load;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses a library when the user has named none and the process holds none. It opens nothing. */
final class LibrarySearch {
  /** A library's file, and why it is the one to open. */
  record Choice(Path path, String reason) {}

  private final Launch launch;
  private final List<String> tried = new ArrayList<>();

  LibrarySearch(Launch launch) {
    this.launch = launch;
  }

  /** Returns the first library of the launcher's prefix, LD_LIBRARY_PATH and PATH. */
  @Nullable Choice choose() {
    Choice choice = ofLauncher();
    if (choice == null) {
      choice = onLibraryPath();
    }
    return choice == null ? besideCommands() : choice;
  }

  private @Nullable Choice ofLauncher() {
    Path program = launch.program();
    if (program == null) {
      tried.add("the launcher's own: no MPI launcher is among the parent processes");
      return null;
    }
    Path library = launch.ownLibrary();
    if (library == null) {
      tried.add("the launcher's own: none in " + Folders.beside(program) + ", for " + program);
      return null;
    }
    return new Choice(library, "it belongs to the launcher that started this rank, " + program);
  }

  private @Nullable Choice onLibraryPath() {
    List<Path> folders = Folders.split(launch.variable("LD_LIBRARY_PATH"));
    Path library = Folders.library(folders, launch.family());
    if (library == null) {
      tried.add("LD_LIBRARY_PATH: " + (folders.isEmpty() ? "not set" : "none in " + folders));
      return null;
    }
    return new Choice(library, "it is the first on LD_LIBRARY_PATH");
  }

  private @Nullable Choice besideCommands() {
    List<String> names = new ArrayList<>(Vendors.LAUNCHERS);
    names.add(1, "mpicc");
    List<Path> commands = Installations.onPath(names, launch.variable("PATH"));
    for (Path command : commands) {
      Path program = Wrappers.unwrap(command, launch.variable("PATH"));
      Abi family = Installations.familyByName(program);
      Abi wanted = launch.family();
      if (wanted == null || family == null || family == wanted) {
        Path library =
            Folders.ownLibrary(Folders.beside(program), wanted == null ? family : wanted);
        if (library != null) {
          return new Choice(library, "it belongs to " + command + ", which is on PATH");
        }
      }
    }
    tried.add(
        "beside mpirun or mpicc: "
            + (commands.isEmpty() ? "neither is on PATH" : "none belongs to " + commands));
    return null;
  }

  /** Returns the error for a search that found nothing, given what the dynamic linker said. */
  LoadException failure(List<String> linkerErrors) {
    Abi family = launch.family();
    StringBuilder text = new StringBuilder("No MPI library was found");
    if (family != null) {
      text.append(" for the launcher (").append(family.title()).append(')');
    }
    text.append(". Tried, in this order:");
    text.append("\n  GANGWAY_LIBMPI: not set\n  a library already in this process: none");
    for (String place : tried) {
      text.append("\n  ").append(place);
    }
    text.append("\n  the dynamic linker:");
    for (String error : linkerErrors) {
      text.append("\n    ").append(error);
    }
    text.append(
        """

        To get one:
          on a cluster:      module load openmpi (or mpich, or mvapich)
          Debian, Ubuntu:    sudo apt-get install openmpi-bin
          Fedora, Red Hat:   sudo dnf install openmpi, then module load mpi
          without root:      conda install -c conda-forge openmpi
        If one is installed elsewhere, set GANGWAY_LIBMPI to the path of its libmpi.so.""");
    return new LoadException(text.toString());
  }
}
