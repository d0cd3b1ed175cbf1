package mpi;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.util.List;
import java.util.Optional;

/** The types of {@link Intracomm#splitType}, which have Open MPI's numbers on every library. */
final class SplitTypes {
  /** From 1 on: {@code OMPI_COMM_TYPE_HWTHREAD} to {@code OMPI_COMM_TYPE_NUMA}. */
  private static final List<String> HARDWARE =
      List.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "socket", "numanode");

  private static final int UNGUIDED = 12;
  private static final int GUIDED = 13;

  private SplitTypes() {}

  static Optional<Communicator> split(Communicator comm, int type, int key, Info info) {
    if (type != MPI.UNDEFINED && (type < Comm.TYPE_SHARED || type > GUIDED)) {
      throw new MpiException(
          "MPI_Comm_split_type",
          ErrorClass.ARGUMENT,
          type
              + " is not Comm.TYPE_SHARED, MPI.UNDEFINED or one of Open MPI's types 1 to "
              + GUIDED);
    }
    String resource = type == GUIDED ? Info.hints(info).get("mpi_hw_resource_type") : null;
    if (resource != null) {
      return comm.splitByHardware(resource, key);
    }
    if (type == MPI.UNDEFINED || type == GUIDED) {
      comm.splitSharedWithout();
      return Optional.empty();
    }
    if (type == UNGUIDED) {
      return comm.splitByHardware(key);
    }
    // Open MPI takes a board, a host, a computational unit and a cluster all for one host.
    if (type == Comm.TYPE_SHARED || type > HARDWARE.size()) {
      return Optional.of(comm.splitShared(key, Info.hints(info)));
    }
    // These types leave no rank out: one that is not bound to such a piece is alone.
    return comm.splitByHardware(HARDWARE.get(type - 1), key)
        .or(() -> Optional.of(Job.get().self().duplicate()));
  }
}
