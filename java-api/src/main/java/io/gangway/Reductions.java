package io.gangway;

import static io.gangway.internal.collectives.CollectiveKind.ALLREDUCE;
import static io.gangway.internal.collectives.CollectiveKind.EXSCAN;
import static io.gangway.internal.collectives.CollectiveKind.SCAN;
import static io.gangway.internal.collectives.CollectiveRunner.IN_PLACE;

import io.gangway.internal.collectives.AllReduces;
import io.gangway.internal.collectives.CommCollectives;
import io.gangway.internal.collectives.Scalars;

/**
 * A {@link Communicator}'s operations that combine all ranks' data, item by item. The rules of
 * {@link Collectives} apply. A result has its input's type, and at least the items that it gets.
 */
public sealed interface Reductions permits Communicator {
  private static CommCollectives blocking(Reductions self) {
    return ((Communicator) self).blocking;
  }

  private static CommCollectives async(Reductions self) {
    return ((Communicator) self).async;
  }

  /** Combines the inputs into the root's result ({@code MPI_Reduce}). */
  default void reduce(Data input, Data result, Op op, int root) {
    blocking(this).reduce(input.span, result.span, op.op, root);
  }

  /** Starts {@link #reduce(Data, Data, Op, int)} ({@code MPI_Ireduce}). */
  default Request reduceAsync(Data input, Data result, Op op, int root) {
    return new Request(async(this).reduce(input.span, result.span, op.op, root));
  }

  /**
   * Combines every rank's data, replacing the root's ({@code MPI_Reduce} with {@code
   * MPI_IN_PLACE}).
   */
  default void reduce(Data data, Op op, int root) {
    blocking(this).reduce(IN_PLACE, data.span, op.op, root);
  }

  /** Starts {@link #reduce(Data, Op, int)} ({@code MPI_Ireduce}). */
  default Request reduceAsync(Data data, Op op, int root) {
    return new Request(async(this).reduce(IN_PLACE, data.span, op.op, root));
  }

  /** Combines the inputs into every rank's result ({@code MPI_Allreduce}). */
  default void allReduce(Data input, Data result, Op op) {
    AllReduces.run(blocking(this), input.span, result.span, op.op);
  }

  /** Starts {@link #allReduce(Data, Data, Op)} ({@code MPI_Iallreduce}). */
  default Request allReduceAsync(Data input, Data result, Op op) {
    return new Request(async(this).everywhere(ALLREDUCE, input.span, result.span, op.op));
  }

  /** Combines every rank's data, replacing it ({@code MPI_Allreduce} with {@code MPI_IN_PLACE}). */
  default void allReduce(Data data, Op op) {
    AllReduces.run(blocking(this), IN_PLACE, data.span, op.op);
  }

  /** Starts {@link #allReduce(Data, Op)} ({@code MPI_Iallreduce}). */
  default Request allReduceAsync(Data data, Op op) {
    return new Request(async(this).everywhere(ALLREDUCE, IN_PLACE, data.span, op.op));
  }

  /** Combines the inputs, and gives each rank an equal part ({@code MPI_Reduce_scatter_block}). */
  default void reduceScatter(Data input, Data result, Op op) {
    blocking(this).reduceScatter(input.span, null, result.span, op.op);
  }

  /** Starts {@link #reduceScatter(Data, Data, Op)} ({@code MPI_Ireduce_scatter_block}). */
  default Request reduceScatterAsync(Data input, Data result, Op op) {
    return new Request(async(this).reduceScatter(input.span, null, result.span, op.op));
  }

  /**
   * Combines every rank's data, and puts this rank's equal part at its start; the rest is then
   * undefined ({@code MPI_Reduce_scatter_block} with {@code MPI_IN_PLACE}).
   */
  default void reduceScatter(Data data, Op op) {
    blocking(this).reduceScatter(IN_PLACE, null, data.span, op.op);
  }

  /** Starts {@link #reduceScatter(Data, Op)} ({@code MPI_Ireduce_scatter_block}). */
  default Request reduceScatterAsync(Data data, Op op) {
    return new Request(async(this).reduceScatter(IN_PLACE, null, data.span, op.op));
  }

