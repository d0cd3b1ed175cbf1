package io.gangway.examples;

import static io.gangway.Communicator.NO_RANK;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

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

  private final IntBuffer rowStarts;
  private final IntBuffer columns;
  private final DoubleBuffer entries;

  /** The vector to multiply: a ghost line, this rank's lines, and another ghost line. */
  private final DoubleBuffer padded;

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

    padded = Buffers.doubles(points + 2 * size);
    Data all = Data.of(padded);
    upperGhost = all.slice(0, size);
    upperEdge = all.slice(size, size);
    lowerEdge = all.slice(points, size);
    lowerGhost = all.slice((long) points + size, size);

    rowStarts = Buffers.ints(points + 1).put(0);
    columns = Buffers.ints(5 * points);
    entries = Buffers.doubles(5 * points);
    for (int point = 0; point < points; point++) {
      addRow(point);
    }
  }

  private void addRow(int point) {
    int line = firstLine + point / size;
    int centre = size + point;
    addIf(line > 0, centre - size, -1);
    addIf(point % size > 0, centre - 1, -1);
    addIf(true, centre, 4);
    addIf(point % size < size - 1, centre + 1, -1);
    addIf(line < size - 1, centre + size, -1);
    rowStarts.put(columns.position());
  }

  private void addIf(boolean inside, int column, double entry) {
    if (inside) {
      columns.put(column);
      entries.put(entry);
    }
  }

  int points() {
    return points;
  }

  /** This rank's part of the vector that {@link #multiplyInto} multiplies. */
  DoubleBuffer operand() {
    return padded.slice(size, points);
  }

  /** Fetches the neighbours' edges, and multiplies the operand by the matrix. */
  void multiplyInto(DoubleBuffer product) {
    world.sendReceive(upperEdge, above, TAG, lowerGhost, below, TAG);
    world.sendReceive(lowerEdge, below, TAG, upperGhost, above, TAG);
    multiply(product);
  }

  private void multiply(DoubleBuffer product) {
    int entry = 0;
    for (int row = 0; row < points; row++) {
      double sum = 0;
      for (int end = rowStarts.get(row + 1); entry < end; entry++) {
        sum += entries.get(entry) * padded.get(columns.get(entry));
      }
      product.put(row, sum);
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
