package io.gangway.bridge.load;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads one MPI library, and the shim for it, for the life of the process. */
public final class Loader {
  private static final String PROPERTY = "gangway.libmpi";
  private static final String VARIABLE = "GANGWAY_LIBMPI";

  private static @Nullable LoadedLibrary loaded;
  private static @Nullable OpenLibrary published;

  private Loader() {}

  /**
   * Loads the library unless it is loaded already. Any thread may call this.
   *
   * @param explicitPath the library's file; null for the property {@code gangway.libmpi}, then
   *     {@code GANGWAY_LIBMPI}, then the search
   * @throws LoadException if there is no usable library, or another than the one named is loaded
   */
  public static synchronized LoadedLibrary load(@Nullable String explicitPath) {
    if (loaded == null) {
      Vendors.beforeOpening();
      Launch launch = Launch.current();
      Path present = OpenLibrary.inProcess();
      OpenLibrary open = open(explicitPath, present, launch);
      LoadedLibrary library = open.identify();
      if (present != null && !present.equals(library.path())) {
        throw secondLibrary(library.path(), present);
      }
      if (Vendors.abortsForLackOfPmix(open, launch)) {
        throw launch.mismatch(library, "speaks PMIx, and the library was built without it");
      }
      open.publish();
      Shims.load(library);
      published = open;
      loaded = library;
    } else if (explicitPath != null && !explicitPath.isBlank()) {
      Path named = Folders.real(resolve(explicitPath));
      if (!named.equals(loaded.path())) {
        throw secondLibrary(named, loaded.path());
      }
    }
    return loaded;
  }

  /**
   * Returns what the user should hear before MPI_Init, which may hang or abort without telling why.
   *
   * @param variables the environment variables from which this rank has taken settings
   */
  public static synchronized List<String> warningsBeforeInit(Collection<String> variables) {
    Launch launch = Launch.current();
    List<String> warnings = new ArrayList<>();
    String keptBack = Forwarding.warning(launch, variables);
    if (keptBack != null) {
      warnings.add(keptBack);
    }
    if (loaded != null && Vendors.lacksSlurmInterface(loaded, launch)) {
      warnings.add(
          "srun was not given --mpi=pmix, which this library needs unless it was built for Slurm's"
              + " older interfaces: "
              + loaded.path()
              + ", chosen because "
              + loaded.reason()
              + ". If you meant another MPI, load its module first.");
    }
    if (Vendors.strayedFromIntel(launch)) {
      warnings.add(
          "Intel MPI's mpirun has started this job through another MPI's launcher, "
              + launch.program()
              + ". To run on Intel MPI, put its bin folder first on PATH.");
    }
    return warnings;
  }

  /** Tells whether a preloaded tool takes the calls of one of the loaded library's functions. */
  public static synchronized boolean isAnyWrapped(String... functions) {
    for (String function : functions) {
      if (published != null && published.isWrapped(function)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the library, if it has been loaded. */
  public static synchronized Optional<LoadedLibrary> loaded() {
    return Optional.ofNullable(loaded);
  }

  /** Tells whether this process was started by itself, and not as a rank of a launcher's. */
  public static boolean isStartedDirectly() {
    return Launch.current().isDirect();
  }

  /** Tells whether Slurm's srun started this rank, with no mpirun in between. */
  public static boolean isUnderSrun() {
    return Launch.current().isSlurm();
  }

  /**
   * Checks, after MPI_Init, that the library has joined the job that the launcher started. Under
   * another MPI's launcher each rank silently becomes a job of its own.
   *
   * @param worldSize the size of MPI_COMM_WORLD
   * @throws LoadException if the launcher started several ranks and the world has one
   */
  public static synchronized void requireMatchingLauncher(int worldSize) {
    if (loaded == null) {
      throw new IllegalStateException("No MPI library is loaded");
    }
    Launch.current().requireWorld(worldSize, loaded);
  }

  private static OpenLibrary open(
      @Nullable String explicitPath, @Nullable Path present, Launch launch) {
    String property = System.getProperty(PROPERTY, "").strip();
    String variable = System.getenv().getOrDefault(VARIABLE, "").strip();
    String setting = property.isEmpty() ? variable : property;
    String named = explicitPath == null ? "" : explicitPath.strip();
    // A caller may pass the user's setting on, and the user should hear of it by its name.
    if (!named.isEmpty() && !named.equals(setting)) {
      return OpenLibrary.at(resolve(named), "the program names it");
    }
    if (!setting.isEmpty()) {
      String source = property.isEmpty() ? VARIABLE : "the system property " + PROPERTY;
      return OpenLibrary.at(resolve(setting), source + " names it");
    }
    if (present != null) {
      return OpenLibrary.at(present, "it was in this process already");
    }
    return search(launch);
  }

  private static OpenLibrary search(Launch launch) {
    LibrarySearch search = new LibrarySearch(launch);
    LibrarySearch.Choice choice = search.choose();
    if (choice != null) {
      return OpenLibrary.at(choice.path(), choice.reason());
    }
    List<String> errors = new ArrayList<>();
    for (String name : Vendors.libraryFiles(launch.family())) {
      try {
        return new OpenLibrary(name, "the dynamic linker finds it as " + name);
      } catch (LoadException e) {
        errors.add(String.valueOf(e.getMessage()));
      }
    }
    throw search.failure(errors);
  }

  /** Reads a setting, which may be padded. A folder is refused, since it may hold several MPIs. */
  static Path resolve(String setting) {
    Path path;
    try {
      path = Path.of(setting.strip()).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new LoadException("The MPI library's path is not valid: " + e.getMessage(), e);
    }
    if (!Files.isDirectory(path)) {
      return path;
    }
    List<Path> folders = new ArrayList<>(Folders.ofPrefix(path));
    folders.add(0, path);
    Path library = Folders.library(folders, null);
    throw new LoadException(
        VARIABLE
            + " and "
            + PROPERTY
            + " take the MPI library's file, but "
            + path
            + " is a folder."
            + (library == null ? "" : " Did you mean " + library + "?"));
  }

  private static LoadException secondLibrary(Path wanted, Path present) {
    return new LoadException(
        "Cannot load the MPI library "
            + wanted
            + ": this process has "
            + present
            + " already, and two would take each other's calls. Name that one, or none.");
  }
}
