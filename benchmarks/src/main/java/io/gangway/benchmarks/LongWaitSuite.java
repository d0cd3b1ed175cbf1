package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Rank 1 waits for a message that rank 0 sends late. This measures the CPU time of rank 1's whole
 * process, and the time from the send to the end of the wait, on the clock that one host's ranks
 * share.
 */
public final class LongWaitSuite {
  /** Uneven, so that the messages do not arrive in step with a waiter's sleeps. */
  private static final long[] WAIT_MILLIS = {61, 89, 127, 191, 307, 443, 701};

  private static final int WARM_UP_WAITS = 20;
  private static final long WARM_UP_MILLIS = 5;
  private static final long STALL_NANOS = 20_000_000;
  private static final int STALLED_TRANSFERS = 15;

  private final Communicator world;
  private final Table table;
  private final DoubleBuffer buffer = Buffers.doubles(1);
  private final Data data = Data.of(buffer);

  private LongWaitSuite(Communicator world) {
    this.world = world;
    table = new Table(world);
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new LongWaitSuite(mpi.world()).run(mpi));
  }

  private void run(Mpi mpi) throws InterruptedException {
    Comparison.loadTwins();
    Runnable send = () -> world.send(data, 1, 0);
    measure("receive", true, send, () -> world.receive(data, 0, 0));
    measure("awaitAll", true, send, () -> Request.awaitAll(world.receiveAsync(data, 0, 0)));
    measure("a future", true, send, () -> world.receiveAsync(data, 0, 0).toFuture().join());
    long address = FloorCases.address(buffer);
    Runnable inC =
        () ->
            mpi.callNative(() -> FloorCases.pass(address, 0, world.rank(), MessageTwins.BLOCKING));
    measure("C's MPI_Recv", false, inC, inC);
    stalledTransfer(mpi);
  }

  /** A stall leaves both ranks napping, and the rest of the transfer must not go at that pace. */
  private void stalledTransfer(Mpi mpi) throws InterruptedException {
    String row =
        "Long wait in a stalled transfer of 64 MiB: time against one without, less the stall";
    if (!Table.wants(row)) {
      return;
    }
    Data message = Data.of(Buffers.bytes(64 << 20));
    Runnable stall =
        () -> {
          LockSupport.parkNanos(1_000_000);
          mpi.callNative(() -> LockSupport.parkNanos(STALL_NANOS));
        };
    double[] ratios = new double[STALLED_TRANSFERS];
    for (int i = 0; i < ratios.length; i++) {
      ratios[i] = (double) (transfer(message, stall) - STALL_NANOS) / transfer(message, () -> {});
    }
    table.cell(row, Table.NO_TARGET, Samples.median(ratios), "", "");
  }

  private long transfer(Data message, Runnable onReceiver) throws InterruptedException {
    world.barrier();
    long start = System.nanoTime();
    Thread other = new Thread(world.rank() == 1 ? onReceiver : () -> {});
    other.start();
    (world.rank() == 0 ? world.sendAsync(message, 1, 0) : world.receiveAsync(message, 0, 0))
        .await();
    other.join();
    return world.allReduce(System.nanoTime() - start, Op.MAX);
  }

  private void measure(String name, boolean hasTargets, Runnable send, Runnable wait)
      throws InterruptedException {
    String shareRow = "Long wait in " + name + ": share of a core";
    String wakeRow = "Long wait in " + name + ": time to wake, ms";
    if (!Table.wants(shareRow) && !Table.wants(wakeRow)) {
      return;
    }
    for (int i = 0; i < WARM_UP_WAITS; i++) {
      waitOnce(WARM_UP_MILLIS, send, wait);
    }
    double[] shares = new double[WAIT_MILLIS.length];
    double[] wakes = new double[WAIT_MILLIS.length];
    for (int i = 0; i < WAIT_MILLIS.length; i++) {
      Outcome outcome = waitOnce(WAIT_MILLIS[i], send, wait);
      shares[i] = outcome.share() * WAIT_MILLIS[i];
      wakes[i] = outcome.wakeMillis();
    }
    double share = Arrays.stream(shares).sum() / (double) Arrays.stream(WAIT_MILLIS).sum();
    table.cell(shareRow, hasTargets ? 0.1 : Table.NO_TARGET, share, "", "");
    String longest = Table.decimal(Samples.quantile(wakes, 1));
    table.cell(wakeRow, hasTargets ? 0.5 : Table.NO_TARGET, Samples.median(wakes), longest, "");
  }

  private record Outcome(double share, double wakeMillis) {}

  private Outcome waitOnce(long millis, Runnable send, Runnable wait) throws InterruptedException {
    world.barrier();
    double share = 0;
    long clock;
    if (world.rank() == 0) {
      Thread.sleep(millis);
      clock = -System.nanoTime();
      send.run();
    } else {
      long start = System.nanoTime();
      long cpu = MessageTwins.processCpuNanos();
      wait.run();
      clock = System.nanoTime();
      share = (double) (MessageTwins.processCpuNanos() - cpu) / (double) (clock - start);
    }
    // Rank 0's reading is negated, so the sum is the difference.
    return new Outcome(world.allReduce(share, Op.MAX), world.allReduce(clock, Op.SUM) / 1e6);
  }
}
