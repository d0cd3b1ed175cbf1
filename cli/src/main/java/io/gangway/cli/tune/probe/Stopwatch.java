package io.gangway.cli.tune.probe;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Op;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Times two calls in turns, on all ranks together. The ranks agree through non-blocking
 * collectives, which the rules on trial do not touch.
 */
record Stopwatch(Communicator world, double sliceSeconds) {
  private static final int FEWEST_ROUNDS = 3;
  private static final int USUAL_ROUNDS = 9;
  private static final int LONGEST_BATCH = 500;

  /** Calls this slow are timed once, and need no warming. */
  private static final double SLOW_SECONDS = 0.06;

  /** The seconds of one call of each kind, on the slowest rank. */
  record Times(double first, double second) {}

  /** Times as many calls as the slice has room for. */
  Times compare(IntConsumer first, IntConsumer second) {
    Times rough = rounds(first, second, 1, 1);
    if (rough.first + rough.second > SLOW_SECONDS) {
      return rough;
    }
    if (rough.first + rough.second < sliceSeconds / USUAL_ROUNDS) {
      rough = rounds(first, second, FEWEST_ROUNDS, 2);
    }
    double pairs = sliceSeconds / (rough.first + rough.second);
    int batch = (int) Math.max(1, Math.min(LONGEST_BATCH, pairs / USUAL_ROUNDS));
    int rounds = (int) Math.max(FEWEST_ROUNDS, Math.min(USUAL_ROUNDS, pairs / batch));
    return rounds(first, second, rounds, batch);
  }

  private Times rounds(IntConsumer first, IntConsumer second, int rounds, int batch) {
    double[] seconds = new double[2 * rounds];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < 2; turn++) {
        int side = (round + turn) % 2;
        seconds[2 * round + side] = time(side == 0 ? first : second, round * batch, batch);
      }
    }
    largest(seconds);
    double[] ratios = new double[rounds];
    double[] others = new double[rounds];
    Arrays.setAll(ratios, round -> seconds[2 * round] / seconds[2 * round + 1]);
    Arrays.setAll(others, round -> seconds[2 * round + 1]);
    return new Times(median(ratios) * median(others), median(others));
  }

  private double time(IntConsumer call, int before, int batch) {
    world.barrierAsync().await();
    long start = System.nanoTime();
    for (int i = 0; i < batch; i++) {
      call.accept(before + i);
    }
    return Math.max(1, System.nanoTime() - start) / 1e9 / batch;
  }

  /** Tells whether anything holds on any rank. */
  boolean anyRank(boolean holds) {
    double[] flag = {holds ? 1 : 0};
    largest(flag);
    return flag[0] > 0;
  }

  private void largest(double[] values) {
    world.allReduceAsync(Data.of(values), Op.MAX).await();
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return (values[values.length / 2] + values[(values.length - 1) / 2]) / 2;
  }
}
