package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Region;
import io.gangway.Request;
import java.util.Locale;

/**
 * A job worth tuning. Rank 0 simulates a batch of signals and sends them on; rank 1 smooths each.
 * The two could work at the same time, but a signal is 24 kB, above the size that the libraries
 * deliver before it is asked for. So rank 0 waits for the last receive, and the ranks take turns.
 *
 * <pre>
 * gangway tune --region pipeline -- mpirun -n 2 java -cp ... io.gangway.examples.Pipeline [BATCHES]
 * </pre>
 */
public final class Pipeline {
  static final int SAMPLES = 3000;
  static final int SIGNALS_PER_BATCH = 16;
  private static final int PASSES = 40;
  private static final int TAG = 0;

  private Pipeline() {}

  public static void main(String[] args) {
    int batches = args.length > 0 ? Integer.parseInt(args[0]) : 100;
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          if (world.size() != 2) {
            throw new IllegalArgumentException("Pipeline needs 2 ranks, not " + world.size());
          }
          world.barrier();
          double sum = 0;
          try (Region unused = mpi.region("pipeline")) {
            if (world.rank() == 0) {
              produce(world, batches);
            } else {
              sum = consume(world, batches * SIGNALS_PER_BATCH);
            }
          }
          if (world.rank() == 1) {
            System.out.printf(Locale.ROOT, "%d batches, checksum %.6f%n", batches, sum);
          }
        });
  }

  private static void produce(Communicator world, int batches) {
    double[][] signals = new double[SIGNALS_PER_BATCH][SAMPLES];
    for (int batch = 0; batch < batches; batch++) {
      for (int i = 0; i < SIGNALS_PER_BATCH; i++) {
        simulate(signals[i], batch * SIGNALS_PER_BATCH + i);
      }
      Request[] sends = new Request[SIGNALS_PER_BATCH];
      for (int i = 0; i < SIGNALS_PER_BATCH; i++) {
        sends[i] = world.sendAsync(Data.of(signals[i]), 1, TAG);
      }
      Request.awaitAll(sends);
    }
  }

  private static double consume(Communicator world, int signals) {
    double[] signal = new double[SAMPLES];
    double sum = 0;
    for (int i = 0; i < signals; i++) {
      world.receive(Data.of(signal), 0, TAG);
      sum += smooth(signal);
    }
    return sum;
  }

  /** Fills a signal with a saw-tooth as a slow sensor would see it. */
  static void simulate(double[] signal, int number) {
    for (int i = 0; i < signal.length; i++) {
      signal[i] = 1 + (i + number) % 97;
    }
    smooth(signal);
  }

  /** Runs a low-pass filter over a signal several times, and returns its last sample. */
  static double smooth(double[] signal) {
    double level = signal[0];
    for (int pass = 0; pass < PASSES; pass++) {
      for (int i = 0; i < signal.length; i++) {
        level = 0.5 * (level + signal[i]);
        signal[i] = level;
      }
    }
    return level;
  }
}
