package io.gangway;

import io.gangway.internal.types.SubarrayTypes.Deal;
import io.gangway.internal.types.SubarrayTypes.Spread;

/** How one dimension of a {@link Datatype#distributedArray} is dealt out. Immutable. */
public final class Distribution {
  final Spread spread;

  private Distribution(Deal deal, int ranks, int blockLength) {
    spread = new Spread(deal, positive("the number of ranks", ranks), blockLength);
  }

  /** One block for each rank, as short as will do ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks) {
    return new Distribution(Deal.BLOCK, ranks, 0);
  }

  /** One block of this length for each rank ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks, int blockLength) {
    return new Distribution(Deal.BLOCK, ranks, positive("the block length", blockLength));
  }

  /** Single items to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks) {
    return cyclic(ranks, 1);
  }

  /** Blocks of this length to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks, int blockLength) {
    return new Distribution(Deal.CYCLIC, ranks, positive("the block length", blockLength));
  }

  /** The whole dimension to every rank ({@code MPI_DISTRIBUTE_NONE}). */
  public static Distribution none() {
    return new Distribution(Deal.NONE, 1, 0);
  }

  private static int positive(String what, int value) {
    if (value < 1) {
      throw new MpiException(
          "MPI_Type_create_darray", ErrorClass.ARGUMENT, what + " is " + value + ", below 1");
    }
    return value;
  }
}
