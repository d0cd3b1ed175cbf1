package io.gangway.junit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An MPI library and the launcher that belongs to it.
 *
 * <pre>{@code
 * @ParameterizedTest
 * @MethodSource("io.gangway.junit.MpiLauncher#all")
 * void solves(MpiLauncher launcher) {
 *   launcher.job().java(4, Solver.class, "input.txt").run().assertSuccess();
 * }
 * }</pre>
 */
public final class MpiLauncher {
  /** Libraries of one family have the same kind of launcher and the same kind of settings. */
  public enum Family {
    /** Open MPI. */
    OPEN_MPI,
    /** MPICH and the libraries derived from it, such as MVAPICH. */
    MPICH
  }

  private final String name;
  private final Family family;
  private final boolean standardAbi;
  private final @Nullable Path path;
  private final @Nullable Path library;

  MpiLauncher(
      String name,
      Family family,
      boolean standardAbi,
      @Nullable Path path,
      @Nullable Path library) {
    this.name = name;
    this.family = family;
    this.standardAbi = standardAbi;
    this.path = path;
    this.library = library;
  }

  /**
   * Returns the libraries to test on: those of the launchers in {@code GANGWAY_TEST_MPIRUN}, or
   * else all that are found, narrowed by {@code gangway.test.only}. An installation that also has
   * the MPI-5 standard ABI appears a second time for it.
   *
   * @throws IllegalStateException if there is none, so that no test passes without having run
   */
  public static List<MpiLauncher> all() {
    return Discovery.selected();
  }

  /**
   * Returns the product and its version, such as {@code mpich-5.0.2} or {@code mpich-5.0.2-abi}.
   */
  public String name() {
    return name;
  }

  /** Returns the family of the launcher. */
  public Family family() {
    return family;
  }

  /** Tells whether jobs use the library through the MPI-5 standard ABI. */
  public boolean standardAbi() {
    return standardAbi;
  }

  /**
   * Returns the launcher's executable.
   *
   * @throws IllegalStateException in a test of one rank on a machine that has only a library
   */
  public Path path() {
    if (path == null) {
      throw Discovery.noLauncher();
    }
    return path;
  }

  /** Tells whether the library has a launcher. Without one, its jobs have one rank. */
  boolean canLaunch() {
    return path != null;
  }

  /** Returns the shared library, if it lies where its launcher suggests. */
  public Optional<Path> library() {
    return Optional.ofNullable(library);
  }

  /** Returns the library's C compiler, if installed. Run it with {@link #environment()}. */
  public Optional<Path> mpicc() {
    if (path == null) {
      return Optional.empty();
    }
    // Debian keeps both families in one folder, where the plain name could be either's.
    String debian = family == Family.OPEN_MPI ? "mpicc.openmpi" : "mpicc.mpich";
    return (standardAbi ? Stream.of("mpicc_abi") : Stream.of(debian, "mpicc"))
        .map(Folders.holding(path)::resolve)
        .filter(Files::isExecutable)
        .findFirst();
  }

  /**
   * Returns the variables that the launcher and {@link #mpicc()} need to run tests on this host: as
   * root, with more ranks than cores, and beside other jobs. Jobs from {@link #job()} have them.
   */
  public Map<String, String> environment() {
    return VendorSettings.forTests(this);
  }

  /** Begins the description of a job under this launcher. */
  public JobBuilder job() {
    return new JobBuilder(this);
  }

  /** Returns the {@link #name()}, which JUnit then shows for a parameterized test. */
  @Override
  public String toString() {
    return name;
  }

  List<String> toArguments() {
    return List.of(
        name,
        family.name(),
        String.valueOf(standardAbi),
        path == null ? "" : path.toString(),
        library == null ? "" : library.toString());
  }

  static MpiLauncher fromArguments(List<String> arguments) {
    return new MpiLauncher(
        arguments.get(0),
        Family.valueOf(arguments.get(1)),
        Boolean.parseBoolean(arguments.get(2)),
        arguments.get(3).isEmpty() ? null : Path.of(arguments.get(3)),
        arguments.get(4).isEmpty() ? null : Path.of(arguments.get(4)));
  }
}
