package io.gangway.benchmarks;

import io.gangway.Mpi;
import io.gangway.benchmarks.Comparison.StyledLoop;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Package {@code mpi} against C, on two ranks. It communicates through that package alone, and not
 * through {@link Comparison}, so that any {@code mpi.jar} can stand first on the class path.
 */
public final class ClassicSuite {
  private interface Loop {
    void run(int times) throws MPIException;
  }

  private static final int ROUNDS = Integer.getInteger("bench.rounds", 21);
  private static final double SAMPLE_NANOS = 5e6;
  private static final int IN_FLIGHT = 64;
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;

  private final Comm world = MPI.COMM_WORLD;
  private final DoubleBuffer first = MPI.newDoubleBuffer(MIB);
  private final DoubleBuffer second = MPI.newDoubleBuffer(1);
  private final int rank;

  private ClassicSuite() throws MPIException {
    rank = world.getRank();
  }

  /** The argument names the bindings in the table's title. */
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comparison.loadTwins();
    new ClassicSuite().runAll(args[0]);
    MPI.Finalize();
  }

  private void runAll(String bindings) throws MPIException {
    if (rank == 0) {
      System.out.printf(
          "%nPackage mpi of %s: %s, JDK %d%n%n| Case | C, ns | Java, ns | Java / C | Quartiles |%n"
              + "|---|--:|--:|--:|--:|%n",
          bindings, MPI.getLibVersion().split("[,\n]", 2)[0], Runtime.version().feature());
    }
    for (int bytes : new int[] {8, KIB, 16 * KIB, 64 * KIB, MIB, 4 * MIB}) {
      pingPong("Ping-pong, buffer", first, bytes);
      pingPong("Ping-pong, array", new double[bytes / Double.BYTES], bytes);
    }
    stream(8);
    stream(64 * KIB);
    allReduce("Allreduce, buffer", first, second);
    allReduce("Allreduce, array", new double[1], new double[1]);
  }

  private void pingPong(String name, Object buffer, int bytes) throws MPIException {
    int count = bytes / Double.BYTES;
    Loop java =
        times -> {
          for (int i = 0; i < 2 * times; i++) {
            if (i % 2 == rank) {
              world.send(buffer, count, MPI.DOUBLE, 1 - rank, 0);
            } else {
              world.recv(buffer, count, MPI.DOUBLE, 1 - rank, 0);
            }
          }
        };
    measure(
        name, bytes, 2, java, (style, times) -> MessageTwins.pingPong(first, count, style, times));
  }

  private void stream(int bytes) throws MPIException {
    int count = bytes / Double.BYTES;
    DoubleBuffer[] slots = new DoubleBuffer[IN_FLIGHT];
    Arrays.setAll(slots, i -> MPI.slice(first, i * count));
    Request[] requests = new Request[slots.length];
    Loop java =
        times -> {
          for (int i = 0; i < times; i++) {
            exchangeWindow(slots, count, requests);
          }
        };
    measure(
        "Per message, 64 in flight",
        bytes,
        slots.length,
        java,
        (style, times) -> MessageTwins.stream(first, count, IN_FLIGHT, style, times));
  }

  private void exchangeWindow(DoubleBuffer[] slots, int count, Request[] requests)
      throws MPIException {
    for (int j = 0; j < slots.length; j++) {
      requests[j] =
          rank == 0
              ? world.iSend(slots[j], count, MPI.DOUBLE, 1, 0)
              : world.iRecv(slots[j], count, MPI.DOUBLE, 0, 0);
    }
    Request.waitAll(requests);
    if (rank == 0) {
      world.recv(first, 1, MPI.DOUBLE, 1, 0);
    } else {
      world.send(first, 1, MPI.DOUBLE, 0, 0);
    }
  }

  private void allReduce(String name, Object input, Object result) throws MPIException {
    Loop java =
        times -> {
          for (int i = 0; i < times; i++) {
            world.allReduce(input, result, 1, MPI.DOUBLE, MPI.SUM);
          }
        };
    measure(
        name,
        Double.BYTES,
        1,
        java,
        (style, times) -> MessageTwins.allReduce(first, second, 1, style, times));
  }

  /** The Java loop and C's two take turns; the faster of C's is the yardstick. */
  private void measure(String name, int bytes, int operations, Loop java, StyledLoop twin)
      throws MPIException {
    String label = name + ", " + Samples.size(bytes);
    if (!Table.wants(label)) {
      return;
    }
    List<Loop> loops =
        List.of(java, inC(twin, MessageTwins.BLOCKING), inC(twin, MessageTwins.POLLED));
    int times = warmUp(java);
    double[][] nanos = new double[loops.size()][ROUNDS];
    for (int turn = 0; turn < ROUNDS * loops.size(); turn++) {
      int round = turn / loops.size();
      int which = (round + turn) % loops.size();
      loops.get(which).run(2);
      nanos[which][round] = time(loops.get(which), times) / times / operations;
    }
    double[] c = nanos[Samples.median(nanos[1]) < Samples.median(nanos[2]) ? 1 : 2];
    double[] ratios = new double[ROUNDS];
    Arrays.setAll(ratios, round -> nanos[0][round] / c[round]);
    if (rank == 0) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %.0f | %.0f | %.2f | %.2f-%.2f |%n",
          label,
          Samples.median(c),
          Samples.median(nanos[0]),
          Samples.median(ratios),
          Samples.quantile(ratios, 0.25),
          Samples.quantile(ratios, 0.75));
    }
  }

  /** Runs the loop until it is warm, and returns how many repetitions make one sample. */
  private int warmUp(Loop java) throws MPIException {
    WarmUp warmUp = new WarmUp();
    int[] times = {2};
    int[] warm = {0};
    while (warm[0] == 0) {
      double growth = Math.min(4, SAMPLE_NANOS / time(java, times[0]));
      times[0] = (int) Math.max(2, growth * times[0]);
      world.bcast(times, 1, MPI.INT, 0);
      // Many short calls get the loop's method compiled, and not only its running copy.
      for (int i = 0; i < Math.min(times[0] / 8, 500); i++) {
        java.run(2);
      }
      warm[0] = warmUp.isOver() ? 1 : 0;
      world.allReduce(warm, 1, MPI.INT, MPI.MIN);
    }
    return times[0];
  }

  private static double time(Loop loop, int times) throws MPIException {
    long start = System.nanoTime();
    loop.run(times);
    return (double) (System.nanoTime() - start);
  }

  /** Under Gangway the progress engine must keep out of C's loop; other bindings have none. */
  private static Loop inC(StyledLoop twin, int style) {
    return times -> {
      Runnable loop = () -> twin.run(style, times);
      Mpi.current().ifPresentOrElse(mpi -> mpi.callNative(loop), loop);
    };
  }
}
