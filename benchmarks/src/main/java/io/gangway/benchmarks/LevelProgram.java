package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Data;
import io.gangway.Mpi;
import java.util.Locale;

/**
 * The twin of {@code level.c}: prints the best 8-byte latency in nanoseconds. With the argument
 * {@code init} it only starts and ends MPI, and with {@code bare} it does nothing at all.
 */
public final class LevelProgram {
  private static final int TIMES = 20_000;
  private static final int ROUNDS = 100;

  private LevelProgram() {}

  public static void main(String[] args) {
    if (args[0].equals("init")) {
      Mpi.run(mpi -> {});
    } else if (!args[0].equals("bare")) {
      Mpi.run(LevelProgram::latency);
    }
  }

  private static void latency(Mpi mpi) {
    Data data = Data.of(Buffers.doubles(1));
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      MessageCases.pingPong(mpi.world(), data, TIMES);
      // The earlier rounds warm the compiler up; C, too, takes the best of 18.
      best = round < ROUNDS - 18 ? best : Math.min(best, System.nanoTime() - start);
    }
    if (mpi.world().rank() == 0) {
      System.out.println(String.format(Locale.ROOT, "%.1f", best / (2.0 * TIMES)));
    }
  }
}
