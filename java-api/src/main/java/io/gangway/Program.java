package io.gangway;

import io.gangway.internal.core.Call;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.quirks.Vendor;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@link Processes#spawn} starts: a command, how many ranks run it, and hints. Immutable.
 *
 * <pre>{@code
 * Communicator workers = world.spawn(Program.java(Worker.class, "input.dat").ranks(4), 0);
 * }</pre>
 */
public final class Program {
  final String command;
  final List<String> arguments;
  final int count;
  final Map<String, String> info;

  private Program(String command, List<String> arguments, int count, Map<String, String> info) {
    this.command = command;
    this.arguments = arguments;
    this.count = count;
    this.info = info;
  }

  /** One rank of an MPI program, given by its path or by a name on {@code PATH}. No shell runs. */
  public static Program command(String command, String... arguments) {
    return new Program(Objects.requireNonNull(command), List.of(arguments), 1, Map.of());
  }

  /**
   * One rank that runs a class, with this JVM's Java, class path, module path, MPI library and
   * {@link CollectiveMode}.
   */
  public static Program java(Class<?> main, String... arguments) {
    return java(List.of(), main, arguments);
  }

  /** Like {@link #java(Class, String...)}, with options for the JVM such as {@code -Xmx2g}. */
  public static Program java(List<String> options, Class<?> main, String... arguments) {
    try {
      main.getMethod("main", String[].class);
    } catch (NoSuchMethodException e) {
      // Its JVM would end before MPI starts, and the launcher would then end or hang this job.
      throw new MpiException(
          "Program.java", ErrorClass.SPAWN, main.getName() + " has no public main(String[])");
    }
    List<String> line = new ArrayList<>();
    line.add("-Dgangway.libmpi=" + Vendor.load().path());
    if (Crowding.isPolled()) {
      // The collectives between parents and children must match.
      line.add("-Dgangway.collectives=polled");
    }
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
      throw new MpiException(
          "Program.ranks", ErrorClass.ARGUMENT, "a program cannot run on " + ranks + " ranks");
    }
    return new Program(command, arguments, ranks, info);
  }

  /** The same program with these hints, such as {@code host}, {@code wdir} or {@code path}. */
  public Program hints(Map<String, String> hints) {
    return new Program(command, arguments, count, Map.copyOf(hints));
  }

  /** Throws if the command is not here. Launchers answer that by ending the whole job. */
  void requireFound(Call call) {
    if (info.keySet().stream().anyMatch(key -> key.contains("host") || key.equals("file"))) {
      return;
    }
    File folder = new File(info.getOrDefault("wdir", "."));
    if (!folder.isDirectory()) {
      throw call.refuse(
          ErrorClass.SPAWN, "the hint wdir is \"" + folder + "\", which is not a folder");
    }
    String search = info.getOrDefault("path", "") + ":" + System.getenv().getOrDefault("PATH", "");
    Stream<File> places =
        command.contains("/")
            ? Stream.of(new File(command))
            : Arrays.stream(search.split(":")).map(entry -> new File(entry, command));
    if (Stream.concat(places, Stream.of(new File(folder, command)))
        .noneMatch(file -> file.isFile() && file.canExecute())) {
      String cure = "for one that only other hosts have, give the hint host";
      throw call.refuse(
          ErrorClass.SPAWN, "there is no executable file \"" + command + "\"; " + cure);
    }
  }

  @Override
  public String toString() {
    return count + " ranks of " + command + " " + arguments;
  }
}
