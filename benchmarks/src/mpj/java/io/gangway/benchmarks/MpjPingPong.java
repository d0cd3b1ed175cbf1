package io.gangway.benchmarks;

import java.io.IOException;
import java.io.RandomAccessFile;
import mpi.MPI;

/** A ping-pong that runs on MPJ Express and on Gangway alike. */
public final class MpjPingPong {
  static final int[] BYTES = {8, 1 << 20};

  private static final long ROUND_NANOS = 50_000_000;
  private static final int WARM_UP_ROUNDS = 40;
  private static final int ROUNDS = 21;

  private MpjPingPong() {}

  /**
   * Prints a line for each round, with the nanoseconds of one way at each size. Two jobs take turns
   * through the named pipes in the arguments: the one that this waits on, and the other job's.
   */
  public static void main(String[] args) throws IOException {
    String[] pipes = MPI.Init(args);
    // Opened for both, a pipe does not wait for its other end.
    try (RandomAccessFile own = new RandomAccessFile(pipes[0], "rw");
        RandomAccessFile other = new RandomAccessFile(pipes[1], "rw")) {
      double[] small = nanos(new double[BYTES[0] / Double.BYTES], own, other);
      double[] large = nanos(new double[BYTES[1] / Double.BYTES], own, other);
      for (int round = WARM_UP_ROUNDS; round < small.length && isFirst(); round++) {
        System.out.println("nanos " + Math.round(small[round]) + " " + Math.round(large[round]));
      }
    }
    MPI.Finalize();
  }

  private static boolean isFirst() {
    return MPI.COMM_WORLD.Rank() == 0;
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

  private static double[] nanos(double[] array, RandomAccessFile own, RandomAccessFile other)
      throws IOException {
    int[] times = {1};
    double[] rounds = new double[WARM_UP_ROUNDS + ROUNDS];
    for (int round = 0; round < rounds.length; round++) {
      // A rank that waits in a receive leaves its core to the other job.
      if (isFirst()) {
        own.readByte();
        MPI.COMM_WORLD.Send(times, 0, 1, MPI.INT, 1, 1);
      } else {
        MPI.COMM_WORLD.Recv(times, 0, 1, MPI.INT, 0, 1);
      }
      run(array, 1);
      long start = System.nanoTime();
      run(array, times[0]);
      rounds[round] = (System.nanoTime() - start) / 2.0 / times[0];
      times[0] = (int) Math.max(1, ROUND_NANOS / 2 / rounds[round]);
      if (isFirst()) {
        other.write(0);
      }
    }
    return rounds;
  }
}
