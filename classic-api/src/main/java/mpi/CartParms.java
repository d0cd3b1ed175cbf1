package mpi;

import io.gangway.Cartesian;

/** The shape of a grid, and this rank's place in it. */
public final class CartParms {
  private final Cartesian grid;

  CartParms(Cartesian grid) {
    this.grid = grid;
  }

  /** Returns the number of dimensions. */
  public int getDimCount() {
    return grid.dimensions().length;
  }

  /** Returns the length of dimension {@code i}. */
  public int getDim(int i) {
    return grid.dimensions()[i];
  }

  /** Tells whether dimension {@code i} wraps around. */
  public boolean getPeriod(int i) {
    return grid.periodic()[i];
  }

  /** Returns this rank's place along dimension {@code i}. */
  public int getCoord(int i) {
    return grid.coordinates()[i];
  }
}
