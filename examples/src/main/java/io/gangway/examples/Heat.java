package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import java.util.Locale;

/**
 * Heats a square plate from two of its edges. The plate is split in both dimensions, one {@link
 * HeatBlock} to a rank.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.Heat [SIZE [STEPS]]}</pre>
 */
public final class Heat {
  private static final int DEFAULT_SIZE = 512;
  private static final int DEFAULT_STEPS = 500;

  /** A larger plate would not fit the 2 GiB of one buffer on a single rank. */
  private static final int LARGEST_SIZE = 16_000;

  private static final int MOST_STEPS = 999_999_999;

  private Heat() {}

  /** Takes the number of cells along an edge and the number of time steps, both optional. */
  public static void main(String[] args) {
    Mpi mpi = Mpi.init();
    int status = run(mpi.world(), args);
    mpi.finish();
    System.exit(status);
  }

  /** Returns the exit status. All ranks see the same arguments, so they refuse them together. */
  static int run(Communicator world, String... args) {
    int size;
    int steps;
    try {
      if (args.length > 2) {
        throw new IllegalArgumentException("expected at most 2 arguments, but got " + args.length);
      }
      int smallest = HeatBlock.blockRows(world.size());
      size = args.length > 0 ? number("SIZE", args[0], smallest, LARGEST_SIZE) : DEFAULT_SIZE;
      steps = args.length > 1 ? number("STEPS", args[1], 0, MOST_STEPS) : DEFAULT_STEPS;
    } catch (IllegalArgumentException e) {
      if (world.rank() == 0) {
        System.err.println("Heat: " + e.getMessage());
        System.err.println("Usage: Heat [SIZE [STEPS]]");
      }
      return 2;
    }
    solve(world, size, steps);
    return 0;
  }

  private static void solve(Communicator world, int size, int steps) {
    HeatBlock block = new HeatBlock(world, size);
    world.barrier();
    long start = System.nanoTime();
    for (int step = 0; step < steps; step++) {
      block.step();
    }
    double mean = world.allReduce(block.sum(), Op.SUM) / size / size;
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

  private static int number(String name, String text, int least, int most) {
    int value = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : -1;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " must be a whole number from " + least + " to " + most + ", not '" + text + "'");
    }
    return value;
  }
}
