package io.gangway.benchmarks.planted;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.RankExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Rank 0 hands out tasks. A straggler is a last task that has half of all the work. */
final class Farms {
  private static final int TASKS_PER_WORKER = 6;
  private static final int MILLIS = 150;

  private Farms() {}

  static void run(Communicator world, String shape, boolean straggler)
      throws ExecutionException, InterruptedException {
    int[] tasks = new int[TASKS_PER_WORKER * (world.size() - 1)];
    for (int task = 0; task < tasks.length; task++) {
      // Between two thirds and four thirds of the mean, as real tasks differ.
      int millis = MILLIS * (2 + task % 3) / 3;
      tasks[task] = straggler ? millis / 2 : millis;
    }
    tasks[tasks.length - 1] += straggler ? MILLIS * tasks.length / 2 : 0;
    world.barrier();
    if (shape.equals("executor-farm")) {
      RankExecutor.run(world, executor -> submit(executor, tasks));
    } else if (world.rank() == 0) {
      handOut(world, tasks);
    } else {
      serve(world);
    }
    world.barrier();
  }

  private static void submit(RankExecutor executor, int[] tasks) throws ExecutionException {
    List<Future<Integer>> results = new ArrayList<>();
    for (int millis : tasks) {
      results.add(executor.submit(() -> extraWork(millis)));
    }
    try {
      for (Future<Integer> result : results) {
        result.get();
      }
    } catch (InterruptedException e) {
      throw new ExecutionException(e);
    }
  }

  private static void handOut(Communicator world, int[] tasks) {
    int workers = world.size() - 1;
    for (int next = 0; next < tasks.length + workers; next++) {
      int worker =
          next < workers
              ? next + 1
              : world.receive(Data.of(new int[1]), Communicator.ANY_SOURCE, 0).source();
      world.send(Data.of(new int[] {next < tasks.length ? tasks[next] : 0}), worker, 0);
    }
  }

  private static void serve(Communicator world) throws InterruptedException {
    int[] task = new int[1];
    world.receive(Data.of(task), 0, 0);
    while (task[0] > 0) {
      world.send(Data.of(new int[] {extraWork(task[0])}), 0, 0);
      world.receive(Data.of(task), 0, 0);
    }
  }

  private static int extraWork(int millis) throws InterruptedException {
    Thread.sleep(millis);
    return millis;
  }
}
