package io.gangway.junit;

import io.gangway.Library;
import io.gangway.Mpi;
import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Installation;
import io.gangway.bridge.load.Installations;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.LoadedLibrary;
import io.gangway.bridge.load.Loader;
import io.gangway.bridge.load.Vendors;
import io.gangway.junit.MpiLauncher.Family;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and names the libraries that tests run on. */
final class Discovery {
  private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)+");
  private static final Pattern LIBFABRIC =
      Pattern.compile("(Device:\\s*|device=)ch4:(ucx[ ,])?ofi");
  private static final Map<List<String>, List<MpiLauncher>> FOUND = new ConcurrentHashMap<>();
  private static final Map<Path, String> DESCRIPTIONS = new ConcurrentHashMap<>();

  static {
    try {
      Class.forName("io.gangway.bridge.load.ExportToTests");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "The JUnit extension needs the gangway-jni-bridge of its own version", e);
    }
  }

  private Discovery() {}

  static List<MpiLauncher> selected() {
    if (found().isEmpty()) {
      throw noLauncher();
    }
    return narrowed(found());
  }

  /** Like {@link #selected}, but a machine with no launcher gives the library that it may have. */
  static List<MpiLauncher> selectedForOneRank() {
    return narrowed(found().isEmpty() ? List.of(bareLibrary()) : found());
  }

  static IllegalStateException noLauncher() {
    return new IllegalStateException(
        "No MPI launcher was found, and only an @MpiTest of one rank can run without. Install Open MPI or MPICH, or set"
            + " GANGWAY_TEST_MPIRUN to the path of mpirun.");
  }

  private static List<MpiLauncher> found() {
    return FOUND.computeIfAbsent(Settings.launchers(), Discovery::find);
  }

  /** Loads the library that a plain {@code java} would get, since only that tells what it is. */
  private static MpiLauncher bareLibrary() {
    LoadedLibrary loaded;
    try {
      loaded = Loader.load(null);
    } catch (LoadException e) {
      throw new IllegalStateException(
          "No MPI launcher was found, on PATH or in GANGWAY_TEST_MPIRUN, and no library for tests of one rank. "
              + e.getMessage(),
          e);
    }
    boolean standard = loaded.abi() == Abi.STANDARD;
    Library library = Mpi.library();
    Family family = library.name().startsWith("Open MPI") ? Family.OPEN_MPI : Family.MPICH;
    String name = product(family, library.name() + " " + library.version());
    return new MpiLauncher(name + (standard ? "-abi" : ""), family, standard, null, loaded.path());
  }

  private static List<MpiLauncher> narrowed(List<MpiLauncher> found) {
    List<String> only = Settings.only();
    List<MpiLauncher> selected =
        found.stream().filter(launcher -> only.isEmpty() || isNamed(launcher, only)).toList();
    if (selected.isEmpty()) {
      throw new IllegalStateException(
          "gangway.test.only=" + String.join(",", only) + " matches none of " + found);
    }
    return selected;
  }

  /** Tells whether a library of the MPICH family was built with the libfabric network layer. */
  static boolean hasLibfabric(MpiLauncher launcher) {
    return LIBFABRIC.matcher(description(launcher.family(), launcher.path())).find();
  }

  /** Tells whether the library is an Open MPI that was built with the UCX layer. */
  static boolean hasUcxLayer(MpiLauncher launcher) {
    if (!launcher.canLaunch()) {
      return false;
    }
    Path info = Folders.holding(launcher.path()).resolve("ompi_info");
    return launcher.family() == Family.OPEN_MPI
        && Files.isExecutable(info)
        && DESCRIPTIONS
            .computeIfAbsent(info, unused -> outputOf(List.of(info.toString(), "--parsable")))
            .contains("mca:pml:ucx:");
  }

  private static boolean isNamed(MpiLauncher launcher, List<String> parts) {
    return parts.stream().anyMatch(part -> launcher.name().contains(part.toLowerCase(Locale.ROOT)));
  }

  private static List<MpiLauncher> find(List<String> named) {
    List<Installation> installations =
        named.isEmpty()
            ? Installations.find()
            : named.stream().map(name -> Installations.of(Path.of(name))).toList();
    List<MpiLauncher> launchers = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (Installation installation : installations) {
      Family family = Family.valueOf(installation.abi().name());
      Path path = installation.launcher();
      String product = product(family, description(family, path));
      int use = uses.merge(product, 1, Integer::sum);
      String name = use == 1 ? product : product + "#" + use;
      launchers.add(
          new MpiLauncher(name, family, false, path, installation.library().orElse(null)));
      // Intel MPI 2021.17 has the standard ABI only as a preview.
      installation
          .standardAbiLibrary()
          .filter(abi -> !Vendors.isIntel(path))
          .ifPresent(abi -> launchers.add(new MpiLauncher(name + "-abi", family, true, path, abi)));
    }
    return List.copyOf(launchers);
  }

  private static String product(Family family, String description) {
    String mpich =
        description.startsWith("MVAPICH")
            ? "mvapich"
            : description.startsWith("Intel") ? "intelmpi" : "mpich";
    String product = family == Family.OPEN_MPI ? "openmpi" : mpich;
    Matcher version = VERSION.matcher(description);
    return version.find() ? product + "-" + version.group() : product;
  }

  /** What an installation says about itself. Hydra knows only the MPICH that it was taken from. */
  private static String description(Family family, Path launcher) {
    Path mpichversion = Folders.holding(launcher).resolve("mpichversion");
    List<String> command =
        family == Family.MPICH && Files.isExecutable(mpichversion)
            ? List.of(mpichversion.toString())
            : List.of(launcher.toString(), "--version");
    return DESCRIPTIONS.computeIfAbsent(launcher, unused -> outputOf(command));
  }

  private static String outputOf(List<String> command) {
    try (RunningJob job =
        new RunningJob(new ProcessBuilder(command), Folders.create(), Duration.ofSeconds(30))) {
      return job.await().stdout();
    }
  }
}
