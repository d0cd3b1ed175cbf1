package io.gangway;

import static io.gangway.internal.collectives.CollectiveRunner.IN_PLACE;

import io.gangway.internal.collectives.CommCollectives;

/**
 * A {@link Communicator}'s operations that move data among all its ranks. Every rank must make the
 * same calls in the same order, and a blocking call matches only blocking calls.
 *
 * <p>Counts follow from the data. Where each rank has a {@code part} of a {@code whole}, the parts
 * lie in rank order and are of one size, unless {@link Blocks} say otherwise. What only the root
 * uses is ignored elsewhere, so other ranks can pass {@link Data#empty}.
 */
public sealed interface Collectives permits Communicator {
  private static CommCollectives blocking(Collectives self) {
    return ((Communicator) self).blocking;
  }

  private static CommCollectives async(Collectives self) {
    return ((Communicator) self).async;
  }

  /** Waits until every rank has called it ({@code MPI_Barrier}). */
  default void barrier() {
    blocking(this).barrier();
  }

  /** Starts {@link #barrier()} ({@code MPI_Ibarrier}). */
  default Request barrierAsync() {
    return new Request(async(this).barrier());
  }

  /** Copies the root's data to every rank ({@code MPI_Bcast}). */
  default void broadcast(Data data, int root) {
    blocking(this).broadcast(data.span, root);
  }

  /** Starts {@link #broadcast(Data, int)} ({@code MPI_Ibcast}). */
  default Request broadcastAsync(Data data, int root) {
    return new Request(async(this).broadcast(data.span, root));
  }

  /** Collects every rank's part in the root's whole ({@code MPI_Gather}). */
  default void gather(Data part, Data whole, int root) {
    blocking(this).gather(part.span, whole.span, null, root);
  }

  /** Starts {@link #gather(Data, Data, int)} ({@code MPI_Igather}). */
  default Request gatherAsync(Data part, Data whole, int root) {
    return new Request(async(this).gather(part.span, whole.span, null, root));
  }

  /**
   * Gathers in place: the root passes the whole with its own part in it, and the others their parts
   * ({@code MPI_Gather} with {@code MPI_IN_PLACE}).
   */
  default void gather(Data data, int root) {
    blocking(this).gather(IN_PLACE, data.span, null, root);
  }

  /** Starts {@link #gather(Data, int)} ({@code MPI_Igather}). */
  default Request gatherAsync(Data data, int root) {
    return new Request(async(this).gather(IN_PLACE, data.span, null, root));
  }

  /** Gathers parts of different sizes ({@code MPI_Gatherv}). */
  default void gather(Data part, Data whole, Blocks blocks, int root) {
    blocking(this).gather(part.span, whole.span, blocks.table, root);
  }

  /** Starts {@link #gather(Data, Data, Blocks, int)} ({@code MPI_Igatherv}). */
  default Request gatherAsync(Data part, Data whole, Blocks blocks, int root) {
    return new Request(async(this).gather(part.span, whole.span, blocks.table, root));
  }

  /** Gathers parts of different sizes in place ({@code MPI_Gatherv} with {@code MPI_IN_PLACE}). */
  default void gather(Data data, Blocks blocks, int root) {
    blocking(this).gather(IN_PLACE, data.span, blocks.table, root);
  }

  /** Starts {@link #gather(Data, Blocks, int)} ({@code MPI_Igatherv}). */
  default Request gatherAsync(Data data, Blocks blocks, int root) {
    return new Request(async(this).gather(IN_PLACE, data.span, blocks.table, root));
  }

  /** Gives every rank its part of the root's whole ({@code MPI_Scatter}). */
  default void scatter(Data whole, Data part, int root) {
    blocking(this).scatter(whole.span, null, part.span, root);
  }

  /** Starts {@link #scatter(Data, Data, int)} ({@code MPI_Iscatter}). */
  default Request scatterAsync(Data whole, Data part, int root) {
    return new Request(async(this).scatter(whole.span, null, part.span, root));
  }

  /**
   * Scatters in place: the root passes the whole and keeps its own part there, and the others pass
   * their parts ({@code MPI_Scatter} with {@code MPI_IN_PLACE}).
   */
  default void scatter(Data data, int root) {
    blocking(this).scatter(data.span, null, IN_PLACE, root);
  }

  /** Starts {@link #scatter(Data, int)} ({@code MPI_Iscatter}). */
  default Request scatterAsync(Data data, int root) {
    return new Request(async(this).scatter(data.span, null, IN_PLACE, root));
  }

  /** Scatters parts of different sizes ({@code MPI_Scatterv}). */
  default void scatter(Data whole, Blocks blocks, Data part, int root) {
    blocking(this).scatter(whole.span, blocks.table, part.span, root);
  }

  /** Starts {@link #scatter(Data, Blocks, Data, int)} ({@code MPI_Iscatterv}). */
  default Request scatterAsync(Data whole, Blocks blocks, Data part, int root) {
    return new Request(async(this).scatter(whole.span, blocks.table, part.span, root));
  }

  /**
   * Scatters parts of different sizes in place ({@code MPI_Scatterv} with {@code MPI_IN_PLACE}).
   */
  default void scatter(Data data, Blocks blocks, int root) {
    blocking(this).scatter(data.span, blocks.table, IN_PLACE, root);
  }

