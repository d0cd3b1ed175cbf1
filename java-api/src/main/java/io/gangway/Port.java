package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.VendorFaults;
import java.lang.ref.Reference;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * An address at which this rank can {@link Processes#accept} other jobs. Its name reaches them by
 * any means, such as a file or {@link #publish}. Ports have no authentication of their own.
 */
public final class Port extends Handle implements AutoCloseable {
  /** Room for a name, since MPICH's outgrow its {@code MPI_MAX_PORT_NAME} on some networks. */
  private static final int NAME_BYTES = 4096;

  /** Services are as short as the shortest limit among the launchers' name servers. */
  private static final int SERVICE_BYTES = 255;

  private final String name;

  private Port(String name) {
    this.name = name;
  }

  /** Opens a port ({@code MPI_Open_port}). */
  public static Port open() {
    return open(Map.of());
  }

  /** Opens a port, with hints such as {@code ip_port} ({@code MPI_Open_port}). */
  public static Port open(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Open_port");
        Hints info = Hints.of(call, withRoom(hints))) {
      Block name = call.reserve(NAME_BYTES + 1);
      call.check(ProcessCalls.openPort(info.handle(), name.address()));
      return new Port(name.asText());
    }
  }

  /** Lets other jobs find a port's name under a service's ({@code MPI_Publish_name}). */
  public static void publish(String service, String port) {
    publish(service, port, Map.of());
  }

  /** Like {@link #publish(String, String)}, with hints ({@code MPI_Publish_name}). */
  public static void publish(String service, String port, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Publish_name");
        Hints info = Hints.of(call, hints)) {
      call.check(
          ProcessCalls.publish(
              checkedService(call, service), info.handle(), checkedName(call, port)));
    }
  }

  /** Withdraws what {@link #publish} announced ({@code MPI_Unpublish_name}). */
  public static void unpublish(String service, String port) {
    unpublish(service, port, Map.of());
  }

  /** Like {@link #unpublish(String, String)}, with hints ({@code MPI_Unpublish_name}). */
  public static void unpublish(String service, String port, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Unpublish_name");
        Hints info = Hints.of(call, hints)) {
      call.check(
          ProcessCalls.unpublish(
              checkedService(call, service), info.handle(), checkedName(call, port)));
    }
  }

  /** The name of the port that is published for a service, if any ({@code MPI_Lookup_name}). */
  public static Optional<String> lookUp(String service) {
    return lookUp(service, Map.of());
  }

  /** Like {@link #lookUp(String)}, with hints ({@code MPI_Lookup_name}). */
  public static Optional<String> lookUp(String service, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Lookup_name");
        Hints info = Hints.of(call, withRoom(hints))) {
      long wanted = checkedService(call, service);
      if (VendorFaults.lookUpCrashes()) {
        throw call.refuse(
            ErrorClass.UNSUPPORTED_OPERATION,
            "under srun this library can crash if the name is unpublished: use its own mpirun");
      }
      Block port = call.reserve(NAME_BYTES + 1);
      call.checkBlocking(() -> ProcessCalls.lookUp(wanted, info.handle(), port.address()));
      return Optional.of(port.asText());
    } catch (MpiException e) {
      if (e.errorClass() == ErrorClass.NAME) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * An inter-communicator with the process at the other end of a connected socket, which makes the
   * same call, or nothing if the library cannot reach it ({@code MPI_Comm_join}). The socket must
   * be blocking and have no unread data. It stays open.
   */
  public static Optional<Communicator> join(SocketChannel socket) {
    try (Call call = Call.open("MPI_Comm_join")) {
      if (!socket.isOpen() || !socket.isConnected() || !socket.isBlocking()) {
        throw call.refuse(ErrorClass.ARGUMENT, "the socket must be connected and in blocking mode");
      }
      int descriptor = ProcessCalls.descriptor(socket);
      if (descriptor < 0) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "a " + socket.getClass().getName() + " shows no file descriptor");
      }
      return CommFactory.make(
          call, Provenance.CONNECTED, null, out -> ProcessCalls.join(descriptor, out));
    } finally {
      Reference.reachabilityFence(socket);
    }
  }

  /** What {@link Processes#accept} and {@link Processes#connect} take. */
  public String name() {
    live("Port.name");
    return name;
  }

  /** Closes the port ({@code MPI_Close_port}). Connections made through it stay. */
  @Override
  public void close() {
    closeHandle("MPI_Close_port");
  }

  /** The address of a C copy of a port's name, without the line end that a file may have added. */
  public static long checkedName(Call call, String port) {
    boolean fixed = Library.load().name().equals("Open MPI");
    int room = fixed ? Constants.number("MPI_MAX_PORT_NAME") : NAME_BYTES;
    return Hints.bounded(call, "the port's name", port.strip(), room - 1, ErrorClass.PORT);
  }

  /** From 4.1 on, the MPICH family writes a long name only if it is told that there is room. */
  private static Map<String, String> withRoom(Map<String, String> hints) {
    Map<String, String> all = new HashMap<>(hints);
    all.put("port_name_size", Integer.toString(NAME_BYTES));
    return all;
  }

  /** MPICH's launcher gets a service's name unquoted, in a line of {@code key=value} words. */
  private static long checkedService(Call call, String service) {
    if (!service.matches("[!-~&&[^=;]]{1," + SERVICE_BYTES + "}")) {
      throw call.refuse(
          ErrorClass.ARGUMENT,
          "the service \""
              + service
              + "\" must be 1 to "
              + SERVICE_BYTES
              + " printable ASCII characters, without space, = or ;");
    }
    return call.text(service);
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.PORT;
  }

  @Override
  public int freeHandle() {
    try (Call call = Call.openAnytime("MPI_Close_port")) {
      return ProcessCalls.closePort(call.text(name));
    }
  }

  @Override
  public String toString() {
    return "the port " + name;
  }
}
