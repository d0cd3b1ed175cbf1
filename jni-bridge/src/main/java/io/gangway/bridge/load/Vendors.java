package io.gangway.bridge.load;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Everything that is particular to one MPI: its names, and its quirks with their reasons. */
public final class Vendors {
  /** MPICH 5 installs this beside its native library. Later suffixes would be another ABI. */
  static final List<String> STANDARD_FILES = List.of("libmpi_abi.so.1", "libmpi_abi.so");

  /** The link for compilers. It says nothing of the family: Debian points it at either. */
  static final String UNVERSIONED_FILE = "libmpi.so";

  /** Open MPI 3 to 5. */
  private static final List<String> OPEN_MPI_FILES = List.of("libmpi.so.40");

  /** MPICH 3.1 to 5, MVAPICH2 2.x and Intel MPI; Debian's MPICH; MVAPICH 4.1. */
  private static final List<String> MPICH_FILES =
      List.of("libmpi.so.12", "libmpich.so.12", "libmpi.so.0");

  /** Open MPI 4's run-time, Open MPI 5's, and the program behind the compiler wrappers of both. */
  private static final List<String> OPEN_MPI_PROGRAMS =
      List.of("orterun", "orted", "prte", "prted", "prterun", "opal_wrapper");

  /** What Open MPI's mpirun runs as. It starts the ranks of its own host itself. */
  static final List<String> OPEN_MPI_HEADS = List.of("orterun", "prte", "prterun");

  /** Hydra, MPICH's one-host launcher, and MVAPICH2 2.x's two launchers with their daemon. */
  private static final List<String> MPICH_PROGRAMS =
      List.of(
          "hydra_pmi_proxy",
          "mpiexec.hydra",
          "mpiexec.gforker",
          "mpirun_rsh",
          "mpiexec.mpirun_rsh",
          "mpispawn");

  /** The launchers to look for on PATH. Debian installs both families, told apart by a suffix. */
  static final List<String> LAUNCHERS =
      List.of("mpirun", "mpiexec", "mpirun.openmpi", "mpirun.mpich", "mpirun_rsh");

  /** Slurm's parent of a task, which starts programs of any MPI. */
  static final String SLURM_DAEMON = "slurmstepd";

  /** Open MPI 5 can use a run-time from another prefix, so its mpirun names the library folder. */
  static final String OPEN_MPI_LIBRARY_FOLDER = "OMPI_LIBDIR_LOC";

  private Vendors() {}

  /** Returns the file names of a family's library, or of every library for null; best first. */
  static List<String> libraryFiles(@Nullable Abi family) {
    if (family == Abi.OPEN_MPI) {
      return OPEN_MPI_FILES;
    }
    if (family == Abi.MPICH) {
      return MPICH_FILES;
    }
    if (family == Abi.STANDARD) {
      return STANDARD_FILES;
    }
    List<String> all = new ArrayList<>(OPEN_MPI_FILES);
    all.addAll(MPICH_FILES);
    all.add(UNVERSIONED_FILE);
    all.addAll(STANDARD_FILES);
    return all;
  }

  /** Returns the family that a library's file name suggests. Only its symbols are proof. */
  static @Nullable Abi familyOfLibrary(String fileName) {
    for (Abi abi : Abi.values()) {
      for (String name : libraryFiles(abi)) {
        if (fileName.equals(name) || fileName.startsWith(name + ".")) {
          return abi;
        }
      }
    }
    return null;
  }

  /** Returns the family of a launcher, daemon or compiler wrapper, if its name tells. */
  static @Nullable Abi familyOfProgram(String name) {
    if (OPEN_MPI_PROGRAMS.contains(name) || name.endsWith(".openmpi")) {
      return Abi.OPEN_MPI;
    }
    return MPICH_PROGRAMS.contains(name) || name.endsWith(".mpich") ? Abi.MPICH : null;
  }

  /** Returns the family of a launcher from what it prints for {@code --version}. */
  static @Nullable Abi familyOfBanner(String banner) {
    // Open MPI 4 calls itself OpenRTE unless it is run by the name mpirun.
    if (banner.contains("Open MPI") || banner.contains("OpenRTE")) {
      return Abi.OPEN_MPI;
    }
    return banner.contains("HYDRA") || banner.contains("Intel(R) MPI") ? Abi.MPICH : null;
  }

  /** Tells whether a launcher or daemon is Intel MPI's, whose programs have MPICH's names. */
  public static boolean isIntel(Path program) {
    return Files.exists(Folders.real(program).resolveSibling("impi_info"));
  }

  /**
   * Returns a command that starts a launcher's own MPI whatever PATH holds. Intel's mpirun is a
   * script that runs the first mpiexec.hydra on PATH, which may be another MPI's.
   */
  public static Path selfContained(Path launcher) {
    return isIntel(launcher) ? Folders.real(launcher).resolveSibling("mpiexec") : launcher;
  }

