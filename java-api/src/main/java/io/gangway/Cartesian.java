package io.gangway;

import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A grid of ranks, numbered with the last coordinate running fastest. A rank's neighbours are the
 * one before it and the one after it in the first dimension, then in the second, and so on.
 */
public final class Cartesian implements Topology {
  /**
   * The partners for moving data along a dimension. Beyond an edge that does not wrap, a partner is
   * {@link Communicator#NO_RANK}.
   */
  public record Shift(int source, int destination) {}

  private final int[] dimensions;
  private final boolean[] periodic;
  private final int size;
  private final int own;
  private final Neighbors neighbors;

  private Cartesian(int[] dimensions, boolean[] periodic, int size, int own) {
    this.dimensions = dimensions;
    this.periodic = periodic;
    this.size = size;
    this.own = own;
    int[] around = new int[2 * dimensions.length];
    Arrays.setAll(around, i -> step(i / 2, i % 2 == 0 ? -1 : 1));
    neighbors = Neighbors.of(around);
  }

  static Cartesian read(Call call, CommHandle comm) {
    int count = call.ask(out -> TopologyCalls.cartesianSize(comm.handle, out)).asInt();
    Block dimensions = call.reserve(count * Integer.BYTES);
    Block flags = call.reserve(count * Integer.BYTES);
    long coordinates = call.reserve(count * Integer.BYTES).address();
    call.check(
        TopologyCalls.cartesian(
            comm.handle, count, dimensions.address(), flags.address(), coordinates));
    boolean[] periodic = new boolean[count];
    for (int i = 0; i < count; i++) {
      periodic[i] = flags.ints.get(i) != 0;
    }
    return new Cartesian(dimensions.asInts(count), periodic, comm.size(), comm.rank());
  }

  /**
   * Dimensions for a grid of this many ranks, as close to each other as the library can make them
   * ({@code MPI_Dims_create}). For example, {@code balance(12, 0, 0)} is 4 by 3.
   *
   * @param dimensions the length of each dimension, or 0 for one that is to be chosen
   */
  public static int[] balance(int ranks, int... dimensions) {
    try (Call call = Call.open("MPI_Dims_create")) {
      int[] given = dimensions.clone();
      int left = ranks;
      for (int length : given) {
        left = length < 0 || (length > 0 && left % length != 0) ? 0 : left / Math.max(length, 1);
      }
      if (left < 1 || (left > 1 && Arrays.stream(given).allMatch(length -> length > 0))) {
        throw call.refuse(
            ErrorClass.DIMENSIONS,
            "no grid of " + ranks + " ranks has the dimensions " + Arrays.toString(given));
      }
      if (left == 1) {
        return Arrays.stream(given).map(length -> Math.max(length, 1)).toArray();
      }
      Block result = call.reserve(given.length * Integer.BYTES);
      result.ints.put(0, given);
      call.check(TopologyCalls.balance(ranks, given.length, result.address()));
      return result.asInts(given.length);
    }
  }

  /** The address of a C copy of the dimensions, if the communicator has ranks for such a grid. */
  static long checkedDimensions(Call call, CommHandle comm, int[] dimensions, boolean[] periodic) {
    comm.requireIntra(call.operation());
    if (dimensions.length != periodic.length) {
      throw unfit(call, dimensions, "does not go with " + periodic.length + " flags for wrapping");
    }
    long ranks = 1;
    for (int length : dimensions) {
      ranks *= length;
      if (length < 1) {
        throw unfit(call, dimensions, "has a length below 1; Cartesian.balance chooses lengths");
      }
      if (ranks > comm.size()) {
        String why = "needs more than the " + comm.size() + " ranks that there are";
        throw unfit(call, dimensions, why + Ranks.hint(ranks - 1, comm.size()));
      }
    }
    return call.ints(dimensions);
  }

  private static MpiException unfit(Call call, int[] grid, String why) {
    return call.refuse(ErrorClass.DIMENSIONS, "a grid of " + Arrays.toString(grid) + " " + why);
  }

  /** The address of these flags as C {@code int}s. */
  static long flags(Call call, boolean[] flags) {
    return call.ints(IntStream.range(0, flags.length).map(i -> flags[i] ? 1 : 0).toArray());
  }

  /** The length of each dimension ({@code MPI_Cart_get}, {@code MPI_Cartdim_get}). */
  public int[] dimensions() {
    return dimensions.clone();
  }

  /** Whether each dimension wraps around ({@code MPI_Cart_get}). */
  public boolean[] periodic() {
    return periodic.clone();
  }

  /** This rank's place ({@code MPI_Cart_get}). */
  public int[] coordinates() {
    return coordinates(own);
  }

  /** A rank's place ({@code MPI_Cart_coords}). */
  public int[] coordinates(int rank) {
    if (rank < 0 || rank >= size) {
      String reason = "there is no rank " + rank + " in " + this + Ranks.hint(rank, size);
      throw new MpiException("MPI_Cart_coords", ErrorClass.RANK, reason);
    }
    int[] coordinates = new int[dimensions.length];
    for (int i = dimensions.length - 1, rest = rank; i >= 0; rest /= dimensions[i--]) {
      coordinates[i] = rest % dimensions[i];
    }
    return coordinates;
  }

  /** The rank at a place ({@code MPI_Cart_rank}). Coordinates wrap where their dimensions do. */
  public int rank(int... coordinates) {
    if (coordinates.length != dimensions.length
        || IntStream.range(0, dimensions.length).anyMatch(i -> !reaches(i, coordinates[i]))) {
      throw missing("MPI_Cart_rank", ErrorClass.ARGUMENT, "place " + Arrays.toString(coordinates));
    }
    int rank = 0;
    for (int i = 0; i < dimensions.length; i++) {
      rank = rank * dimensions[i] + Math.floorMod(coordinates[i], dimensions[i]);
    }
    return rank;
  }

  /** This rank's partners when data moves some steps along a dimension ({@code MPI_Cart_shift}). */
  public Shift shift(int dimension, int steps) {
    if (dimension < 0 || dimension >= dimensions.length) {
      throw missing("MPI_Cart_shift", ErrorClass.DIMENSIONS, "dimension " + dimension);
    }
    return new Shift(step(dimension, -(long) steps), step(dimension, steps));
  }

  @Override
  public Neighbors sources() {
    return neighbors;
  }

  @Override
  public Neighbors destinations() {
    return neighbors;
  }

  private MpiException missing(String operation, ErrorClass kind, String what) {
    return new MpiException(operation, kind, "there is no " + what + " in " + this);
  }

  private boolean reaches(int dimension, long coordinate) {
    return periodic[dimension] || (coordinate >= 0 && coordinate < dimensions[dimension]);
  }

  private int step(int dimension, long steps) {
    int[] place = coordinates();
    long moved = place[dimension] + steps;
    place[dimension] = Math.floorMod(moved, dimensions[dimension]);
    return reaches(dimension, moved) ? rank(place) : Communicator.NO_RANK;
  }

  @Override
  public String toString() {
    return "the grid of " + Arrays.toString(dimensions);
  }
}
