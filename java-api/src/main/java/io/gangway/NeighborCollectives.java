package io.gangway;

import io.gangway.internal.collectives.Collective;
import io.gangway.internal.collectives.Form;
import io.gangway.internal.collectives.Neighborhood;
import io.gangway.internal.report.Errors;

/**
 * A {@link Communicator}'s collectives in which each rank exchanges data only with its neighbours
 * in the {@link Topology}. Parts lie in the order of {@link Topology#sources} and {@link
 * Topology#destinations}, and share their data equally unless {@link Blocks} say otherwise. The
 * part for {@link Communicator#NO_RANK} is neither sent nor written. The methods that end in {@code
 * Init} need {@link Feature#PERSISTENT_COLLECTIVES}.
 */
public sealed interface NeighborCollectives permits Communicator {

  private Neighborhood around(Collective kind, Form form) {
    Communicator self = (Communicator) this;
    // Without the gate this may miss one that is known, but never sees half of one.
    Neighborhood known = self.neighborhood;
    if (known == null) {
      String operation = kind.function(form);
      self.comm.live(operation);
      Topology topology = self.topology().orElse(null);
      if (topology == null || (topology instanceof Graph graph && !graph.symmetric)) {
        throw Errors.refuse(
            operation,
            ErrorClass.TOPOLOGY,
            topology == null
                ? self
                    + " has no neighbours; use one that createCartesian, createGraph or createDistributedGraph returns"
                : "some edge of "
                    + topology
                    + " lacks its reverse; use createDistributedGraph for one-way edges");
      }
      known = new Neighborhood(self.comm, topology);
      self.neighborhood = known;
    }
    return known;
  }

  /**
   * Sends one part to all destinations, and receives a part from each source ({@code
   * MPI_Neighbor_allgather}).
   */
  default void neighborAllGather(Data part, Data whole) {
    around(Collective.NEIGHBOR_ALLGATHER, Form.BLOCKING)
        .allGather(Form.BLOCKING, part.span, whole.span);
  }

  /** Starts {@link #neighborAllGather(Data, Data)} ({@code MPI_Ineighbor_allgather}). */
  default Request neighborAllGatherAsync(Data part, Data whole) {
    return Request.request(
        around(Collective.NEIGHBOR_ALLGATHER, Form.ASYNC)
            .allGather(Form.ASYNC, part.span, whole.span));
  }

  /** Prepares {@link #neighborAllGather(Data, Data)} ({@code MPI_Neighbor_allgather_init}). */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole) {
    return PersistentRequest.persistent(
        around(Collective.NEIGHBOR_ALLGATHER, Form.PERSISTENT)
            .allGather(Form.PERSISTENT, part.span, whole.span));
  }

  /** Gathers parts of different sizes from the sources ({@code MPI_Neighbor_allgatherv}). */
  default void neighborAllGather(Data part, Data whole, Blocks blocks) {
    around(Collective.NEIGHBOR_ALLGATHERV, Form.BLOCKING)
        .allGather(Form.BLOCKING, part.span, whole.span, blocks.table);
  }

  /** Starts {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Ineighbor_allgatherv}). */
  default Request neighborAllGatherAsync(Data part, Data whole, Blocks blocks) {
    return Request.request(
        around(Collective.NEIGHBOR_ALLGATHERV, Form.ASYNC)
            .allGather(Form.ASYNC, part.span, whole.span, blocks.table));
  }

  /**
   * Prepares {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Neighbor_allgatherv_init}).
   */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole, Blocks blocks) {
    return PersistentRequest.persistent(
        around(Collective.NEIGHBOR_ALLGATHERV, Form.PERSISTENT)
            .allGather(Form.PERSISTENT, part.span, whole.span, blocks.table));
  }

  /**
   * Sends each destination its own part, and receives a part from each source ({@code
   * MPI_Neighbor_alltoall}).
   */
  default void neighborAllToAll(Data send, Data receive) {
    around(Collective.NEIGHBOR_ALLTOALL, Form.BLOCKING)
        .allToAll(Form.BLOCKING, send.span, receive.span);
  }

  /** Starts {@link #neighborAllToAll(Data, Data)} ({@code MPI_Ineighbor_alltoall}). */
  default Request neighborAllToAllAsync(Data send, Data receive) {
    return Request.request(
        around(Collective.NEIGHBOR_ALLTOALL, Form.ASYNC)
            .allToAll(Form.ASYNC, send.span, receive.span));
  }

  /** Prepares {@link #neighborAllToAll(Data, Data)} ({@code MPI_Neighbor_alltoall_init}). */
  default PersistentRequest neighborAllToAllInit(Data send, Data receive) {
    return PersistentRequest.persistent(
        around(Collective.NEIGHBOR_ALLTOALL, Form.PERSISTENT)
            .allToAll(Form.PERSISTENT, send.span, receive.span));
  }

  /** Exchanges parts of different sizes ({@code MPI_Neighbor_alltoallv}). */
  default void neighborAllToAll(Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    around(Collective.NEIGHBOR_ALLTOALLV, Form.BLOCKING)
        .allToAll(Form.BLOCKING, send.span, sendBlocks.table, receive.span, receiveBlocks.table);
  }

  /**
   * Starts {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code MPI_Ineighbor_alltoallv}).
   */
  default Request neighborAllToAllAsync(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return Request.request(
        around(Collective.NEIGHBOR_ALLTOALLV, Form.ASYNC)
            .allToAll(Form.ASYNC, send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /**
   * Prepares {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code
   * MPI_Neighbor_alltoallv_init}).
   */
  default PersistentRequest neighborAllToAllInit(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return PersistentRequest.persistent(
        around(Collective.NEIGHBOR_ALLTOALLV, Form.PERSISTENT)
            .allToAll(
                Form.PERSISTENT, send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /** Exchanges parts that each have their own memory and type ({@code MPI_Neighbor_alltoallw}). */
  default void neighborAllToAll(Data[] send, Data[] receive) {
    around(Collective.NEIGHBOR_ALLTOALLW, Form.BLOCKING)
        .allToAll(Form.BLOCKING, Data.spans(send), Data.spans(receive));
  }

  /** Starts {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Ineighbor_alltoallw}). */
  default Request neighborAllToAllAsync(Data[] send, Data[] receive) {
    return Request.request(
        around(Collective.NEIGHBOR_ALLTOALLW, Form.ASYNC)
            .allToAll(Form.ASYNC, Data.spans(send), Data.spans(receive)));
  }

  /** Prepares {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Neighbor_alltoallw_init}). */
  default PersistentRequest neighborAllToAllInit(Data[] send, Data[] receive) {
    return PersistentRequest.persistent(
        around(Collective.NEIGHBOR_ALLTOALLW, Form.PERSISTENT)
            .allToAll(Form.PERSISTENT, Data.spans(send), Data.spans(receive)));
  }
}
