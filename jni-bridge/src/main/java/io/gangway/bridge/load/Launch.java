package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What started this process, as told by its parent processes and its environment. */
final class Launch {
  private static final String OPEN_MPI_SIZE = "OMPI_COMM_WORLD_SIZE";
  private static final String MVAPICH2_SIZE = "MV2_COMM_WORLD_SIZE";
  private static final String PMI_SIZE = "PMI_SIZE";

  /** Only srun sets this. SLURM_NTASKS is also set for the serial commands of a batch script. */
  private static final String SLURM_SIZE = "SLURM_STEP_NUM_TASKS";

  private static final String DELETED = " (deleted)";

  private static @Nullable Launch current;

  private final Map<String, String> environment;
  private final @Nullable Path daemon;
  private final @Nullable Path daemonProcess;
  private final boolean hasTerminal;

  /** A launcher's program, and its folder in /proc. */
  private record Daemon(Path program, Path process) {}

  private Launch(Map<String, String> environment, @Nullable Daemon nearest, boolean hasTerminal) {
    this.environment = environment;
    this.daemon = nearest == null ? null : nearest.program();
    this.daemonProcess = nearest == null ? null : nearest.process();
    this.hasTerminal = hasTerminal;
  }

  static synchronized Launch current() {
    if (current == null) {
      current = of(System.getenv(), Path.of("/proc"));
    }
    return current;
  }

  static Launch of(Map<String, String> environment, Path proc) {
    Stat self = Stat.of(proc.resolve("self"));
    return new Launch(environment, nearestDaemon(proc, self), self.hasTerminal());
  }

  /** The fields of /proc/PID/stat that matter here. */
  private record Stat(String name, String parent, boolean hasTerminal) {
    static Stat of(Path process) {
      try (InputStream in = new FileInputStream(process.resolve("stat").toFile())) {
        // The line is "pid (name) state parent group session terminal ...". A name is any text.
        String line = new String(in.readAllBytes(), ISO_8859_1);
        int nameEnd = line.lastIndexOf(')');
        String[] fields = line.substring(nameEnd + 2).split(" ", -1);
        return new Stat(
            line.substring(line.indexOf('(') + 1, nameEnd), fields[1], !fields[4].equals("0"));
      } catch (IOException e) {
        return new Stat("", "0", false); // It has ended, or /proc hides other users' processes.
      }
    }
  }

  /** The nearest counts, since mpirun starts its own daemons through srun inside a Slurm job. */
  private static @Nullable Daemon nearestDaemon(Path proc, Stat self) {
    Stat stat = self;
    while (!stat.parent().equals("0")) {
      Path process = proc.resolve(stat.parent());
      stat = Stat.of(process);
      // Slurm's daemon belongs to root, so only its name can be read.
      if (stat.name().startsWith(Vendors.SLURM_DAEMON)) {
        return new Daemon(Path.of(Vendors.SLURM_DAEMON), process);
      }
      Path program = programOf(process);
      if (program != null && Vendors.familyOfProgram(Folders.name(program)) != null) {
        return new Daemon(program, process);
      }
    }
    return null;
  }

  private static @Nullable Path programOf(Path process) {
    try {
      Path program = Files.readSymbolicLink(process.resolve("exe"));
      String text = program.toString();
      // The kernel adds this when a package upgrade has replaced the running program.
      return text.endsWith(DELETED)
          ? Path.of(text.substring(0, text.length() - DELETED.length()))
          : program;
    } catch (IOException e) {
      return null; // It is another user's process.
    }
  }

  @Nullable String variable(String name) {
    return environment.get(name);
  }

  /** Returns the MPI launcher's process among the parents, if there is one. */
  @Nullable Path program() {
    return daemon != null && daemon.isAbsolute() ? daemon : null;
  }

  /** Tells whether a process is the launcher's among the parents. */
  boolean isDaemon(int pid) {
    return daemonProcess != null && daemonProcess.endsWith(Integer.toString(pid));
  }

