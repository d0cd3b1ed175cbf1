package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.RankExecutor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/**
 * Counts the primes below a limit, one range of numbers to a task. Higher ranges take longer, and
 * the executor evens that out by giving each task to the next rank that is free.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.TaskFarm [LIMIT [TASKS]]}</pre>
 */
public final class TaskFarm {
  static final Example EXAMPLE =
      new Example(
          "TaskFarm",
          (world, values) -> farm(world, values[0], values[1]),
          new Example.Parameter("LIMIT", 0, Integer.MAX_VALUE, 10_000_000),
          new Example.Parameter("TASKS", 1, 1_000_000, 100));

  /** A task's result, and where it was worked out. */
  private record Count(long primes, int rank) implements Serializable {}

  private TaskFarm() {}

  /** Takes the limit and the number of tasks, both optional. */
  public static void main(String[] args) {
    EXAMPLE.launch(args);
  }

  private static void farm(Communicator world, long limit, int tasks) throws Exception {
    RankExecutor.run(world, executor -> report(limit, submit(executor, limit, tasks)));
  }

  private static List<Future<Count>> submit(RankExecutor executor, long limit, int tasks) {
    List<Future<Count>> counts = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      long from = limit * task / tasks;
      long to = limit * (task + 1) / tasks;
      counts.add(executor.submit(() -> count(from, to)));
    }
    return counts;
  }

  private static void report(long limit, List<Future<Count>> counts)
      throws InterruptedException, ExecutionException {
    long primes = 0;
    Map<Integer, Integer> tasksByRank = new TreeMap<>();
    for (Future<Count> future : counts) {
      Count count = future.get();
      primes += count.primes();
      tasksByRank.merge(count.rank(), 1, Integer::sum);
    }
    System.out.println(primes + " primes below " + limit);
    tasksByRank.forEach((rank, ran) -> System.out.println("rank " + rank + ": " + ran + " tasks"));
  }

  private static Count count(long from, long to) {
    long primes = LongStream.range(from, to).filter(TaskFarm::isPrime).count();
    return new Count(primes, Mpi.current().orElseThrow().world().rank());
  }

  private static boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return number >= 2;
  }
}
