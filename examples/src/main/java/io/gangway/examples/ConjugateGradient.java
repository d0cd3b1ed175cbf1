package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Op;
import java.util.Locale;

/**
 * Solves Poisson's equation on the unit square by conjugate gradients. Each rank has a strip of the
 * grid; an iteration is one exchange with the neighbours and two sums over all ranks.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.ConjugateGradient [SIZE [ITERATIONS]]}
 * </pre>
 */
public final class ConjugateGradient {
  static final Example EXAMPLE =
      new Example(
          "ConjugateGradient",
          (world, values) -> report(world, values[0], values[1]),
          // The largest grid takes about 5 GB in all.
          new Example.Parameter("SIZE", 1, 7000, 512),
          new Example.Parameter("ITERATIONS", 0, Integer.MAX_VALUE, 100_000));

  /** The solver stops once the residual has shrunk by this factor. */
  private static final double TOLERANCE = 1e-10;

  private final Communicator world;
  private final PoissonStrip strip;
  private final int points;
  private final double[] solution;
  private final double[] residual;
  private final double[] product;

  /** Prepares a grid of {@code size} by {@code size} inner points, starting from zero. */
  public ConjugateGradient(Communicator world, int size) {
    this.world = world;
    strip = new PoissonStrip(world, size);
    points = strip.points();
    solution = new double[points];
    residual = new double[points];
    product = new double[points];
  }

  /** Takes the number of points along an edge and the most iterations, both optional. */
  public static void main(String[] args) {
    EXAMPLE.launch(args);
  }

  private static void report(Communicator world, int size, int mostIterations) {
    ConjugateGradient solver = new ConjugateGradient(world, size);
    world.barrier();
    long start = System.nanoTime();
    int iterations = solver.solve(mostIterations);
    double seconds = (System.nanoTime() - start) / 1e9;
    double error = solver.largestError();
    if (world.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "%d x %d points on %d ranks: %d iterations in %.3f s%nlargest error %.3e%n",
          size,
          size,
          world.size(),
          iterations,
          seconds,
          error);
    }
  }

  /** Solves from the start, and returns the number of iterations. Collective. */
  public int solve(int mostIterations) {
    double[] direction = strip.operand();
    for (int i = 0; i < points; i++) {
      solution[i] = 0;
      residual[i] = strip.rightHandSide(i);
      direction[i] = residual[i];
    }
    double squared = world.allReduce(dot(residual, residual), Op.SUM);
    double goal = squared * TOLERANCE * TOLERANCE;
    int iterations = 0;
    for (; iterations < mostIterations && squared > goal; iterations++) {
      strip.multiplyInto(product);
      double step = squared / world.allReduce(dot(direction, product), Op.SUM);
      combine(solution, 1, step, direction);
      combine(residual, 1, -step, product);
      double before = squared;
      squared = world.allReduce(dot(residual, residual), Op.SUM);
      combine(direction, squared / before, 1, residual);
    }
    return iterations;
  }

  /** The largest distance from the exact solution, over all ranks. Collective. */
  public double largestError() {
    double largest = 0;
    for (int i = 0; i < points; i++) {
      largest = Math.max(largest, Math.abs(solution[i] - strip.exactSolution(i)));
    }
    return world.allReduce(largest, Op.MAX);
  }

  private double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < points; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  /** Sets x to a x + b y. */
  private void combine(double[] x, double a, double b, double[] y) {
    for (int i = 0; i < points; i++) {
      x[i] = a * x[i] + b * y[i];
    }
  }
}
