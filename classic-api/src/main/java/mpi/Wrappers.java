package mpi;

import io.gangway.AttributeKey;
import io.gangway.Communicator;

/** Pairs each communicator that crosses between the two APIs with its one {@link Comm}. */
final class Wrappers {
  private static final AttributeKey<Comm> WRAPPER = AttributeKey.of("its mpi.Comm");

  private Wrappers() {}

  static Comm of(Communicator comm) {
    if (comm.equals(Job.get().world())) {
      return MPI.COMM_WORLD;
    }
    if (comm.equals(Job.get().self())) {
      return MPI.COMM_SELF;
    }
    return comm.attributes().get(WRAPPER).orElseGet(() -> wrap(comm));
  }

  static Communicator unwrap(Comm wrapper) {
    Communicator comm = wrapper.live();
    comm.attributes().set(WRAPPER, wrapper);
    return comm;
  }

  private static Comm wrap(Communicator comm) {
    Comm.Kind<Comm> kind =
        switch (Topologies.kind(comm)) {
          case MPI.CART -> CartComm::new;
          case MPI.GRAPH, MPI.DIST_GRAPH -> GraphComm::new;
          default -> comm.isInter() ? Intercomm::new : Intracomm::new;
        };
    Comm wrapper = kind.make(Guard.WORLD.copy(), () -> comm);
    comm.attributes().set(WRAPPER, wrapper);
    return wrapper;
  }
}
