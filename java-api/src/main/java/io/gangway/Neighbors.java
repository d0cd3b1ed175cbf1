package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable list of ranks at the ends of edges, with or without a weight for each. */
public final class Neighbors {

  private final int[] ranks;
  private final int @Nullable [] weights;

  private Neighbors(int[] ranks, int @Nullable [] weights) {
    this.ranks = ranks;
    this.weights = weights;
  }

  /** Neighbours without weights ({@code MPI_UNWEIGHTED}). */
  public static Neighbors of(int... ranks) {
    return new Neighbors(ranks.clone(), null);
  }

  /** Neighbours with weights from 0, which tell the library how much traffic to expect. */
  public static Neighbors weighted(int[] ranks, int[] weights) {
    if (ranks.length != weights.length) {
      throw refuse(ranks.length + " ranks do not go with " + weights.length + " weights");
    }
    if (Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
      throw refuse("one of the weights " + Arrays.toString(weights) + " is negative");
    }
    return new Neighbors(ranks.clone(), weights.clone());
  }

  private static MpiException refuse(String reason) {
    return new MpiException("Neighbors.weighted", ErrorClass.ARGUMENT, reason);
  }

  /** The number of neighbours. A rank counts once for each edge. */
  public int size() {
    return ranks.length;
  }

  /** The ranks. Beyond the edge of a grid, a neighbour is {@link Communicator#NO_RANK}. */
  public int[] ranks() {
    return ranks.clone();
  }

  /** The weights, if there are any. */
  public Optional<int[]> weights() {
    return Optional.ofNullable(weights).map(int[]::clone);
  }

  /** The address of a C copy of the ranks, if all are in the communicator. */
  long checkedRanks(Call call, CommHandle comm) {
    for (int rank : ranks) {
      comm.requireRank(call.operation(), rank);
    }
    return call.ints(ranks);
  }

  /** The address of a C copy of the weights, or 0 if there are none. */
  long nativeWeights(Call call) {
    return weights == null ? 0 : call.ints(weights);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Neighbors that
        && Arrays.equals(ranks, that.ranks)
        && Arrays.equals(weights, that.weights);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(ranks) + Arrays.hashCode(weights);
  }

  @Override
  public String toString() {
    String weighing = weights == null ? "" : " with weights " + Arrays.toString(weights);
    return "ranks " + Arrays.toString(ranks) + weighing;
  }
}
