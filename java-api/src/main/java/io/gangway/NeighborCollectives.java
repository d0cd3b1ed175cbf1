package io.gangway;

import static io.gangway.internal.collectives.CollectiveKind.NEIGHBOR_ALLGATHER;
import static io.gangway.internal.collectives.CollectiveKind.NEIGHBOR_ALLGATHERV;
import static io.gangway.internal.collectives.CollectiveKind.NEIGHBOR_ALLTOALL;
import static io.gangway.internal.collectives.CollectiveKind.NEIGHBOR_ALLTOALLV;
import static io.gangway.internal.collectives.CollectiveKind.NEIGHBOR_ALLTOALLW;

import io.gangway.internal.collectives.CollectiveKind;
import io.gangway.internal.collectives.Form;
import io.gangway.internal.collectives.Neighborhood;

/**
 * A {@link Communicator}'s collectives in which each rank exchanges data only with its neighbours
 * in the {@link Topology}. Parts lie in the order of {@link Topology#sources} and {@link
 * Topology#destinations}, and share their data equally unless {@link Blocks} say otherwise. The
 * part for {@link Communicator#NO_RANK} is neither sent nor written. The methods that end in {@code
 * Init} need {@link Feature#PERSISTENT_COLLECTIVES}.
 */
public sealed interface NeighborCollectives permits Communicator {

  private Neighborhood around(CollectiveKind kind, Form form) {
    Communicator self = (Communicator) this;
    // Without the gate this may miss one that is known, but never sees half of one.
    Neighborhood known = self.neighborhoods[form.ordinal()];
    if (known == null) {
      known = new Neighborhood(form, self.comm, usableTopology(self, kind.function(form)));
      self.neighborhoods[form.ordinal()] = known;
    }
    return known;
  }

  private static Topology usableTopology(Communicator self, String operation) {
    self.comm.live(operation);
    Topology topology = self.topology().orElse(null);
    if (topology == null) {
      String cure = "use one that createCartesian, createGraph or createDistributedGraph returns";
      throw new MpiException(operation, ErrorClass.TOPOLOGY, self + " has no neighbours; " + cure);
    }
    if (topology instanceof Graph graph && !graph.symmetric) {
      String fault = " lacks its reverse; use createDistributedGraph for one-way edges";
      throw new MpiException(operation, ErrorClass.TOPOLOGY, "some edge of " + graph + fault);
    }
    return topology;
  }

  /**
   * Sends one part to all destinations, and receives a part from each source ({@code
   * MPI_Neighbor_allgather}).
   */
  default void neighborAllGather(Data part, Data whole) {
    around(NEIGHBOR_ALLGATHER, Form.BLOCKING).allGather(part.span, whole.span);
  }

  /** Starts {@link #neighborAllGather(Data, Data)} ({@code MPI_Ineighbor_allgather}). */
  default Request neighborAllGatherAsync(Data part, Data whole) {
    return new Request(around(NEIGHBOR_ALLGATHER, Form.ASYNC).allGather(part.span, whole.span));
  }

  /** Prepares {@link #neighborAllGather(Data, Data)} ({@code MPI_Neighbor_allgather_init}). */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole) {
    return new PersistentRequest(
        around(NEIGHBOR_ALLGATHER, Form.PERSISTENT).allGather(part.span, whole.span));
  }

  /** Gathers parts of different sizes from the sources ({@code MPI_Neighbor_allgatherv}). */
  default void neighborAllGather(Data part, Data whole, Blocks blocks) {
    around(NEIGHBOR_ALLGATHERV, Form.BLOCKING).allGather(part.span, whole.span, blocks.table);
  }

  /** Starts {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Ineighbor_allgatherv}). */
  default Request neighborAllGatherAsync(Data part, Data whole, Blocks blocks) {
    return new Request(
        around(NEIGHBOR_ALLGATHERV, Form.ASYNC).allGather(part.span, whole.span, blocks.table));
  }

  /**
   * Prepares {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Neighbor_allgatherv_init}).
   */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole, Blocks blocks) {
    return new PersistentRequest(
        around(NEIGHBOR_ALLGATHERV, Form.PERSISTENT)
            .allGather(part.span, whole.span, blocks.table));
  }

  /**
   * Sends each destination its own part, and receives a part from each source ({@code
   * MPI_Neighbor_alltoall}).
   */
  default void neighborAllToAll(Data send, Data receive) {
    around(NEIGHBOR_ALLTOALL, Form.BLOCKING).allToAll(send.span, receive.span);
  }

  /** Starts {@link #neighborAllToAll(Data, Data)} ({@code MPI_Ineighbor_alltoall}). */
  default Request neighborAllToAllAsync(Data send, Data receive) {
    return new Request(around(NEIGHBOR_ALLTOALL, Form.ASYNC).allToAll(send.span, receive.span));
  }

  /** Prepares {@link #neighborAllToAll(Data, Data)} ({@code MPI_Neighbor_alltoall_init}). */
  default PersistentRequest neighborAllToAllInit(Data send, Data receive) {
    return new PersistentRequest(
        around(NEIGHBOR_ALLTOALL, Form.PERSISTENT).allToAll(send.span, receive.span));
  }

  /** Exchanges parts of different sizes ({@code MPI_Neighbor_alltoallv}). */
  default void neighborAllToAll(Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    around(NEIGHBOR_ALLTOALLV, Form.BLOCKING)
        .allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table);
  }

  /**
   * Starts {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code MPI_Ineighbor_alltoallv}).
   */
  default Request neighborAllToAllAsync(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return new Request(
        around(NEIGHBOR_ALLTOALLV, Form.ASYNC)
            .allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /**
   * Prepares {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code
   * MPI_Neighbor_alltoallv_init}).
   */
  default PersistentRequest neighborAllToAllInit(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return new PersistentRequest(
        around(NEIGHBOR_ALLTOALLV, Form.PERSISTENT)
            .allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /** Exchanges parts that each have their own memory and type ({@code MPI_Neighbor_alltoallw}). */
  default void neighborAllToAll(Data[] send, Data[] receive) {
    around(NEIGHBOR_ALLTOALLW, Form.BLOCKING).allToAll(Data.spans(send), Data.spans(receive));
  }

  /** Starts {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Ineighbor_alltoallw}). */
  default Request neighborAllToAllAsync(Data[] send, Data[] receive) {
    return new Request(
        around(NEIGHBOR_ALLTOALLW, Form.ASYNC).allToAll(Data.spans(send), Data.spans(receive)));
  }

  /** Prepares {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Neighbor_alltoallw_init}). */
  default PersistentRequest neighborAllToAllInit(Data[] send, Data[] receive) {
    return new PersistentRequest(
        around(NEIGHBOR_ALLTOALLW, Form.PERSISTENT)
            .allToAll(Data.spans(send), Data.spans(receive)));
  }
}
