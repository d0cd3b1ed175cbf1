package mpi;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Port;
import io.gangway.Program;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ports and spawned programs, in this package's terms. */
final class Connections {
  private static final Map<String, Port> OPEN_PORTS = new ConcurrentHashMap<>();

  private Connections() {}

  static String openPort(Info info) {
    Port port = Port.open(Info.hints(info));
    OPEN_PORTS.put(port.name(), port);
    return port.name();
  }

  static void closePort(String name) {
    Port port = OPEN_PORTS.remove(name);
    if (port == null) {
      throw new MpiException(
          "MPI_Close_port", ErrorClass.PORT, "this process has no open port \"" + name + "\"");
    }
    port.close();
  }

  /** Only the root's port counts. */
  static String port(Communicator comm, @Nullable String port, int root) {
    return comm.rank() == root && port != null ? port : "";
  }

  static String lookUp(String service, Info info) {
    return Port.lookUp(service, Info.hints(info))
        .orElseThrow(
            () ->
                new MpiException(
                    "MPI_Lookup_name",
                    ErrorClass.NAME,
                    "nobody has published \"" + service + "\""));
  }

  static Program program(String command, String @Nullable [] arguments, int ranks, Info info) {
    return Program.command(command, arguments == null ? new String[0] : arguments)
        .ranks(ranks)
        .hints(Info.hints(info));
  }

  static List<Program> programs(
      String[] commands, String @Nullable [][] arguments, int[] ranks, Info[] infos) {
    return IntStream.range(0, commands.length)
        .mapToObj(
            i -> program(commands[i], arguments == null ? null : arguments[i], ranks[i], infos[i]))
        .toList();
  }

  static Optional<Communicator> spawn(
      Communicator comm, Supplier<List<Program>> programs, int root, int @Nullable [] codes) {
    Communicator children = comm.spawn(comm.rank() == root ? programs.get() : List.of(), root);
    if (codes != null) {
      Arrays.fill(codes, 0, Math.min(codes.length, children.remoteSize()), MPI.SUCCESS);
    }
    return Optional.of(children);
  }
}
