package io.gangway.benchmarks;

import java.util.Arrays;
import mpi.MPI;

/** A ping-pong that runs on MPJ Express and on Gangway alike. */
public final class MpjPingPong {
  static final int[] BYTES = {8, 1 << 20};

  private static final long ROUND_NANOS = 50_000_000;
  private static final int WARM_UP_ROUNDS = 40;
  private static final int ROUNDS = 21;

  private MpjPingPong() {}

  /** Prints the median nanoseconds of one way, for each size. */
  public static void main(String[] args) {
    MPI.Init(args);
    StringBuilder line = new StringBuilder("nanos");
    for (int bytes : BYTES) {
      line.append(' ').append(Math.round(nanos(new double[bytes / Double.BYTES])));
    }
    if (MPI.COMM_WORLD.Rank() == 0) {
      System.out.println(line);
    }
    MPI.Finalize();
  }

  static void run(double[] array, int times) {
    int rank = MPI.COMM_WORLD.Rank();
    for (int i = 0; i < 2 * times; i++) {
      if (i % 2 == rank) {
        MPI.COMM_WORLD.Send(array, 0, array.length, MPI.DOUBLE, 1 - rank, 0);
      } else {
        MPI.COMM_WORLD.Recv(array, 0, array.length, MPI.DOUBLE, 1 - rank, 0);
      }
    }
  }

  private static double nanos(double[] array) {
    int[] times = {1};
    double[] rounds = new double[WARM_UP_ROUNDS + ROUNDS];
    for (int round = 0; round < rounds.length; round++) {
      long start = System.nanoTime();
      run(array, times[0]);
      rounds[round] = (System.nanoTime() - start) / 2.0 / times[0];
      times[0] = (int) Math.max(1, ROUND_NANOS / 2 / rounds[round]);
      MPI.COMM_WORLD.Bcast(times, 0, 1, MPI.INT, 0);
    }
    Arrays.sort(rounds, WARM_UP_ROUNDS, rounds.length);
    return rounds[WARM_UP_ROUNDS + ROUNDS / 2];
  }
}
