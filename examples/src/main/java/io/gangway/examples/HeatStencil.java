package io.gangway.examples;

/** One time step of explicit finite differences, for a run of cells in a row. */
final class HeatStencil {
  /** Diffusivity times the time step over the cell size squared. Above 1/4, the scheme diverges. */
  private static final double RATE = 0.2;

  private final double[] left;
  private final double[] right;

  HeatStencil(int width) {
    left = new double[width];
    right = new double[width];
  }

  /**
   * Puts the next temperatures of a row's columns, up to but without {@code end}, in the result.
   */
  void apply(double[][] plate, int row, int start, int end, double[] result) {
    double[] above = plate[row - 1];
    double[] cells = plate[row];
    double[] below = plate[row + 1];
    // The JIT compiler uses vector instructions only if all arrays have the same index, and those
    // more than pay for two shifted copies.
    System.arraycopy(cells, start - 1, left, start, end - start);
    System.arraycopy(cells, start + 1, right, start, end - start);
    for (int i = start; i < end; i++) {
      result[i] = cells[i] + RATE * (above[i] + below[i] + left[i] + right[i] - 4 * cells[i]);
    }
  }
}
