package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;

/**
 * How long messages take while a rank computes, and what the engine costs. The arguments name the
 * cases, as for {@code stalls.c}. Each figure is the median of the worse rank's.
 */
public final class ProgressSuite {
  private static final int RESULT = 500_000;
  private static final int SHORT = 81_536;
  private static final int QUEUED = 2000;
  private static final int SMALL = 1024;
  private static final long COMPUTE_MILLIS = 500;
  private static final long LATE_MILLIS = 20;
  private static final int REPEATS = 3;
  private static final int TRANSFERS = 9;
  private static final int COMPUTE_ROUNDS = 15;

  private final Mpi mpi;
  private final Communicator world;
  private final int rank;
  private final Data memory = Data.of(Buffers.bytes(64 << 20));
  private long computeMillis;
  private double sink = 1;

  private ProgressSuite(Mpi mpi) {
    this.mpi = mpi;
    world = mpi.world();
    rank = world.rank();
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new ProgressSuite(mpi).run(args));
  }

  private void run(String[] cases) {
    Comparison.loadTwins();
    Table table = new Table(world);
    mpi.attachSendBuffer(2 * RESULT);
    // As in C, the first transfer faults the pages in and connects the ranks.
    transfer(false);
    for (String name : cases) {
      table.line(name, Table.decimal(measure(name)));
    }
  }

  private double measure(String name) {
    return switch (name) {
      case "isend" -> stall(() -> sendThenCompute(1, RESULT));
      case "send" -> stall(this::sendToComputingRank);
      case "queued" -> stall(() -> sendThenCompute(QUEUED, SMALL));
      case "buffered" -> stall(this::bufferedSendThenCompute);
      case "asleep" -> median(TRANSFERS, () -> worst(transfer(true)) / worst(transfer(false)));
      case "slowdown" -> worst(slowdownPercent());
      case "idle" -> worst(idlePercent());
      default -> throw new IllegalArgumentException("there is no case named " + name);
    };
  }

  private double stall(DoubleSupplier millis) {
    // A few brief rounds let the compiler finish, so that it does not share the core later.
    computeMillis = 0;
    for (int i = 0; i < REPEATS; i++) {
      worst(millis.getAsDouble());
    }
    computeMillis = COMPUTE_MILLIS;
    return median(REPEATS, () -> worst(millis.getAsDouble()));
  }

  private double sendThenCompute(int messages, int bytes) {
    if (rank == 1) {
      return receiveLate(messages, bytes);
    }
    Data data = memory.slice(0, bytes);
    Request[] requests = new Request[messages];
    Arrays.setAll(requests, i -> world.sendAsync(data, 1, 0));
    compute(computeMillis);
    Request.awaitAll(requests);
    return 0;
  }

  private double sendToComputingRank() {
    Data data = memory.slice(0, SHORT);
    if (rank == 1) {
      Request request = world.receiveAsync(data, 0, 0);
      compute(computeMillis);
      request.await();
      return 0;
    }
    compute(LATE_MILLIS);
    long start = System.nanoTime();
    world.send(data, 1, 0);
    return millisSince(start);
  }

  private double bufferedSendThenCompute() {
    if (rank == 1) {
      return receiveLate(1, RESULT);
    }
    world.send(memory.slice(0, RESULT), 1, 0, SendMode.BUFFERED);
    compute(computeMillis);
    return 0;
  }

  private double receiveLate(int messages, int bytes) {
    Data data = memory.slice(0, bytes);
    compute(LATE_MILLIS);
    long start = System.nanoTime();
    for (int i = 0; i < messages; i++) {
      world.receive(data, 0, 0);
    }
    return millisSince(start);
  }

  private double transfer(boolean sleeping) {
    world.barrier();
    long start = System.nanoTime();
    Request request = rank == 0 ? world.sendAsync(memory, 1, 0) : world.receiveAsync(memory, 0, 0);
    if (sleeping) {
      // A plain future does not drive MPI, as the request's own would.
      CompletableFuture<Status> woken = new CompletableFuture<>();
      CompletableFuture<Boolean> unused = request.toFuture().thenApply(woken::complete);
      woken.join();
    }
    request.await();
    return rank == 1 ? millisSince(start) : 0;
  }

  /** A fixed computation with a request open, against the same with the engine kept out. */
  private double slowdownPercent() {
    Request open = world.receiveAsync(memory.slice(0, 1), 1 - rank, 0);
    work();
    double ratio =
        median(
            COMPUTE_ROUNDS,
            () -> {
              long[] alone = new long[1];
              mpi.callNative(() -> alone[0] = work());
              return (double) work() / alone[0];
            });
    world.send(memory.slice(1, 1), 1 - rank, 0);
    open.await();
    return 100 * (ratio - 1);
  }

  private long work() {
    // The engine needs a few wake-ups to settle after a change.
    compute(10);
    long start = System.nanoTime();
    double value = sink;
    for (int i = 0; i < 20_000_000; i++) {
      value = value * 0.999 + 0.001;
    }
    sink = value;
    return System.nanoTime() - start;
  }

  /** The CPU time of the whole JVM, whose own timers are part of it. */
  private double idlePercent() {
    sleep(1000);
    long start = System.nanoTime();
    long cpu = MessageTwins.processCpuNanos();
    sleep(1000);
    return 100.0 * (MessageTwins.processCpuNanos() - cpu) / (System.nanoTime() - start);
  }

  private double worst(double mine) {
    return world.allReduce(mine, Op.MAX);
  }

  private static double median(int repeats, DoubleSupplier measurement) {
    double[] values = new double[repeats];
    Arrays.setAll(values, i -> measurement.getAsDouble());
    return Samples.median(values);
  }

  private static void compute(long millis) {
    long start = System.nanoTime();
    while (millisSince(start) < millis) {
      Thread.onSpinWait();
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
