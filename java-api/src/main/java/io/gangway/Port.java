package io.gangway;

import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.PortHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import java.lang.ref.Reference;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;

/**
 * An address at which this rank can {@link Processes#accept} other jobs. Its name reaches them by
 * any means, such as a file or {@link #publish}. Ports have no authentication of their own.
 */
public final class Port implements AutoCloseable {
  private final PortHandle port;

  private Port(PortHandle port) {
    this.port = port;
  }

  /** Opens a port ({@code MPI_Open_port}). */
  public static Port open() {
    return open(Map.of());
  }

  /** Opens a port, with hints such as {@code ip_port} ({@code MPI_Open_port}). */
  public static Port open(Map<String, String> hints) {
    return new Port(PortHandle.open(hints));
  }

  /** Lets other jobs find a port's name under a service's ({@code MPI_Publish_name}). */
  public static void publish(String service, String port) {
    publish(service, port, Map.of());
  }

  /** Like {@link #publish(String, String)}, with hints ({@code MPI_Publish_name}). */
  public static void publish(String service, String port, Map<String, String> hints) {
    PortHandle.publish(service, port, hints);
  }

  /** Withdraws what {@link #publish} announced ({@code MPI_Unpublish_name}). */
  public static void unpublish(String service, String port) {
    unpublish(service, port, Map.of());
  }

  /** Like {@link #unpublish(String, String)}, with hints ({@code MPI_Unpublish_name}). */
  public static void unpublish(String service, String port, Map<String, String> hints) {
    PortHandle.unpublish(service, port, hints);
  }

  /** The name of the port that is published for a service, if any ({@code MPI_Lookup_name}). */
  public static Optional<String> lookUp(String service) {
    return lookUp(service, Map.of());
  }

  /** Like {@link #lookUp(String)}, with hints ({@code MPI_Lookup_name}). */
  public static Optional<String> lookUp(String service, Map<String, String> hints) {
    return PortHandle.lookUp(service, hints);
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
      LongToIntFunction maker = out -> ProcessCalls.join(descriptor, out);
      return CommFactory.make(call, Provenance.CONNECTED, null, maker).map(Communicator::new);
    } finally {
      Reference.reachabilityFence(socket);
    }
  }

  /** What {@link Processes#accept} and {@link Processes#connect} take. */
  public String name() {
    port.live("Port.name");
    return port.name;
  }

  /** Closes the port ({@code MPI_Close_port}). Connections made through it stay. */
  @Override
  public void close() {
    port.closeHandle("MPI_Close_port");
  }

  @Override
  public String toString() {
    return port.toString();
  }
}
