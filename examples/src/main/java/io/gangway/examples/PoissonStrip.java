package io.gangway.examples;

import static io.gangway.Communicator.NO_RANK;

import io.gangway.Communicator;
import io.gangway.Data;

/**
 * One rank's lines of the grid, and their rows of the five-point Laplacian as a sparse matrix in
 * compressed rows. The solution is x (1 - x) y (1 - y), for which the five-point formula is exact.
 */
final class PoissonStrip {
  private static final int TAG = 0;

  private final Communicator world;
  private final int size;
  private final int firstLine;
  private final int points;
  private final int above;
  private final int below;

  private final int[] rowStarts;
  private final int[] columns;
  private final double[] entries;
  private int filled;

  /** The vector to multiply: this rank's lines, then the ghost lines from above and below. */
  private final double[] operand;

  private final Data upperGhost;
  private final Data upperEdge;
  private final Data lowerEdge;
  private final Data lowerGhost;

  PoissonStrip(Communicator world, int size) {
    this.world = world;
    this.size = size;
    // If there are more ranks than lines, the last ranks have none.
    int rank = world.rank();
    int each = size / world.size();
    int extra = size % world.size();
    int lines = each + (rank < extra ? 1 : 0);
    firstLine = rank * each + Math.min(rank, extra);
    points = lines * size;
    above = lines > 0 && firstLine > 0 ? rank - 1 : NO_RANK;
    below = firstLine + lines < size ? rank + 1 : NO_RANK;

    operand = new double[points + 2 * size];
    Data all = Data.of(operand);
    upperEdge = all.slice(0, size);
    lowerEdge = all.slice(Math.max(0, points - size), size);
    upperGhost = all.slice(points, size);
    lowerGhost = all.slice((long) points + size, size);

    rowStarts = new int[points + 1];
    columns = new int[5 * points];
    entries = new double[5 * points];
    for (int point = 0; point < points; point++) {
      addRow(point);
    }
  }

  private void addRow(int point) {
    int line = firstLine + point / size;
    addIf(line > 0, point >= size ? point - size : points + point, -1);
    addIf(point % size > 0, point - 1, -1);
    addIf(true, point, 4);
    addIf(point % size < size - 1, point + 1, -1);
    addIf(line < size - 1, point + size < points ? point + size : point + 2 * size, -1);
    rowStarts[point + 1] = filled;
  }

  private void addIf(boolean inside, int column, double entry) {
    if (inside) {
      columns[filled] = column;
      entries[filled++] = entry;
    }
  }

  int points() {
    return points;
  }

  /** The vector that {@link #multiplyInto} multiplies. It starts with this rank's points. */
  double[] operand() {
    return operand;
  }

  /** Fetches the neighbours' edges, and multiplies the operand by the matrix. */
  void multiplyInto(double[] product) {
    world.sendReceive(upperEdge, above, TAG, lowerGhost, below, TAG);
    world.sendReceive(lowerEdge, below, TAG, upperGhost, above, TAG);
    multiply(product);
  }

  private void multiply(double[] product) {
    int entry = 0;
    for (int row = 0; row < points; row++) {
      double sum = 0;
      for (int end = rowStarts[row + 1]; entry < end; entry++) {
        sum += entries[entry] * operand[columns[entry]];
      }
      product[row] = sum;
    }
  }

  double rightHandSide(int point) {
    double spacing = 1.0 / (size + 1);
    return 2 * (arch(point % size) + arch(firstLine + point / size)) * spacing * spacing;
  }

  double exactSolution(int point) {
    return arch(point % size) * arch(firstLine + point / size);
  }

  private double arch(int index) {
    double position = (index + 1.0) / (size + 1);
    return position * (1 - position);
  }
}
