package mpi;

import io.gangway.Cartesian;
import io.gangway.Communicator;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid. */
public final class CartComm extends Intracomm {
  CartComm(Guard guard, @Nullable Supplier<Communicator> source) {
    super(guard, source);
  }

  /** Does what {@link #dup} does. */
  @Override
  public CartComm clone() {
    return Copies.unchecked(this::dup);
  }

  @Override
  public CartComm dup() throws MPIException {
    return (CartComm) super.dup();
  }

  @Override
  public CartComm iDup() throws MPIException {
    return (CartComm) super.iDup();
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return (CartComm) super.dupWithInfo(info);
  }

  @Override
  CartComm sameKind(Guard handler, @Nullable Supplier<Communicator> source) {
    return new CartComm(handler, source);
  }

  /** Returns the grid's shape and this rank's place: {@code MPI_Cart_get}. */
  public CartParms getTopo() throws MPIException {
    return new CartParms(query(Communicator::cartesian));
  }

  /** Returns the rank at a place: {@code MPI_Cart_rank}. */
  public int getRank(int[] coords) throws MPIException {
    return query(
        c -> c.cartesian().rank(Topologies.first(coords, c.cartesian().dimensions().length)));
  }

  /** Returns the place of a rank: {@code MPI_Cart_coords}. */
  public int[] getCoords(int rank) throws MPIException {
    return query(c -> c.cartesian().coordinates(rank));
  }

  /**
   * Returns the ranks {@code disp} steps back and forward along a dimension: {@code
   * MPI_Cart_shift}.
   */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    return new ShiftParms(query(c -> c.cartesian().shift(direction, disp)));
  }

  /** Cuts the grid into grids of the dimensions that remain: {@code MPI_Cart_sub}. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    return derive(
        CartComm::new,
        c ->
            Optional.of(
                c.subgrid(Topologies.flags(remainDims, c.cartesian().dimensions().length))));
  }

  /**
   * Returns the rank that this process would best have in a grid, or {@link MPI#UNDEFINED}: {@code
   * MPI_Cart_map}.
   */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return query(c -> c.mapCartesian(dims, Topologies.flags(periods, dims.length)))
        .orElse(MPI.UNDEFINED);
  }

  /**
   * Replaces the zeros of {@code dims} with balanced lengths for a grid of {@code nnodes}: {@code
   * MPI_Dims_create}.
   */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    System.arraycopy(
        Guard.WORLD.get(() -> Cartesian.balance(nnodes, dims)), 0, dims, 0, dims.length);
  }
}