  /** Returns the entries of that process's "cmdline" or "environ"; none if they are hidden. */
  List<String> daemonFile(String name) {
    try {
      return daemonProcess == null
          ? List.of()
          : List.of(Files.readString(daemonProcess.resolve(name), ISO_8859_1).split("\0", -1));
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Returns the launcher's family. In a container only its variables may be visible. */
  @Nullable Abi family() {
    if (daemon != null) {
      return Vendors.familyOfProgram(Folders.name(daemon));
    }
    if (environment.containsKey(OPEN_MPI_SIZE)) {
      return Abi.OPEN_MPI;
    }
    boolean hydra = environment.containsKey("MPI_LOCALNRANKS");
    return hydra || environment.containsKey(MVAPICH2_SIZE) ? Abi.MPICH : null;
  }

  /** Returns the library that was installed with the launcher. */
  @Nullable Path ownLibrary() {
    Path program = program();
    if (program == null) {
      return null;
    }
    List<Path> folders = new ArrayList<>();
    if (Folders.name(program).startsWith("prte")) {
      folders.addAll(Folders.split(variable(Vendors.OPEN_MPI_LIBRARY_FOLDER)));
    }
    folders.addAll(Folders.beside(program));
    return Folders.ownLibrary(folders, family());
  }

  /** Returns the variable in which the nearest launcher gives the number of ranks. */
  private @Nullable String sizeVariable() {
    Abi family = family();
    // A command typed into "srun -n 4 --pty bash" has the step's variables too, and only there
    // does a process of a step have a terminal.
    List<String> names = hasTerminal && isSlurm() ? List.of() : List.of(SLURM_SIZE, PMI_SIZE);
    if (family == Abi.OPEN_MPI) {
      names = List.of(OPEN_MPI_SIZE);
    } else if (family == Abi.MPICH) {
      names = List.of(MVAPICH2_SIZE, PMI_SIZE);
    }
    for (String name : names) {
      if (environment.containsKey(name)) {
        return name;
      }
    }
    return null;
  }

  private int ranks(String sizeVariable) {
    try {
      return Integer.parseInt(environment.getOrDefault(sizeVariable, "").strip());
    } catch (NumberFormatException e) {
      return 0; // No launcher wrote that.
    }
  }

  /** Refuses a world of one where the launcher started more: each rank would run on its own. */
  void requireWorld(int worldSize, LoadedLibrary library) {
    String variable = sizeVariable();
    if (worldSize == 1 && variable != null && ranks(variable) > 1) {
      throw mismatch(
          library,
          "started "
              + ranks(variable)
              + " ranks ("
              + variable
              + "), but the library sees a world of one, so each rank would run alone");
    }
  }

  /** Returns the error that names both sides and the cure, given what the launcher does. */
  LoadException mismatch(LoadedLibrary library, String problem) {
    return new LoadException(
        "The launcher and the MPI library do not belong together: the launcher "
            + problem
            + ".\n  Launcher: "
            + describe()
            + "\n  Library:  "
            + library.path()
            + " ("
            + library.abi().title()
            + "), chosen because "
            + library.reason()
            + "\n"
            + cure());
  }

  /** Tells whether no launcher of any kind shows, among the parents or in the variables. */
  boolean isDirect() {
    return family() == null && sizeVariable() == null;
  }

  /** Tells whether srun itself started this rank. */
  boolean isSlurm() {
    return family() == null && environment.containsKey(SLURM_SIZE);
  }

  private String describe() {
    Abi family = family();
    if (family == null) {
      return isSlurm() ? "Slurm's srun" : "unknown, as it is not among the parent processes";
    }
    return (daemon == null ? "outside this container" : daemon) + " (" + family.title() + ")";
  }

  private String cure() {
    if (isSlurm()) {
      return "Give srun the interface that this library was built for: usually --mpi=pmix for"
          + " Open MPI and --mpi=pmi2 for MPICH and MVAPICH (srun --mpi=list shows the choices)."
          + " If you meant another MPI, load its module first."
          + " If the tasks are meant to run alone, start each with: env -u "
          + SLURM_SIZE;
    }
    Path own = ownLibrary();
    return "Start the job with that library's own mpirun, or "
        + (own == null
            ? "set GANGWAY_LIBMPI to the launcher's library."
            : "leave GANGWAY_LIBMPI and gangway.libmpi unset to get the launcher's, " + own + ".");
  }
}