  /** Tells, on rank 0, whether Intel's mpirun has handed the job to another MPI's launcher. */
  static boolean strayedFromIntel(Launch launch) {
    Path daemon = launch.program();
    return launch.variable("I_MPI_MPIRUN") != null
        && "0".equals(launch.variable("PMI_RANK"))
        && daemon != null
        && !isIntel(daemon);
  }

  /** Sets what a library's dependencies read in their constructors, unless the user has. */
  static void beforeOpening() {
    // UCX 1.x, which Debian's MPICH 4 links, replaces the handlers of SIGSEGV, SIGBUS, SIGILL and
    // SIGFPE. Compiled Java code relies on those signals, so its next null check would be fatal.
    NativeEnvironment.set("UCX_ERROR_SIGNALS", "");
    // UCX 1.x takes SIGHUP as a request for debug output, so a hang-up would not end the rank.
    NativeEnvironment.set("UCX_DEBUG_SIGNO", "0");
    // PSM (InfiniPath) and PSM2 (Omni-Path), in all versions, take the same signals as UCX.
    NativeEnvironment.set("IPATH_NO_BACKTRACE", "1");
    NativeEnvironment.set("HFI_NO_BACKTRACE", "1");
  }

  /** MVAPICH2 ignores these without a word if its binding is off. */
  public static boolean asksMvapich2ToBind(Predicate<String> isSet) {
    return isSet.test("MV2_CPU_MAPPING")
        || isSet.test("MV2_CPU_BINDING_POLICY")
        || isSet.test("MV2_CPU_BINDING_LEVEL");
  }

  /** Tells whether MVAPICH2 2.3 would bind at the level of a core, where it grants no threads. */
  private static boolean mvapich2BindsToOneCore(Map<String, String> environment) {
    String byDefault = asksMvapich2ToBind(environment::containsKey) ? "1" : "0";
    if (environment.getOrDefault("MV2_ENABLE_AFFINITY", byDefault).equals("0")) {
      return false;
    }
    boolean hybrid = "hybrid".equalsIgnoreCase(environment.get("MV2_CPU_BINDING_POLICY"));
    return environment.containsKey("MV2_CPU_MAPPING")
        || environment
            .getOrDefault("MV2_CPU_BINDING_LEVEL", hybrid ? "several" : "core")
            .equalsIgnoreCase("core");
  }

  /** Returns a sentence for each of the user's settings that undoes one of the cures above. */
  public static List<String> warnings(Map<String, String> environment) {
    List<String> warnings = new ArrayList<>();
    if (!environment.getOrDefault("UCX_ERROR_SIGNALS", "").isEmpty()) {
      warnings.add(
          "UCX_ERROR_SIGNALS is set. If UCX takes SIGSEGV from the JVM, a null check in compiled"
              + " code kills the rank. Unset it, or leave it empty.");
    }
    if (mvapich2BindsToOneCore(environment)) {
      warnings.add(
          "With these MV2_ variables MVAPICH2 binds each rank to one core and grants no threads, so"
              + " messages do not move in the background. Set MV2_ENABLE_AFFINITY=0, or"
              + " MV2_CPU_BINDING_LEVEL=socket without MV2_CPU_MAPPING.");
    }
    return warnings;
  }

  /**
   * Tells whether MPI_Init would abort the process. MPICH 5 takes PMIX_NAMESPACE, which Open MPI's
   * launchers and srun --mpi=pmix set, as an order to use PMIx, even if it was built without it.
   * Its version text includes its configure options.
   */
  static boolean abortsForLackOfPmix(OpenLibrary library, Launch launch) {
    if (launch.variable("PMIX_NAMESPACE") == null
        || launch.variable("MPIR_CVAR_PMI_VERSION") != null
        || launch.family() == Abi.MPICH) {
      return false;
    }
    String version = library.vendorVersion();
    String label = "MPICH Version:";
    return version.startsWith(label)
        && version.substring(label.length()).strip().startsWith("5.")
        && !version.contains("pmix")
        && !library.has("PMIx_Init");
  }

  /**
   * Tells, on a node's first rank, whether Open MPI will probably not start under this srun.
   * Version 4 then aborts and advises to build it again, although an option would do.
   */
  static boolean lacksSlurmInterface(LoadedLibrary library, Launch launch) {
    return library.abi() == Abi.OPEN_MPI
        && launch.isSlurm()
        && launch.variable("PMIX_NAMESPACE") == null
        && "0".equals(launch.variable("SLURM_LOCALID"))
        && !Files.exists(library.path().resolveSibling("openmpi/mca_pmix_s1.so"))
        && !Files.exists(library.path().resolveSibling("openmpi/mca_pmix_s2.so"));
  }

  /**
   * Tells whether the shim fits an Open MPI. It is built for versions 4 and 5, which share an ABI;
   * the shim would bind to any other version's symbols too, and misread their sizes.
   */
  static boolean isSupportedOpenMpi(String libraryVersion) {
    return libraryVersion.startsWith("Open MPI v4.") || libraryVersion.startsWith("Open MPI v5.");
  }
}