  /** Starts {@link #scatter(Data, Blocks, int)} ({@code MPI_Iscatterv}). */
  default Request scatterAsync(Data data, Blocks blocks, int root) {
    return new Request(async(this).scatter(data.span, blocks.table, IN_PLACE, root));
  }

  /** Collects every rank's part in every rank's whole ({@code MPI_Allgather}). */
  default void allGather(Data part, Data whole) {
    blocking(this).allGather(part.span, whole.span, null);
  }

  /** Starts {@link #allGather(Data, Data)} ({@code MPI_Iallgather}). */
  default Request allGatherAsync(Data part, Data whole) {
    return new Request(async(this).allGather(part.span, whole.span, null));
  }

  /**
   * Fills in the other ranks' parts around this rank's own ({@code MPI_Allgather} with {@code
   * MPI_IN_PLACE}).
   */
  default void allGather(Data whole) {
    blocking(this).allGather(IN_PLACE, whole.span, null);
  }

  /** Starts {@link #allGather(Data)} ({@code MPI_Iallgather}). */
  default Request allGatherAsync(Data whole) {
    return new Request(async(this).allGather(IN_PLACE, whole.span, null));
  }

  /** Gathers parts of different sizes on every rank ({@code MPI_Allgatherv}). */
  default void allGather(Data part, Data whole, Blocks blocks) {
    blocking(this).allGather(part.span, whole.span, blocks.table);
  }

  /** Starts {@link #allGather(Data, Data, Blocks)} ({@code MPI_Iallgatherv}). */
  default Request allGatherAsync(Data part, Data whole, Blocks blocks) {
    return new Request(async(this).allGather(part.span, whole.span, blocks.table));
  }

  /**
   * Fills in the other ranks' blocks around this rank's own ({@code MPI_Allgatherv} with {@code
   * MPI_IN_PLACE}).
   */
  default void allGather(Data whole, Blocks blocks) {
    blocking(this).allGather(IN_PLACE, whole.span, blocks.table);
  }

  /** Starts {@link #allGather(Data, Blocks)} ({@code MPI_Iallgatherv}). */
  default Request allGatherAsync(Data whole, Blocks blocks) {
    return new Request(async(this).allGather(IN_PLACE, whole.span, blocks.table));
  }

  /** Sends each rank its part, and receives a part from each ({@code MPI_Alltoall}). */
  default void allToAll(Data send, Data receive) {
    blocking(this).allToAll(send.span, receive.span);
  }

  /** Starts {@link #allToAll(Data, Data)} ({@code MPI_Ialltoall}). */
  default Request allToAllAsync(Data send, Data receive) {
    return new Request(async(this).allToAll(send.span, receive.span));
  }

  /**
   * Swaps each part with the rank that it is for ({@code MPI_Alltoall} with {@code MPI_IN_PLACE}).
   */
  default void allToAll(Data data) {
    blocking(this).allToAll(IN_PLACE, data.span);
  }

  /** Starts {@link #allToAll(Data)} ({@code MPI_Ialltoall}). */
  default Request allToAllAsync(Data data) {
    return new Request(async(this).allToAll(IN_PLACE, data.span));
  }

  /** Exchanges parts of different sizes ({@code MPI_Alltoallv}). */
  default void allToAll(Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    blocking(this).allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table);
  }

  /** Starts {@link #allToAll(Data, Blocks, Data, Blocks)} ({@code MPI_Ialltoallv}). */
  default Request allToAllAsync(Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return new Request(
        async(this).allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /**
   * Swaps each block with the rank that it is for, whose block must be as long ({@code
   * MPI_Alltoallv} with {@code MPI_IN_PLACE}).
   */
  default void allToAll(Data data, Blocks blocks) {
    blocking(this).allToAll(IN_PLACE, blocks.table, data.span, blocks.table);
  }

  /** Starts {@link #allToAll(Data, Blocks)} ({@code MPI_Ialltoallv}). */
  default Request allToAllAsync(Data data, Blocks blocks) {
    return new Request(async(this).allToAll(IN_PLACE, blocks.table, data.span, blocks.table));
  }

  /**
   * Exchanges parts that each have their own memory and type, one for each rank ({@code
   * MPI_Alltoallw}). {@link Data#at} cuts such parts from one buffer.
   */
  default void allToAll(Data[] send, Data[] receive) {
    blocking(this).allToAll(Data.spans(send), Data.spans(receive));
  }

  /** Starts {@link #allToAll(Data[], Data[])} ({@code MPI_Ialltoallw}). */
  default Request allToAllAsync(Data[] send, Data[] receive) {
    return new Request(async(this).allToAll(Data.spans(send), Data.spans(receive)));
  }

  /**
   * Swaps each part with the rank that it is for, whose part must be as long ({@code MPI_Alltoallw}
   * with {@code MPI_IN_PLACE}).
   */
  default void allToAll(Data[] parts) {
    blocking(this).allToAll(null, Data.spans(parts));
  }

  /** Starts {@link #allToAll(Data[])} ({@code MPI_Ialltoallw}). */
  default Request allToAllAsync(Data[] parts) {
    return new Request(async(this).allToAll(null, Data.spans(parts)));
  }
}
