package io.gangway.benchmarks;

import com.sun.management.ThreadMXBean;
import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Times a Java loop against its C twins on two ranks, and prints one table row for each. The loops
 * take turns inside one process, because the machine's speed drifts more than they differ.
 */
final class Comparison {
  /** Repeats one exchange. Both ranks run it with the same number. */
  interface Loop {
    void run(int times);
  }

  private static final int ROUNDS = Integer.getInteger("bench.rounds", 21);
  private static final String ONLY = System.getProperty("bench.only", "");
  private static final long SAMPLE_NANOS = 10_000_000;
  private static final int LEAST_TIMES = 2;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final Mpi mpi;
  private final Communicator world;

  /** Loads the C twins and prints the table's head. */
  Comparison(Mpi mpi, String title) {
    this.mpi = mpi;
    this.world = mpi.world();
    loadTwins();
    print(
        "%n%s: %s, JDK %d%n%n| Case | C blocking, ns | C polled, ns | Java, ns | Java / C | Quartiles"
            + " | Target | MB/s | Bytes allocated |%n|---|--:|--:|--:|--:|--:|--:|--:|--:|%n",
        Mpi.library(), title, Runtime.version().feature());
  }

  static void loadTwins() {
    System.load(System.getProperty("bench.twins"));
  }

  /**
   * Measures one case.
   *
   * @param bytes the size of one message or operation
   * @param operations how many of those one repetition of a loop makes
   * @param target the highest acceptable ratio, or 0 if there is none
   * @param polled C's loop with non-blocking calls and {@code MPI_Test}, if it has one
   */
  void measure(
      String name,
      long bytes,
      int operations,
      double target,
      Loop java,
      Loop blocking,
      @Nullable Loop polled) {
    String label = name + ", " + Samples.size(bytes);
    if (!Pattern.compile(ONLY).matcher(label).find()) {
      return;
    }
    List<Loop> loops = new ArrayList<>(List.of(java, inC(blocking)));
    if (polled != null) {
      loops.add(inC(polled));
    }
    int times = warmUp(java);
    double[][] nanos = new double[loops.size()][ROUNDS];
    double[] allocated = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int turn = 0; turn < loops.size(); turn++) {
        int which = (round + turn) % loops.size();
        // One untimed repetition puts the caches into this loop's own state.
        loops.get(which).run(LEAST_TIMES);
        world.barrier();
        long before = threads.getCurrentThreadAllocatedBytes();
        nanos[which][round] = (double) time(loops.get(which), times) / times / operations;
        if (which == 0) {
          long used = threads.getCurrentThreadAllocatedBytes() - before;
          allocated[round] = (double) used / times / operations;
        }
      }
    }
    report(label, bytes, target, nanos, Samples.median(allocated));
  }

  private Loop inC(Loop twin) {
    return times -> mpi.callNative(() -> twin.run(times));
  }

  /** Runs the loop until it is warm, and returns how many repetitions fill a sample. */
  private int warmUp(Loop java) {
    int times = LEAST_TIMES;
    WarmUp warmUp = new WarmUp();
    boolean warm = false;
    while (!warm) {
      long nanos = world.allReduce(time(java, times), Op.MAX);
      times = (int) Math.max(LEAST_TIMES, Math.min(4.0, (double) SAMPLE_NANOS / nanos) * times);
      // Many short calls get the loop's method compiled, and not only its running copy.
      for (int i = 0; i < Math.min(times / 8, 500); i++) {
        java.run(LEAST_TIMES);
      }
      warm = world.allReduce(warmUp.isOver() ? 1 : 0, Op.MIN) == 1;
    }
    return times;
  }

  private static long time(Loop loop, int times) {
    long start = System.nanoTime();
    loop.run(times);
    return System.nanoTime() - start;
  }

  private void report(String label, long bytes, double target, double[][] nanos, double allocated) {
    double blocking = Samples.median(nanos[1]);
    double polled = nanos.length > 2 ? Samples.median(nanos[2]) : Double.NaN;
    double[] faster = nanos[polled < blocking ? 2 : 1];
    double[] ratios = new double[ROUNDS];
    Arrays.setAll(ratios, round -> nanos[0][round] / faster[round]);
    double ratio = Samples.median(ratios);
    double java = Samples.median(nanos[0]);
    String verdict = Math.round(ratio * 100) > Math.round(target * 100) ? " MISSED" : "";
    print(
        "| %s | %.0f | %s | %.0f | %.2f | %.2f-%.2f | %s | %.0f | %.0f |%n",
        label,
        blocking,
        Double.isNaN(polled) ? "" : String.valueOf(Math.round(polled)),
        java,
        ratio,
        Samples.quantile(ratios, 0.25),
        Samples.quantile(ratios, 0.75),
        target == 0 ? "" : target + verdict,
        bytes * 1e3 / java,
        allocated);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not worth a dependency.
  private void print(String format, Object... values) {
    if (world.rank() == 0) {
      System.out.print(String.format(Locale.ROOT, format, values));
    }
  }
}
