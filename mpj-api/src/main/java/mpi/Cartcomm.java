package mpi;

import io.gangway.Cartesian;
import io.gangway.Communicator;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Ranks in a grid, numbered with the last coordinate changing fastest. */
public class Cartcomm extends Intracomm {
  private final int[] dims;
  private final boolean[] periods;

  Cartcomm(Communicator comm, int[] dims, boolean[] periods) {
    super(comm);
    this.dims = dims.clone();
    this.periods = Arrays.copyOf(periods, dims.length);
  }

  /** The size of a grid, if there are enough ranks for it. */
  static int cells(int[] dims, boolean[] periods, int ranks) {
    double cells = Arrays.stream(dims).asDoubleStream().reduce(1, (one, two) -> one * two);
    if (cells > ranks
        || periods.length < dims.length
        || Arrays.stream(dims).anyMatch(each -> each < 1)) {
      throw new MPIException(
          "%d ranks cannot form a grid of %s with %d periods"
              .formatted(ranks, Arrays.toString(dims), periods.length));
    }
    return (int) cells;
  }

  /** Fills the zeros with sizes that make a grid of so many ranks, as even as can be. */
  public static void Dims_create(int nnodes, int[] dims) throws MPIException {
    // MPJ Express overwrites all sizes, so some programs pass those of another grid.
    int given = Arrays.stream(dims).filter(each -> each != 0).reduce(1, (one, two) -> one * two);
    boolean fits =
        given > 0
            && (Arrays.stream(dims).anyMatch(each -> each == 0)
                ? nnodes % given == 0
                : nnodes == given);
    int[] sizes =
        MPIException.from(() -> Cartesian.balance(nnodes, fits ? dims : new int[dims.length]));
    System.arraycopy(sizes, 0, dims, 0, dims.length);
  }

  @Override
  public Object clone() throws MPIException {
    return new Cartcomm(duplicate(), dims, periods);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.CART;
  }

  /** The grid, and this rank's place in it. */
  public CartParms Get() throws MPIException {
    return new CartParms(dims.clone(), periods.clone(), Coords(Rank()));
  }

  /** The rank at a place. As in MPJ Express, coordinates past any border wrap round. */
  public int Rank(int[] coords) throws MPIException {
    if (coords.length < dims.length) {
      throw new MPIException("a place in this grid has " + dims.length + " coordinates");
    }
    int rank = 0;
    for (int i = 0; i < dims.length; i++) {
      rank = rank * dims[i] + Math.floorMod(coords[i], dims[i]);
    }
    return rank;
  }

  /** The place of a rank. */
  public int[] Coords(int rank) throws MPIException {
    if (rank < 0 || rank >= Size()) {
      throw new MPIException("a grid of " + Size() + " has no rank " + rank);
    }
    int[] coords = new int[dims.length];
    for (int i = dims.length - 1, rest = rank; i >= 0; rest /= dims[i--]) {
      coords[i] = rest % dims[i];
    }
    return coords;
  }

  /** The ranks so many steps before and after this one in a dimension. */
  public ShiftParms Shift(int direction, int disp) throws MPIException {
    if (direction < 0 || direction >= dims.length) {
      throw new MPIException(
          "a grid of " + dims.length + " dimensions has no direction " + direction);
    }
    return new ShiftParms(neighbour(direction, -disp), neighbour(direction, disp));
  }

  private int neighbour(int direction, int steps) {
    int[] place = Coords(Rank());
    place[direction] += steps;
    boolean inside = place[direction] >= 0 && place[direction] < dims[direction];
    return inside || periods[direction] ? Rank(place) : MPI.PROC_NULL;
  }

  /** The smaller grid through this rank that has only some of the dimensions. Collective. */
  public Cartcomm Sub(boolean[] remain) throws MPIException {
    if (remain.length < dims.length) {
      throw new MPIException(
          "say of each of the " + dims.length + " dimensions whether it remains");
    }
    int[] kept = IntStream.range(0, dims.length).filter(i -> remain[i]).toArray();
    int[] corner = Coords(Rank());
    int[] sizes = kept.length == 0 ? new int[] {1} : new int[kept.length];
    boolean[] wraps = new boolean[sizes.length];
    for (int i = 0; i < kept.length; i++) {
      corner[kept[i]] = 0;
      sizes[i] = dims[kept[i]];
      wraps[i] = periods[kept[i]];
    }
    return new Cartcomm(split(Rank(corner), Rank()), sizes, wraps);
  }

  /** This rank's rank in such a grid, or {@link MPI#UNDEFINED}. */
  public int Map(int[] sizes, boolean[] wraps) throws MPIException {
    return Rank() < cells(sizes, wraps, Size()) ? Rank() : MPI.UNDEFINED;
  }
}
