package io.gangway;

import io.gangway.internal.types.Spread;

/** How one dimension of a {@link Datatype#distributedArray} is dealt out. Immutable. */
public final class Distribution {
  final Spread spread;

  private Distribution(Spread spread) {
    this.spread = spread;
  }

  /** One block for each rank, as short as will do ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks) {
    return new Distribution(Spread.block(ranks));
  }

  /** One block of this length for each rank ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks, int blockLength) {
    return new Distribution(Spread.block(ranks, blockLength));
  }

  /** Single items to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks) {
    return new Distribution(Spread.cyclic(ranks));
  }

  /** Blocks of this length to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks, int blockLength) {
    return new Distribution(Spread.cyclic(ranks, blockLength));
  }

  /** The whole dimension to every rank ({@code MPI_DISTRIBUTE_NONE}). */
  public static Distribution none() {
    return new Distribution(Spread.none());
  }
}
