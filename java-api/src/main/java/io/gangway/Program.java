package io.gangway;

import io.gangway.internal.communicators.Launch;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What {@link Processes#spawn} starts: a command, how many ranks run it, and hints. Immutable.
 *
 * <pre>{@code
 * Communicator workers = world.spawn(Program.java(Worker.class, "input.dat").ranks(4), 0);
 * }</pre>
 */
public final class Program {
  final Launch launch;

  private Program(String command, List<String> arguments, int count, Map<String, String> info) {
    launch = new Launch(command, arguments, count, info);
  }

  /** One rank of an MPI program, given by its path or by a name on {@code PATH}. No shell runs. */
  public static Program command(String command, String... arguments) {
    return new Program(Objects.requireNonNull(command), List.of(arguments), 1, Map.of());
  }

  /** One rank that runs a class, with this JVM's Java, class path, module path and MPI library. */
  public static Program java(Class<?> main, String... arguments) {
    return java(List.of(), main, arguments);
  }

  /** Like {@link #java(Class, String...)}, with options for the JVM such as {@code -Xmx2g}. */
  public static Program java(List<String> options, Class<?> main, String... arguments) {
    try {
      main.getMethod("main", String[].class);
    } catch (NoSuchMethodException e) {
      // Its JVM would end before MPI starts, and the launcher would then end or hang this job.
      throw Errors.refuse(
          "Program.java", ErrorClass.SPAWN, main.getName() + " has no public main(String[])");
    }
    List<String> line = new ArrayList<>();
    line.add("-Dgangway.libmpi=" + Vendor.load().path());
    addPath(line, "--class-path", "java.class.path");
    addPath(line, "--module-path", "jdk.module.path");
    line.addAll(options);
    if (main.getModule().isNamed()) {
      line.add("--module=" + main.getModule().getName() + "/" + main.getName());
    } else {
      if (Mpi.class.getModule().isNamed()) {
        line.add("--add-modules=ALL-MODULE-PATH");
      }
      line.add(main.getName());
    }
    line.addAll(List.of(arguments));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new Program(java, List.copyOf(line), 1, Map.of());
  }

  /** The new ranks may start in another folder, so the entries are made absolute. */
  private static void addPath(List<String> line, String option, String property) {
    String entries = System.getProperty(property, "");
    if (!entries.isEmpty()) {
      line.add(option);
      line.add(
          Arrays.stream(entries.split(File.pathSeparator, -1))
              .map(entry -> Path.of(entry).toAbsolutePath().toString())
              .collect(Collectors.joining(File.pathSeparator)));
    }
  }

  /** The same program on this many ranks. */
  public Program ranks(int ranks) {
    if (ranks < 1) {
      throw Errors.refuse(
          "Program.ranks", ErrorClass.ARGUMENT, "a program cannot run on " + ranks + " ranks");
    }
    return new Program(launch.command(), launch.arguments(), ranks, launch.info());
  }

  /** The same program with these hints, such as {@code host}, {@code wdir} or {@code path}. */
  public Program hints(Map<String, String> hints) {
    return new Program(launch.command(), launch.arguments(), launch.count(), Map.copyOf(hints));
  }

  @Override
  public String toString() {
    return launch.count() + " ranks of " + launch.command() + " " + launch.arguments();
  }
}
