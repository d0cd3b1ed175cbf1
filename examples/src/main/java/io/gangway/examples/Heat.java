package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Op;
import java.util.Locale;

/**
 * Heats a square plate from two of its edges. The plate is split in both dimensions, one {@link
 * HeatBlock} to a rank.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.Heat [SIZE [STEPS]]}</pre>
 */
public final class Heat {
  private Heat() {}

  /** Takes the number of cells along an edge and the number of time steps, both optional. */
  public static void main(String[] args) {
    Example.launch(Heat::example, args);
  }

  static Example example(int ranks) {
    return new Example(
        "Heat",
        (world, values) -> report(world, values[0], values[1]),
        // Each rank needs a cell, and the largest plate takes about 4 GB in all.
        new Example.Parameter("SIZE", HeatBlock.blockRows(ranks), 16_000, 512),
        new Example.Parameter("STEPS", 0, 999_999_999, 500));
  }

  /** Returns the mean temperature of a cold plate after this many steps. Collective. */
  public static double solve(Communicator world, int size, int steps) {
    HeatBlock block = new HeatBlock(world, size);
    for (int step = 0; step < steps; step++) {
      block.step();
    }
    return world.allReduce(block.sum(), Op.SUM) / size / size;
  }

  private static void report(Communicator world, int size, int steps) {
    world.barrier();
    long start = System.nanoTime();
    double mean = solve(world, size, steps);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (world.rank() == 0) {
      int rows = HeatBlock.blockRows(world.size());
      System.out.printf(
          Locale.ROOT,
          "%d x %d cells on %d x %d ranks: %d steps in %.3f s%nmean temperature %.9f%n",
          size,
          size,
          rows,
          world.size() / rows,
          steps,
          seconds,
          mean);
    }
  }
}
