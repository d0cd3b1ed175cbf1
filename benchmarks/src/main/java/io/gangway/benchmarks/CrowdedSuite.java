package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * Short calls while ranks outnumber cores, in the mode that {@code gangway.collectives} names. It
 * needs no C side, and {@code crowded.c} times the same allreduce.
 */
public final class CrowdedSuite {
  private static final String MODE = System.getProperty("gangway.collectives", "library");
  private static final int ROUNDS = 9;
  private static final int MOST_WARM_UPS = 12;
  private static final int FIRST_CALLS = 2000;
  private static final long ROUND_NANOS = 30_000_000;

  /** Linux counts a process's CPU time in steps of 10 ms. */
  private static final long LITTLE_CPU_NANOS = 20_000_000;

  private final Communicator world;
  private final Table table;
  private final Data out = Data.of(Buffers.doubles(1));
  private final Data in = Data.of(Buffers.doubles(1));

  private CrowdedSuite(Communicator world) {
    this.world = world;
    table = new Table(world);
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new CrowdedSuite(mpi.world()).run());
  }

  private void run() {
    if (MODE.equals("polled")) {
      cold();
    }
    row("Allreduce, 8 B", MODE.equals("polled") ? "300" : "", () -> {});
    row("The same after a shift round the ring", "", this::shift);
    row("The same after a duplicate", "", () -> world.duplicate().close());
    row("The same after a split", "", () -> world.split(0, 0).close());
  }

  private void shift() {
    int size = world.size();
    world.sendReceive(out, (world.rank() + 1) % size, 0, in, (world.rank() + size - 1) % size, 0);
  }

  private void row(String name, String target, Runnable before) {
    String row = name + ", " + MODE;
    if (Table.wants(row)) {
      warmUp(before);
      double[] timed = new double[ROUNDS];
      Arrays.setAll(timed, round -> roundMicros(before));
      long median = Math.round(Samples.median(timed));
      long slowest = Math.round(Samples.quantile(timed, 1));
      table.line("cell", row, target, Long.toString(median), Long.toString(slowest));
    }
  }

  /** The first calls share the cores with every rank's JIT compiler. */
  private void cold() {
    String row = "Allreduce, 8 B, polled: mean of a JVM's first 2,000";
    if (Table.wants(row)) {
      world.barrier();
      long begin = System.nanoTime();
      for (int call = 0; call < FIRST_CALLS; call++) {
        world.allReduce(0.0, Op.SUM);
      }
      table.line("cell", row, "", Long.toString((System.nanoTime() - begin) / 1000 / FIRST_CALLS));
    }
  }

  /** Runs rounds until every rank's JIT compiler is quiet. {@link WarmUp} needs the C side. */
  private void warmUp(Runnable before) {
    long used = Long.MAX_VALUE;
    for (int tries = 0; used > LITTLE_CPU_NANOS && tries < MOST_WARM_UPS; tries++) {
      long start = otherThreadsCpuNanos();
      for (int round = 0; round < ROUNDS; round++) {
        roundMicros(before);
      }
      used = world.allReduce(otherThreadsCpuNanos() - start, Op.MAX);
    }
  }

  private static long otherThreadsCpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos()
        - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** The sum tells all ranks when some rank's time is up. */
  private double roundMicros(Runnable before) {
    world.allReduce(0.0, Op.SUM);
    long begin = System.nanoTime();
    int calls = 0;
    do {
      before.run();
      calls++;
    } while (world.allReduce(System.nanoTime() - begin > ROUND_NANOS ? 1.0 : 0.0, Op.SUM) == 0);
    return (System.nanoTime() - begin) / 1e3 / calls;
  }
}