  /**
   * Combines the inputs, and gives each rank its block; the blocks must follow each other ({@code
   * MPI_Reduce_scatter}).
   */
  default void reduceScatter(Data input, Blocks blocks, Data result, Op op) {
    blocking(this).reduceScatter(input.span, blocks.table, result.span, op.op);
  }

  /** Starts {@link #reduceScatter(Data, Blocks, Data, Op)} ({@code MPI_Ireduce_scatter}). */
  default Request reduceScatterAsync(Data input, Blocks blocks, Data result, Op op) {
    return new Request(async(this).reduceScatter(input.span, blocks.table, result.span, op.op));
  }

  /**
   * Combines every rank's data, and puts this rank's block at its start; the rest is then undefined
   * ({@code MPI_Reduce_scatter} with {@code MPI_IN_PLACE}).
   */
  default void reduceScatter(Data data, Blocks blocks, Op op) {
    blocking(this).reduceScatter(IN_PLACE, blocks.table, data.span, op.op);
  }

  /** Starts {@link #reduceScatter(Data, Blocks, Op)} ({@code MPI_Ireduce_scatter}). */
  default Request reduceScatterAsync(Data data, Blocks blocks, Op op) {
    return new Request(async(this).reduceScatter(IN_PLACE, blocks.table, data.span, op.op));
  }

  /** Combines the inputs of the ranks up to and including this one ({@code MPI_Scan}). */
  default void scan(Data input, Data result, Op op) {
    blocking(this).everywhere(SCAN, input.span, result.span, op.op);
  }

  /** Starts {@link #scan(Data, Data, Op)} ({@code MPI_Iscan}). */
  default Request scanAsync(Data input, Data result, Op op) {
    return new Request(async(this).everywhere(SCAN, input.span, result.span, op.op));
  }

  /** Scans in place ({@code MPI_Scan} with {@code MPI_IN_PLACE}). */
  default void scan(Data data, Op op) {
    blocking(this).everywhere(SCAN, IN_PLACE, data.span, op.op);
  }

  /** Starts {@link #scan(Data, Op)} ({@code MPI_Iscan}). */
  default Request scanAsync(Data data, Op op) {
    return new Request(async(this).everywhere(SCAN, IN_PLACE, data.span, op.op));
  }

  /**
   * Combines the inputs of the ranks before this one; rank 0's result is undefined ({@code
   * MPI_Exscan}).
   */
  default void exclusiveScan(Data input, Data result, Op op) {
    blocking(this).everywhere(EXSCAN, input.span, result.span, op.op);
  }

  /** Starts {@link #exclusiveScan(Data, Data, Op)} ({@code MPI_Iexscan}). */
  default Request exclusiveScanAsync(Data input, Data result, Op op) {
    return new Request(async(this).everywhere(EXSCAN, input.span, result.span, op.op));
  }

  /** Scans exclusively in place ({@code MPI_Exscan} with {@code MPI_IN_PLACE}). */
  default void exclusiveScan(Data data, Op op) {
    blocking(this).everywhere(EXSCAN, IN_PLACE, data.span, op.op);
  }

  /** Starts {@link #exclusiveScan(Data, Op)} ({@code MPI_Iexscan}). */
  default Request exclusiveScanAsync(Data data, Op op) {
    return new Request(async(this).everywhere(EXSCAN, IN_PLACE, data.span, op.op));
  }

  /** Combines one number from each rank, and returns the result on all ({@code MPI_Allreduce}). */
  default int allReduce(int value, Op op) {
    return Scalars.allReduce(blocking(this), value, op.op);
  }

  /** Combines one number from each rank, and returns the result on all ({@code MPI_Allreduce}). */
  default long allReduce(long value, Op op) {
    return Scalars.allReduce(blocking(this), value, op.op);
  }

  /** Combines one number from each rank, and returns the result on all ({@code MPI_Allreduce}). */
  default double allReduce(double value, Op op) {
    return Scalars.allReduce(blocking(this), value, op.op);
  }
}
