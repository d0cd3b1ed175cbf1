package io.gangway;

import static io.gangway.internal.collectives.CollectiveKind.ALLREDUCE;
import static io.gangway.internal.collectives.CollectiveKind.EXSCAN;
import static io.gangway.internal.collectives.CollectiveKind.SCAN;
import static io.gangway.internal.collectives.CollectiveRunner.IN_PLACE;

import io.gangway.internal.collectives.CommCollectives;

/**
 * A {@link Communicator}'s collectives that are prepared once and started many times. They need
 * {@link Feature#PERSISTENT_COLLECTIVES}. Preparing one is itself collective, and every start reads
 * the data anew.
 */
public sealed interface PersistentCollectives permits Communicator {
  private CommCollectives prepared() {
    return ((Communicator) this).persistent;
  }

  /** Prepares {@link Collectives#barrier()} ({@code MPI_Barrier_init}). */
  default PersistentRequest barrierInit() {
    return new PersistentRequest(prepared().barrier());
  }

  /** Prepares {@link Collectives#broadcast(Data, int)} ({@code MPI_Bcast_init}). */
  default PersistentRequest broadcastInit(Data data, int root) {
    return new PersistentRequest(prepared().broadcast(data.span, root));
  }

  /** Prepares {@link Collectives#gather(Data, Data, int)} ({@code MPI_Gather_init}). */
  default PersistentRequest gatherInit(Data part, Data whole, int root) {
    return new PersistentRequest(prepared().gather(part.span, whole.span, null, root));
  }

  /** Prepares {@link Collectives#gather(Data, int)} ({@code MPI_Gather_init}). */
  default PersistentRequest gatherInit(Data data, int root) {
    return new PersistentRequest(prepared().gather(IN_PLACE, data.span, null, root));
  }

  /** Prepares {@link Collectives#gather(Data, Data, Blocks, int)} ({@code MPI_Gatherv_init}). */
  default PersistentRequest gatherInit(Data part, Data whole, Blocks blocks, int root) {
    return new PersistentRequest(prepared().gather(part.span, whole.span, blocks.table, root));
  }

  /** Prepares {@link Collectives#gather(Data, Blocks, int)} ({@code MPI_Gatherv_init}). */
  default PersistentRequest gatherInit(Data data, Blocks blocks, int root) {
    return new PersistentRequest(prepared().gather(IN_PLACE, data.span, blocks.table, root));
  }

  /** Prepares {@link Collectives#scatter(Data, Data, int)} ({@code MPI_Scatter_init}). */
  default PersistentRequest scatterInit(Data whole, Data part, int root) {
    return new PersistentRequest(prepared().scatter(whole.span, null, part.span, root));
  }

  /** Prepares {@link Collectives#scatter(Data, int)} ({@code MPI_Scatter_init}). */
  default PersistentRequest scatterInit(Data data, int root) {
    return new PersistentRequest(prepared().scatter(data.span, null, IN_PLACE, root));
  }

  /** Prepares {@link Collectives#scatter(Data, Blocks, Data, int)} ({@code MPI_Scatterv_init}). */
  default PersistentRequest scatterInit(Data whole, Blocks blocks, Data part, int root) {
    return new PersistentRequest(prepared().scatter(whole.span, blocks.table, part.span, root));
  }

  /** Prepares {@link Collectives#scatter(Data, Blocks, int)} ({@code MPI_Scatterv_init}). */
  default PersistentRequest scatterInit(Data data, Blocks blocks, int root) {
    return new PersistentRequest(prepared().scatter(data.span, blocks.table, IN_PLACE, root));
  }

  /** Prepares {@link Collectives#allGather(Data, Data)} ({@code MPI_Allgather_init}). */
  default PersistentRequest allGatherInit(Data part, Data whole) {
    return new PersistentRequest(prepared().allGather(part.span, whole.span, null));
  }

  /** Prepares {@link Collectives#allGather(Data)} ({@code MPI_Allgather_init}). */
  default PersistentRequest allGatherInit(Data whole) {
    return new PersistentRequest(prepared().allGather(IN_PLACE, whole.span, null));
  }

  /** Prepares {@link Collectives#allGather(Data, Data, Blocks)} ({@code MPI_Allgatherv_init}). */
  default PersistentRequest allGatherInit(Data part, Data whole, Blocks blocks) {
    return new PersistentRequest(prepared().allGather(part.span, whole.span, blocks.table));
  }

  /** Prepares {@link Collectives#allGather(Data, Blocks)} ({@code MPI_Allgatherv_init}). */
  default PersistentRequest allGatherInit(Data whole, Blocks blocks) {
    return new PersistentRequest(prepared().allGather(IN_PLACE, whole.span, blocks.table));
  }

  /** Prepares {@link Collectives#allToAll(Data, Data)} ({@code MPI_Alltoall_init}). */
  default PersistentRequest allToAllInit(Data send, Data receive) {
    return new PersistentRequest(prepared().allToAll(send.span, receive.span));
  }

  /** Prepares {@link Collectives#allToAll(Data)} ({@code MPI_Alltoall_init}). */
  default PersistentRequest allToAllInit(Data data) {
    return new PersistentRequest(prepared().allToAll(IN_PLACE, data.span));
  }

