package io.gangway;

import io.gangway.internal.collectives.CollectiveCall;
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
  private Communicator comm() {
    return (Communicator) this;
  }

  /**
   * Sends one part to all destinations, and receives a part from each source ({@code
   * MPI_Neighbor_allgather}).
   */
  default void neighborAllGather(Data part, Data whole) {
    Neighborhood.allGather(Form.BLOCKING, comm(), part, whole);
  }

  /** Starts {@link #neighborAllGather(Data, Data)} ({@code MPI_Ineighbor_allgather}). */
  default Request neighborAllGatherAsync(Data part, Data whole) {
    return CollectiveCall.request(Neighborhood.allGather(Form.ASYNC, comm(), part, whole));
  }

  /** Prepares {@link #neighborAllGather(Data, Data)} ({@code MPI_Neighbor_allgather_init}). */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole) {
    return CollectiveCall.persistent(Neighborhood.allGather(Form.PERSISTENT, comm(), part, whole));
  }

  /** Gathers parts of different sizes from the sources ({@code MPI_Neighbor_allgatherv}). */
  default void neighborAllGather(Data part, Data whole, Blocks blocks) {
    Neighborhood.allGather(Form.BLOCKING, comm(), part, whole, blocks);
  }

  /** Starts {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Ineighbor_allgatherv}). */
  default Request neighborAllGatherAsync(Data part, Data whole, Blocks blocks) {
    return CollectiveCall.request(Neighborhood.allGather(Form.ASYNC, comm(), part, whole, blocks));
  }

  /**
   * Prepares {@link #neighborAllGather(Data, Data, Blocks)} ({@code MPI_Neighbor_allgatherv_init}).
   */
  default PersistentRequest neighborAllGatherInit(Data part, Data whole, Blocks blocks) {
    return CollectiveCall.persistent(
        Neighborhood.allGather(Form.PERSISTENT, comm(), part, whole, blocks));
  }

  /**
   * Sends each destination its own part, and receives a part from each source ({@code
   * MPI_Neighbor_alltoall}).
   */
  default void neighborAllToAll(Data send, Data receive) {
    Neighborhood.allToAll(Form.BLOCKING, comm(), send, receive);
  }

  /** Starts {@link #neighborAllToAll(Data, Data)} ({@code MPI_Ineighbor_alltoall}). */
  default Request neighborAllToAllAsync(Data send, Data receive) {
    return CollectiveCall.request(Neighborhood.allToAll(Form.ASYNC, comm(), send, receive));
  }

  /** Prepares {@link #neighborAllToAll(Data, Data)} ({@code MPI_Neighbor_alltoall_init}). */
  default PersistentRequest neighborAllToAllInit(Data send, Data receive) {
    return CollectiveCall.persistent(Neighborhood.allToAll(Form.PERSISTENT, comm(), send, receive));
  }

  /** Exchanges parts of different sizes ({@code MPI_Neighbor_alltoallv}). */
  default void neighborAllToAll(Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    Neighborhood.allToAll(Form.BLOCKING, comm(), send, sendBlocks, receive, receiveBlocks);
  }

  /**
   * Starts {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code MPI_Ineighbor_alltoallv}).
   */
  default Request neighborAllToAllAsync(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return CollectiveCall.request(
        Neighborhood.allToAll(Form.ASYNC, comm(), send, sendBlocks, receive, receiveBlocks));
  }

  /**
   * Prepares {@link #neighborAllToAll(Data, Blocks, Data, Blocks)} ({@code
   * MPI_Neighbor_alltoallv_init}).
   */
  default PersistentRequest neighborAllToAllInit(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return CollectiveCall.persistent(
        Neighborhood.allToAll(Form.PERSISTENT, comm(), send, sendBlocks, receive, receiveBlocks));
  }

  /** Exchanges parts that each have their own memory and type ({@code MPI_Neighbor_alltoallw}). */
  default void neighborAllToAll(Data[] send, Data[] receive) {
    Neighborhood.allToAll(Form.BLOCKING, comm(), send, receive);
  }

  /** Starts {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Ineighbor_alltoallw}). */
  default Request neighborAllToAllAsync(Data[] send, Data[] receive) {
    return CollectiveCall.request(Neighborhood.allToAll(Form.ASYNC, comm(), send, receive));
  }

  /** Prepares {@link #neighborAllToAll(Data[], Data[])} ({@code MPI_Neighbor_alltoallw_init}). */
  default PersistentRequest neighborAllToAllInit(Data[] send, Data[] receive) {
    return CollectiveCall.persistent(Neighborhood.allToAll(Form.PERSISTENT, comm(), send, receive));
  }
}
