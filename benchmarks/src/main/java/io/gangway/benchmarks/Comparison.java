package io.gangway.benchmarks;

import com.sun.management.ThreadMXBean;
import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times a Java loop against its C twins on two ranks, and prints the ratio as a table cell. The
 * loops take turns inside one process, because the machine's speed drifts more than they differ.
 */
final class Comparison {
  /** Repeats one exchange. Both ranks run it with the same number. */
  interface Loop {
    void run(int times);
  }

  /** A loop that calls MPI itself, and waits in one of {@link MessageTwins}' styles. */
  interface StyledLoop {
    void run(int style, int times);
  }

  private static final int ROUNDS = Integer.getInteger("bench.rounds", 41);
  private static final long SAMPLE_NANOS = 4_000_000;
  private static final int LEAST_TIMES = 2;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final Mpi mpi;
  private final Communicator world;
  private final Table table;

  Comparison(Mpi mpi) {
    this(mpi, new Table(mpi.world()));
  }

  Comparison(Mpi mpi, Table table) {
    this.mpi = mpi;
    this.table = table;
    world = mpi.world();
    loadTwins();
  }

  static void loadTwins() {
    System.load(System.getProperty("bench.twins"));
  }

  /** The loop with the progress engine shut out. */
  List<Loop> natively(Loop loop) {
    return natively(MessageTwins.BLOCKING, (style, times) -> loop.run(times));
  }

  /** The loop in each style up to the last, with the progress engine shut out. */
  List<Loop> natively(int lastStyle, StyledLoop loop) {
    return IntStream.rangeClosed(0, lastStyle)
        .<Loop>mapToObj(style -> times -> mpi.callNative(() -> loop.run(style, times)))
        .toList();
  }

  /**
   * Measures one row. Where a side has several loops, its fastest counts.
   *
   * @param operations how many messages or accesses one repetition of a loop makes
   * @param target the highest acceptable ratio
   */
  void measure(String row, int operations, double target, List<Loop> java, List<Loop> c) {
    measure(row, operations, target, java, c, false);
  }

  private void measure(
      String row, int operations, double target, List<Loop> java, List<Loop> c, boolean allJava) {
    if (!Table.wants(row)) {
      return;
    }
    List<Series> ours = java.stream().map(loop -> new Series(loop, operations)).toList();
    List<Series> twins = c.stream().map(loop -> new Series(loop, operations)).toList();
    List<Series> all = Stream.concat(ours.stream(), twins.stream()).toList();
    WarmUp warmUp = new WarmUp();
    do {
      (allJava ? all : ours).forEach(Series::warm);
    } while (world.allReduce(warmUp.isOver() ? 1 : 0, Op.MIN) == 0);
    all.forEach(Series::calibrate);
    for (int round = 0; round < ROUNDS; round++) {
      for (int turn = 0; turn < all.size(); turn++) {
        all.get((round + turn) % all.size()).sample(round);
      }
    }
    report(row, target, fastest(ours), twins, allJava ? "other " : "C ");
  }

  /** Measures a loop against another in Java, and so warms up both. */
  void measureInJava(String row, int operations, double target, Loop ours, Loop other) {
    measure(row, operations, target, List.of(ours), List.of(other), true);
  }

  private void report(String row, double target, Series java, List<Series> twins, String side) {
    Series c = fastest(twins);
    double[] ratios = new double[ROUNDS];
    Arrays.setAll(ratios, round -> java.nanos[round] / c.nanos[round]);
    table.cell(
        row,
        target,
        Samples.median(ratios),
        java.medianText() + " / " + c.medianText(),
        String.join(
            "; ",
            "quartiles "
                + Table.decimal(Samples.quantile(ratios, 0.25))
                + " to "
                + Table.decimal(Samples.quantile(ratios, 0.75)),
            twins.stream().map(Series::medianText).collect(Collectors.joining(", ", side, " ns")),
            Math.round(Samples.median(java.allocated)) + " B allocated"));
  }

  private static Series fastest(List<Series> side) {
    return side.stream().min(Comparator.comparingDouble(Series::median)).orElseThrow();
  }

  /** One loop and its samples, for each operation. */
  private final class Series {
    final double[] nanos = new double[ROUNDS];
    final double[] allocated = new double[ROUNDS];
    private final Loop loop;
    private final int operations;
    private int times = LEAST_TIMES;

    Series(Loop loop, int operations) {
      this.loop = loop;
      this.operations = operations;
    }

    void warm() {
      resize();
      // Many short calls get the loop's method compiled, and not only its running copy.
      for (int i = 0; i < Math.min(times / 8, 500); i++) {
        loop.run(LEAST_TIMES);
      }
    }

    /** Finds how many repetitions fill a sample, even if a few runs are disturbed. */
    void calibrate() {
      int most = times;
      for (int settled = 0; settled < 3; ) {
        int before = times;
        resize();
        most = Math.max(most, times);
        settled += times < 2 * before ? 1 : 0;
      }
      times = most;
    }

    private void resize() {
      long taken = world.allReduce(time(), Op.MAX);
      times = (int) Math.max(LEAST_TIMES, Math.min(8.0, (double) SAMPLE_NANOS / taken) * times);
    }

    void sample(int round) {
      // A short untimed run puts the caches into this loop's own state.
      loop.run(LEAST_TIMES);
      world.barrier();
      long before = threads.getCurrentThreadAllocatedBytes();
      nanos[round] = (double) time() / times / operations;
      long used = threads.getCurrentThreadAllocatedBytes() - before;
      allocated[round] = (double) used / times / operations;
    }

    private long time() {
      long start = System.nanoTime();
      loop.run(times);
      return System.nanoTime() - start;
    }

    double median() {
      return Samples.median(nanos);
    }

    String medianText() {
      double median = median();
      return median < 10 ? Table.decimal(median) : String.valueOf(Math.round(median));
    }
  }
}
