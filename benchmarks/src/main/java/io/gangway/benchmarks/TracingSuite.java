package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints the nanoseconds of one clock read and of several calls, to be compared between runs with
 * and without a trace. The calls stay within one rank, so that no other rank's delay hides or
 * magnifies the difference.
 */
public final class TracingSuite {
  private static final int TIMES = 5_000;
  private static final int SAMPLES = 41;

  private TracingSuite() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Comparison.loadTwins();
          Communicator self = mpi.self();
          Data out = Data.of(Buffers.bytes(8));
          Data in = Data.of(Buffers.bytes(8));
          System.out.println(
              Stream.of(
                      nanos(1, TracingSuite::readClock),
                      nanos(1, times -> barriers(self, times)),
                      nanos(1, times -> blocking(self, out, in, times)),
                      nanos(3, times -> nonblocking(self, out, in, times)))
                  .map(nanos -> String.format(Locale.ROOT, "%.1f", nanos))
                  .collect(Collectors.joining(" ")));
        });
  }

  private static double nanos(int calls, Comparison.Loop loop) {
    warmUp(loop);
    double[] samples = new double[SAMPLES];
    Arrays.setAll(
        samples,
        sample -> {
          long before = System.nanoTime();
          loop.run(TIMES);
          return (double) (System.nanoTime() - before) / TIMES / calls;
        });
    return Samples.median(samples);
  }

  private static void warmUp(Comparison.Loop loop) {
    WarmUp warmUp = new WarmUp();
    while (!warmUp.isOver()) {
      loop.run(TIMES / 50);
    }
  }

  private static void readClock(int times) {
    for (int i = 0; i < times; i++) {
      if (System.nanoTime() == 0) {
        throw new IllegalStateException("the clock stands still");
      }
    }
  }

  private static void barriers(Communicator self, int times) {
    for (int i = 0; i < times; i++) {
      self.barrier();
    }
  }

  private static void blocking(Communicator self, Data out, Data in, int times) {
    for (int i = 0; i < times; i++) {
      self.sendReceive(out, 0, 0, in, 0, 0);
    }
  }

  private static void nonblocking(Communicator self, Data out, Data in, int times) {
    for (int i = 0; i < times; i++) {
      Request.awaitAll(self.receiveAsync(in, 0, 0), self.sendAsync(out, 0, 0));
    }
  }
}
