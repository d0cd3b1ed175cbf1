package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the MPI installations of this machine, without loading any native code. */
public final class Installations {
  private static final int BANNER_SECONDS = 10;

  private Installations() {}

  /** Returns each installation that has a launcher on PATH, once, in the order of PATH. */
  public static List<Installation> find() {
    return find(System.getenv("PATH"));
  }

  /** Likewise for folders that are separated as in PATH. */
  public static List<Installation> find(@Nullable String searchPath) {
    return find(searchPath, searchPath);
  }

  /** Likewise for some folders, whose scripts may run launchers from the search path. */
  public static List<Installation> find(@Nullable String folders, @Nullable String searchPath) {
    List<Installation> found = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path launcher : onPath(Vendors.LAUNCHERS, folders)) {
      Installation installation = identify(launcher, searchPath);
      if (installation != null && seen.add(Folders.real(installation.library().orElse(launcher)))) {
        found.add(installation);
      }
    }
    return List.copyOf(found);
  }

  /** Like {@link #find()}, but first comes the installation whose launcher started this process. */
  public static List<Installation> findWithOwn() {
    Launch launch = Launch.current();
    Path daemon = launch.program();
    String searchPath = System.getenv().getOrDefault("PATH", "");
    if (daemon == null) {
      return find(searchPath);
    }
    // Users know an installation by its launcher, not by the daemon beside it.
    List<Installation> found = new ArrayList<>(find(searchPath + ":" + daemon.getParent()));
    Optional<Path> own = Optional.ofNullable(launch.ownLibrary());
    for (int i = 1; i < found.size(); i++) {
      if (found.get(i).library().equals(own)) {
        found.add(0, found.remove(i));
      }
    }
    return List.copyOf(found);
  }

  /**
   * Returns the installation of a launcher, given by its path or by its name on PATH.
   *
   * @throws LoadException if there is no such program, or it is no launcher of a known family
   */
  public static Installation of(Path launcher) {
    return of(launcher, System.getenv("PATH"));
  }

  static Installation of(Path launcher, @Nullable String searchPath) {
    Path command = launcher.toAbsolutePath();
    if (launcher.getParent() == null) {
      List<Path> commands = onPath(List.of(launcher.toString()), searchPath);
      if (commands.isEmpty()) {
        throw new LoadException("The launcher " + launcher + " is not on PATH.");
      }
      command = commands.get(0);
    }
    if (!Folders.isProgram(command)) {
      throw new LoadException("The launcher " + command + " is not an executable file.");
    }
    Installation installation = identify(Vendors.selfContained(command), searchPath);
    if (installation == null) {
      throw new LoadException(
          command
              + " is not a launcher of Open MPI or of the MPICH family. Name an MPI's own mpirun.");
    }
    return installation;
  }

  /** Returns the MPI libraries on a library path, apart from those beside the given one. */
  public static List<Path> othersOn(@Nullable String libraryPath, Path library) {
    return Folders.split(libraryPath).stream()
        .filter(folder -> !Folders.real(folder).equals(library.getParent()))
        .flatMap(folder -> Stream.ofNullable(Folders.library(List.of(folder), null)))
        .filter(other -> !Folders.real(other).equals(library))
        .distinct()
        .toList();
  }

  /** Returns every program of one of these names, folder by folder. */
  public static List<Path> onPath(List<String> names, @Nullable String searchPath) {
    List<Path> programs = new ArrayList<>();
    for (Path folder : Folders.split(searchPath)) {
      for (String name : names) {
        if (Folders.isProgram(folder.resolve(name))) {
          programs.add(folder.resolve(name));
        }
      }
    }
    return programs;
  }

  /** Returns a program's family from the name of the file behind its links, or from its own. */
  static @Nullable Abi familyByName(Path program) {
    Abi family = Vendors.familyOfProgram(Folders.name(Folders.real(program)));
    return family != null ? family : Vendors.familyOfProgram(Folders.name(program));
  }

  private static @Nullable Installation identify(Path launcher, @Nullable String searchPath) {
    Path program = Wrappers.unwrap(launcher, searchPath);
    List<Path> folders = Folders.beside(program);
    Abi family = familyByName(program);
    if (family == null && Vendors.LAUNCHERS.contains(Folders.name(Folders.real(program)))) {
      family = soleFamily(folders);
    }
    if (family == null) {
      family = Vendors.familyOfBanner(banner(launcher));
    }
    if (family == null) {
      return null;
    }
    // Where both families share a prefix, the standard library is MPICH's: Open MPI 5 has none.
    boolean shared = family == Abi.OPEN_MPI && Folders.library(folders, Abi.MPICH) != null;
    return new Installation(
        launcher,
        family,
        Optional.ofNullable(Folders.ownLibrary(folders, family)),
        Optional.ofNullable(shared ? null : Folders.library(folders, Abi.STANDARD)));
  }

  /** Open MPI 5's launcher is a program named just mpirun, so its neighbours have to tell. */
  private static @Nullable Abi soleFamily(List<Path> folders) {
    boolean openMpi = Folders.library(folders, Abi.OPEN_MPI) != null;
    if (openMpi == (Folders.library(folders, Abi.MPICH) != null)) {
      return null;
    }
    return openMpi ? Abi.OPEN_MPI : Abi.MPICH;
  }

  /** Returns what a launcher prints for --version, or nothing if it does not answer. */
  private static String banner(Path launcher) {
    try {
      Process process =
          new ProcessBuilder(launcher.toString(), "--version").redirectErrorStream(true).start();
      try (InputStream out = process.getInputStream()) {
        process.getOutputStream().close();
        process.waitFor(BANNER_SECONDS, TimeUnit.SECONDS);
        return new String(out.readNBytes(out.available()), ISO_8859_1);
      } finally {
        for (ProcessHandle child : process.descendants().toList()) {
          child.destroyForcibly();
        }
        process.destroyForcibly();
      }
    } catch (IOException e) {
      return "";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "";
    }
  }
}
