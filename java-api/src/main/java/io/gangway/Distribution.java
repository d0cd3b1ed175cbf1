package io.gangway;

import io.gangway.internal.report.Errors;

/** How one dimension of a {@link Datatype#distributedArray} is dealt out. Immutable. */
public final class Distribution {
  public enum Kind {
    BLOCK,
    CYCLIC,
    NONE
  }

  public final Kind kind;
  public final int ranks;

  /** The items in a block, or 0 for the default. */
  public final int blockLength;

  private Distribution(Kind kind, int ranks, int blockLength) {
    this.kind = kind;
    this.ranks = positive("the number of ranks", ranks);
    this.blockLength = blockLength;
  }

  /** One block for each rank, as short as will do ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks) {
    return new Distribution(Kind.BLOCK, ranks, 0);
  }

  /** One block of this length for each rank ({@code MPI_DISTRIBUTE_BLOCK}). */
  public static Distribution block(int ranks, int blockLength) {
    return new Distribution(Kind.BLOCK, ranks, positive("the block length", blockLength));
  }

  /** Single items to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks) {
    return cyclic(ranks, 1);
  }

  /** Blocks of this length to the ranks in turn ({@code MPI_DISTRIBUTE_CYCLIC}). */
  public static Distribution cyclic(int ranks, int blockLength) {
    return new Distribution(Kind.CYCLIC, ranks, positive("the block length", blockLength));
  }

  /** The whole dimension to every rank ({@code MPI_DISTRIBUTE_NONE}). */
  public static Distribution none() {
    return new Distribution(Kind.NONE, 1, 0);
  }

  /** The items in a block of a dimension of this size. */
  public int blockLengthFor(int size) {
    return blockLength != 0 ? blockLength : (size - 1) / ranks + 1;
  }

  private static int positive(String what, int value) {
    if (value < 1) {
      throw Errors.refuse(
          "MPI_Type_create_darray", ErrorClass.ARGUMENT, what + " is " + value + ", below 1");
    }
    return value;
  }
}