  /**
   * Prepares {@link Collectives#allToAll(Data, Blocks, Data, Blocks)} ({@code MPI_Alltoallv_init}).
   */
  default PersistentRequest allToAllInit(
      Data send, Blocks sendBlocks, Data receive, Blocks receiveBlocks) {
    return new PersistentRequest(
        prepared().allToAll(send.span, sendBlocks.table, receive.span, receiveBlocks.table));
  }

  /** Prepares {@link Collectives#allToAll(Data, Blocks)} ({@code MPI_Alltoallv_init}). */
  default PersistentRequest allToAllInit(Data data, Blocks blocks) {
    return new PersistentRequest(
        prepared().allToAll(IN_PLACE, blocks.table, data.span, blocks.table));
  }

  /** Prepares {@link Collectives#allToAll(Data[], Data[])} ({@code MPI_Alltoallw_init}). */
  default PersistentRequest allToAllInit(Data[] send, Data[] receive) {
    return new PersistentRequest(prepared().allToAll(Data.spans(send), Data.spans(receive)));
  }

  /** Prepares {@link Collectives#allToAll(Data[])} ({@code MPI_Alltoallw_init}). */
  default PersistentRequest allToAllInit(Data[] parts) {
    return new PersistentRequest(prepared().allToAll(null, Data.spans(parts)));
  }

  /** Prepares {@link Reductions#reduce(Data, Data, Op, int)} ({@code MPI_Reduce_init}). */
  default PersistentRequest reduceInit(Data input, Data result, Op op, int root) {
    return new PersistentRequest(prepared().reduce(input.span, result.span, op.op, root));
  }

  /** Prepares {@link Reductions#reduce(Data, Op, int)} ({@code MPI_Reduce_init}). */
  default PersistentRequest reduceInit(Data data, Op op, int root) {
    return new PersistentRequest(prepared().reduce(IN_PLACE, data.span, op.op, root));
  }

  /** Prepares {@link Reductions#allReduce(Data, Data, Op)} ({@code MPI_Allreduce_init}). */
  default PersistentRequest allReduceInit(Data input, Data result, Op op) {
    return new PersistentRequest(prepared().everywhere(ALLREDUCE, input.span, result.span, op.op));
  }

  /** Prepares {@link Reductions#allReduce(Data, Op)} ({@code MPI_Allreduce_init}). */
  default PersistentRequest allReduceInit(Data data, Op op) {
    return new PersistentRequest(prepared().everywhere(ALLREDUCE, IN_PLACE, data.span, op.op));
  }

  /**
   * Prepares {@link Reductions#reduceScatter(Data, Data, Op)} ({@code
   * MPI_Reduce_scatter_block_init}).
   */
  default PersistentRequest reduceScatterInit(Data input, Data result, Op op) {
    return new PersistentRequest(prepared().reduceScatter(input.span, null, result.span, op.op));
  }

  /**
   * Prepares {@link Reductions#reduceScatter(Data, Op)} ({@code MPI_Reduce_scatter_block_init}).
   */
  default PersistentRequest reduceScatterInit(Data data, Op op) {
    return new PersistentRequest(prepared().reduceScatter(IN_PLACE, null, data.span, op.op));
  }

  /**
   * Prepares {@link Reductions#reduceScatter(Data, Blocks, Data, Op)} ({@code
   * MPI_Reduce_scatter_init}).
   */
  default PersistentRequest reduceScatterInit(Data input, Blocks blocks, Data result, Op op) {
    return new PersistentRequest(
        prepared().reduceScatter(input.span, blocks.table, result.span, op.op));
  }

  /**
   * Prepares {@link Reductions#reduceScatter(Data, Blocks, Op)} ({@code MPI_Reduce_scatter_init}).
   */
  default PersistentRequest reduceScatterInit(Data data, Blocks blocks, Op op) {
    return new PersistentRequest(
        prepared().reduceScatter(IN_PLACE, blocks.table, data.span, op.op));
  }

  /** Prepares {@link Reductions#scan(Data, Data, Op)} ({@code MPI_Scan_init}). */
  default PersistentRequest scanInit(Data input, Data result, Op op) {
    return new PersistentRequest(prepared().everywhere(SCAN, input.span, result.span, op.op));
  }

  /** Prepares {@link Reductions#scan(Data, Op)} ({@code MPI_Scan_init}). */
  default PersistentRequest scanInit(Data data, Op op) {
    return new PersistentRequest(prepared().everywhere(SCAN, IN_PLACE, data.span, op.op));
  }

  /** Prepares {@link Reductions#exclusiveScan(Data, Data, Op)} ({@code MPI_Exscan_init}). */
  default PersistentRequest exclusiveScanInit(Data input, Data result, Op op) {
    return new PersistentRequest(prepared().everywhere(EXSCAN, input.span, result.span, op.op));
  }

  /** Prepares {@link Reductions#exclusiveScan(Data, Op)} ({@code MPI_Exscan_init}). */
  default PersistentRequest exclusiveScanInit(Data data, Op op) {
    return new PersistentRequest(prepared().everywhere(EXSCAN, IN_PLACE, data.span, op.op));
  }
}
