package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.internal.core.Counters;
import java.lang.invoke.VarHandle;
import java.util.Locale;

/**
 * What counting a message costs, against its latency. The counters cannot be turned off, so this
 * times their updates alone, each waiting for the one before as it would in a ping-pong.
 */
public final class CountersSuite {
  private static final int TIMES = 20_000;
  private static final int ROUNDS = 101;

  private CountersSuite() {}

  public static void main(String[] args) {
    Mpi.run(CountersSuite::run);
  }

  private static void run(Mpi mpi) {
    Communicator world = mpi.world();
    Data data = Data.of(Buffers.doubles(1));
    double[] counting = new double[ROUNDS];
    double[] latency = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      count();
      counting[round] = (double) (System.nanoTime() - start) / TIMES;
      world.barrier();
      start = System.nanoTime();
      MessageCases.pingPong(world, data, TIMES);
      latency[round] = (System.nanoTime() - start) / (2.0 * TIMES);
    }
    if (world.rank() == 0) {
      double cost = Samples.median(counting);
      double whole = Samples.median(latency);
      System.out.printf(
          Locale.ROOT,
          "%s: counting a message on both sides takes %.2f ns, %.1f%% of the 8 B latency of %.0f ns%n",
          Mpi.library(),
          cost,
          100 * cost / whole,
          whole);
    }
  }

  private static void count() {
    for (int i = 0; i < TIMES; i++) {
      Counters.sent(i & 1, Double.BYTES);
      Counters.received(i & 1, Double.BYTES);
      // Keeps the compiler from merging the updates of several messages.
      VarHandle.releaseFence();
    }
  }
}
