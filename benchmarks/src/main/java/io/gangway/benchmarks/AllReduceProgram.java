package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A program that knows nothing of tuning. It prints the microseconds of an allreduce of one number,
 * and then for each count of doubles that it is given, of a buffer, in place, of an array, and of a
 * buffer of the JDK's.
 */
public final class AllReduceProgram {
  private static final int ROUNDS = 21;

  private AllReduceProgram() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          List<Double> times = new ArrayList<>();
          times.add(microseconds(50_000, () -> world.allReduce(1.0, Op.SUM)));
          for (String count : args) {
            Data input = Data.of(Buffers.doubles(Integer.parseInt(count)));
            Data result = Data.of(Buffers.doubles(Integer.parseInt(count)));
            Data array = Data.of(new double[Integer.parseInt(count)]);
            times.add(microseconds(10, () -> world.allReduce(input, result, Op.SUM)));
            times.add(microseconds(10, () -> world.allReduce(result, Op.SUM)));
            times.add(microseconds(10, () -> world.allReduce(array, Op.SUM)));
            Data from = ofJdk(input.byteSize());
            Data to = ofJdk(input.byteSize());
            times.add(microseconds(10, () -> world.allReduce(from, to, Op.SUM)));
          }
          if (world.rank() == 0) {
            times.forEach(time -> System.out.printf(Locale.ROOT, "%.3f ", time));
            System.out.println();
          }
        });
  }

  /** The JDK takes its direct buffers from {@code malloc}, so they lie as a C program's do. */
  private static Data ofJdk(long bytes) {
    ByteBuffer buffer = ByteBuffer.allocateDirect((int) bytes);
    return Data.of(buffer.order(ByteOrder.nativeOrder()).asDoubleBuffer());
  }

  private static double microseconds(int calls, Runnable call) {
    double[] rounds = new double[ROUNDS];
    Arrays.setAll(
        rounds,
        round -> {
          long start = System.nanoTime();
          for (int i = 0; i < calls; i++) {
            call.run();
          }
          return (System.nanoTime() - start) / 1e3 / calls;
        });
    return Samples.median(rounds);
  }
}
