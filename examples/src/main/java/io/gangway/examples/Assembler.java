package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import java.util.Arrays;
import java.util.Locale;

/**
 * Simulators send each round's result to an assembler, rank 0, and go on computing. A simulator
 * needs the assembler's verdict on one round before it starts the next but one.
 *
 * <p>With the progress engine, the assembler works on one round while the simulators compute the
 * next. With {@code GANGWAY_PROGRESS=off}, a result may stay in its sender until that calls MPI
 * again, and the two sides take turns.
 *
 * <pre>{@code mpirun -n 2 java -cp ... io.gangway.examples.Assembler}</pre>
 */
public final class Assembler {
  /** 500 kB of doubles. */
  static final int CELLS = 62_500;

  /** Kinds of cell, which alternate and differ in their inertia. */
  private static final int KINDS = 7;

  private static final int ROUNDS = 12;
  private static final int SWEEPS = 1500;
  private static final int RESULT = 1;
  private static final int VERDICT = 2;

  private Assembler() {}

  /** Needs at least two ranks. */
  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          if (world.size() < 2) {
            throw new IllegalArgumentException("start at least 2 ranks: one only assembles");
          }
          world.barrier();
          long start = System.nanoTime();
          double mean = run(world, ROUNDS, SWEEPS);
          if (world.rank() == 0) {
            System.out.printf(
                Locale.ROOT,
                "mean %.6f after %d rounds, progress %s, %.2f s%n",
                mean,
                ROUNDS,
                mpi.progress().mode(),
                (System.nanoTime() - start) / 1e9);
          }
        });
  }

  /** Returns the last round's verdict, the mean of the assembled field. Collective. */
  public static double run(Communicator world, int rounds, int sweeps) {
    return world.rank() == 0 ? assemble(world, rounds, sweeps) : simulate(world, rounds, sweeps);
  }

  private static double simulate(Communicator world, int rounds, int sweeps) {
    double[] field = new double[CELLS];
    double[] verdict = new double[1];
    Request[] sends = new Request[rounds];
    for (int round = 0; round < rounds; round++) {
      relax(field, world.rank() + verdict[0] / 2, sweeps);
      if (round > 0) {
        world.receive(Data.of(verdict), 0, VERDICT);
      }
      // The array stays unchanged while it is being sent, so the message takes a copy.
      sends[round] = world.sendAsync(Data.of(field.clone()), 0, RESULT);
    }
    world.receive(Data.of(verdict), 0, VERDICT);
    Request.awaitAll(sends);
    return verdict[0];
  }

  private static double assemble(Communicator world, int rounds, int sweeps) {
    double[] result = new double[CELLS];
    double[] verdict = new double[1];
    for (int round = 0; round < rounds; round++) {
      double[] whole = new double[CELLS];
      for (int simulator = 1; simulator < world.size(); simulator++) {
        world.receive(Data.of(result), simulator, RESULT);
        Arrays.setAll(whole, cell -> whole[cell] + result[cell]);
      }
      relax(whole, 0, sweeps);
      verdict[0] = Arrays.stream(whole).average().orElseThrow();
      for (int simulator = 1; simulator < world.size(); simulator++) {
        world.send(Data.of(verdict), simulator, VERDICT);
      }
    }
    return verdict[0];
  }

  /** The work of one round: each sweep moves every cell a little toward the target. */
  private static void relax(double[] field, double target, int sweeps) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      for (int kind = 0; kind < KINDS; kind++) {
        double inertia = 1000 + kind;
        for (int cell = kind; cell < field.length; cell += KINDS) {
          field[cell] += (target - field[cell]) / inertia;
        }
      }
    }
  }
}
