package io.gangway.examples;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Op;
import java.nio.DoubleBuffer;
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
          // The matrix of a larger grid would not fit the 2 GiB of one buffer on a single rank.
          new Example.Parameter("SIZE", 1, 7000, 512),
          new Example.Parameter("ITERATIONS", 0, Integer.MAX_VALUE, 100_000));

  /** The solver stops once the residual has shrunk by this factor. */
  private static final double TOLERANCE = 1e-10;

  private final Communicator world;
  private final PoissonStrip strip;
  private final int points;
  private final DoubleBuffer solution;
  private final DoubleBuffer residual;
  private final DoubleBuffer product;

  /** Prepares a grid of {@code size} by {@code size} inner points, starting from zero. */
  public ConjugateGradient(Communicator world, int size) {
    this.world = world;
    strip = new PoissonStrip(world, size);
    points = strip.points();
    solution = Buffers.doubles(points);
    residual = Buffers.doubles(points);
    product = Buffers.doubles(points);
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
    DoubleBuffer direction = strip.operand();
    for (int i = 0; i < points; i++) {
      solution.put(i, 0);
      residual.put(i, strip.rightHandSide(i));
      direction.put(i, residual.get(i));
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
      largest = Math.max(largest, Math.abs(solution.get(i) - strip.exactSolution(i)));
    }
    return world.allReduce(largest, Op.MAX);
  }

  private double dot(DoubleBuffer x, DoubleBuffer y) {
    double sum = 0;
    for (int i = 0; i < points; i++) {
      sum += x.get(i) * y.get(i);
    }
    return sum;
  }

  /** Sets x to a x + b y. */
  private void combine(DoubleBuffer x, double a, double b, DoubleBuffer y) {
    for (int i = 0; i < points; i++) {
      x.put(i, a * x.get(i) + b * y.get(i));
    }
  }
}
