package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.RankExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/**
 * How many short tasks a second the executor runs, and what a worker costs while it has none. The
 * twin for mpi4py is {@code tasks.py}, and both print a row's name and its figure.
 */
public final class TasksSuite {
  private static final int TASKS = 5_000;
  private static final int CHUNK = 100;
  private static final long ROW_NANOS = 1_500_000_000L;
  private static final int LEAST_ROUNDS = 3;
  private static final int WARM_UP_ROUNDS = 4;
  private static final long SETTLE_MILLIS = 500;
  private static final long IDLE_MILLIS = 2_000;

  private final Table table;
  private final RankExecutor executor;

  private TasksSuite(Table table, RankExecutor executor) {
    this.table = table;
    this.executor = executor;
  }

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          Comparison.loadTwins();
          Table table = new Table(world);
          RankExecutor.run(world, executor -> new TasksSuite(table, executor).run());
        });
  }

  private void run() throws Exception {
    List<Long> few = LongStream.range(0, TASKS).boxed().toList();
    List<Long> many = LongStream.range(0, TASKS * 20L).boxed().toList();
    double first = rate(few, () -> futures(few));
    if (Table.wants("The job's first tasks")) {
      print("The job's first tasks", first);
    }
    // The other rows are for compiled code, whichever of them are chosen.
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      futures(few);
    }
    measure("Futures", few, () -> futures(few));
    measure("One at a time", few, () -> oneAtATime(few));
    measure("map", few, () -> executor.map(x -> x + 1, few).reduce(0L, Long::sum));
    measure(
        "Unordered map", few, () -> executor.mapUnordered(x -> x + 1, few).reduce(0L, Long::sum));
    measure(
        "map in chunks of " + CHUNK,
        many,
        () -> executor.map(x -> x + 1, many, CHUNK).reduce(0L, Long::sum));
    if (Table.wants("Idle worker")) {
      idle();
    }
  }

  private long futures(List<Long> inputs) {
    List<CompletableFuture<Long>> futures = new ArrayList<>();
    for (long x : inputs) {
      futures.add(executor.supplyAsync(() -> x + 1));
    }
    return futures.stream().mapToLong(CompletableFuture::join).sum();
  }

  private long oneAtATime(List<Long> inputs) {
    long sum = 0;
    for (long x : inputs) {
      sum += executor.supplyAsync(() -> x + 1).join();
    }
    return sum;
  }

  private void measure(String row, List<Long> inputs, Callable<Long> round) throws Exception {
    if (!Table.wants(row)) {
      return;
    }
    List<Double> rates = new ArrayList<>();
    long start = System.nanoTime();
    while (rates.size() < LEAST_ROUNDS || System.nanoTime() - start < ROW_NANOS) {
      rates.add(rate(inputs, round));
    }
    print(row, Samples.median(rates.stream().mapToDouble(Double::doubleValue).toArray()));
  }

  private static double rate(List<Long> inputs, Callable<Long> round) throws Exception {
    long count = inputs.size();
    long start = System.nanoTime();
    long sum = round.call();
    long nanos = System.nanoTime() - start;
    if (sum != count * (count + 1) / 2) {
      throw new IllegalStateException("the results add up to " + sum);
    }
    return count * 1e9 / (double) nanos;
  }

  /** The CPU time of the worker's whole process, between two tasks that read it. */
  private void idle() throws InterruptedException {
    RankExecutor.Task<long[]> clocks =
        () -> new long[] {MessageTwins.processCpuNanos(), System.nanoTime()};
    executor.supplyAsync(clocks).join();
    // The compiler may still be at work on the rows before.
    Thread.sleep(SETTLE_MILLIS);
    long[] before = executor.supplyAsync(clocks).join();
    Thread.sleep(IDLE_MILLIS);
    long[] after = executor.supplyAsync(clocks).join();
    print("Idle worker", 100.0 * (double) (after[0] - before[0]) / (double) (after[1] - before[1]));
  }

  private void print(String row, double figure) {
    table.line("gangway", row, Table.decimal(figure));
  }
}
