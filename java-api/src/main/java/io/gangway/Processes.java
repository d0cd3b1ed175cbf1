package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Connections;
import java.util.List;
import java.util.Map;

/**
 * A {@link Communicator}'s ways to start more processes and to meet other jobs. Each is collective,
 * and gives an inter-communicator whose remote group is the newcomers. What they can do depends
 * much on the library and its launcher. See also {@link Port} and {@link JobInfo#parent}.
 */
public sealed interface Processes permits Communicator {
  private CommHandle comm() {
    return ((Communicator) this).comm;
  }

  /** Starts the root's program as a job of its own ({@code MPI_Comm_spawn}). */
  default Communicator spawn(Program program, int root) {
    return spawn(List.of(program), root);
  }

  /**
   * Starts the root's programs as one job, with their ranks in this order ({@code
   * MPI_Comm_spawn_multiple}). Other ranks may pass an empty list.
   */
  default Communicator spawn(List<Program> programs, int root) {
    return new Communicator(
        Connections.spawn(comm(), programs.stream().map(one -> one.launch).toList(), root));
  }

  /**
   * Waits until a job connects to a port that the root has opened ({@code MPI_Comm_accept}).
   *
   * @param port the {@link Port#name}; ranks other than the root may pass an empty string
   */
  default Communicator accept(String port, int root) {
    return accept(port, root, Map.of());
  }

  /** Like {@link #accept(String, int)}, with hints ({@code MPI_Comm_accept}). */
  default Communicator accept(String port, int root, Map<String, String> hints) {
    return new Communicator(Connections.meet(comm(), true, port, root, hints));
  }

  /**
   * Connects to a job that accepts on the port ({@code MPI_Comm_connect}).
   *
   * @param port the {@link Port#name}; ranks other than the root may pass an empty string
   */
  default Communicator connect(String port, int root) {
    return connect(port, root, Map.of());
  }

  /** Like {@link #connect(String, int)}, with hints ({@code MPI_Comm_connect}). */
  default Communicator connect(String port, int root, Map<String, String> hints) {
    return new Communicator(Connections.meet(comm(), false, port, root, hints));
  }

  /**
   * Closes the communicator together with all its ranks, so that two jobs can end independently
   * ({@code MPI_Comm_disconnect}). It first waits for this rank's open sends and collectives. It
   * refuses while a receive or a persistent request on the communicator is open.
   */
  default void disconnect() {
    Communicator self = (Communicator) this;
    Connections.awaitRequests(self.comm);
    self.detachSendBuffer();
    self.attributes().deleteAllThen(() -> Connections.disconnect(self.comm));
  }
}
