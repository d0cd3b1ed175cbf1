package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;

/** How one dimension of a distributed array is dealt to the ranks. */
public final class Spread {
  enum Kind {
    BLOCK,
    CYCLIC,
    NONE
  }

  final Kind kind;
  final int ranks;

  /** The items in a block, or 0 for the default. */
  final int blockLength;

  private Spread(Kind kind, int ranks, int blockLength) {
    this.kind = kind;
    this.ranks = positive("the number of ranks", ranks);
    this.blockLength = blockLength;
  }

  public static Spread block(int ranks) {
    return new Spread(Kind.BLOCK, ranks, 0);
  }

  public static Spread block(int ranks, int blockLength) {
    return new Spread(Kind.BLOCK, ranks, positive("the block length", blockLength));
  }

  public static Spread cyclic(int ranks) {
    return cyclic(ranks, 1);
  }

  public static Spread cyclic(int ranks, int blockLength) {
    return new Spread(Kind.CYCLIC, ranks, positive("the block length", blockLength));
  }

  public static Spread none() {
    return new Spread(Kind.NONE, 1, 0);
  }

  /** The items in a block of a dimension of this size. */
  int blockLengthFor(int size) {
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
