package io.gangway.compat.trace;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.RankExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;

/** Jobs that are slow with no long delay, and some that only look so. Their work is sleep. */
public final class SlowJobs {
  static final int STEPS = 16;
  static final int EXTRA_MILLIS = 70;
  static final int TINY_MESSAGES = 20_000;
  static final int HOT_DOUBLES = 2_000_000;

  private SlowJobs() {}

  public static void main(String[] args) {
    Mpi.run(mpi -> run(args[0], mpi.world()));
  }

  private static void run(String name, Communicator world) throws Exception {
    world.barrier();
    switch (name) {
      case "healthy" -> steps(world, 60, step -> -1);
      case "shift" -> steps(world, 10, step -> step % world.size());
      case "drift" -> steps(world, 10, step -> step * world.size() / STEPS);
      case "tiny" -> tiny(world);
      case "hot" -> hot(world);
      case "farm" -> farm(world, 9, 400);
      case "even-farm" -> farm(world, 4, 700);
      case "mismatch" -> world.broadcast(Data.of(new int[1]), world.rank());
      default -> throw new IllegalArgumentException(name);
    }
  }

  private static void steps(Communicator world, int millis, IntUnaryOperator slowRank)
      throws InterruptedException {
    for (int step = 0; step < STEPS; step++) {
      Thread.sleep(millis);
      if (slowRank.applyAsInt(step) == world.rank()) {
        refine();
      }
      world.allReduce(1.0, Op.SUM);
    }
  }

  private static void refine() throws InterruptedException {
    Thread.sleep(EXTRA_MILLIS);
  }

  private static void tiny(Communicator world) throws InterruptedException {
    Data one = Data.of(new double[1]);
    for (int step = 0; step < STEPS; step++) {
      Thread.sleep(5);
      for (int i = 0; i < TINY_MESSAGES; i++) {
        if (world.rank() == 0) {
          world.send(one, 1, 0);
        } else {
          world.receive(one, 0, 0);
        }
      }
      world.barrier();
    }
  }

  private static void hot(Communicator world) throws InterruptedException {
    Data field = Data.of(Buffers.doubles(HOT_DOUBLES));
    for (int step = 0; step < 2 * STEPS; step++) {
      Thread.sleep(2);
      world.allReduce(field, Op.SUM);
    }
  }

  private static void farm(Communicator world, int tasks, int millis) throws Exception {
    RankExecutor.run(
        world,
        executor -> {
          List<Future<Integer>> results = new ArrayList<>();
          for (int i = 0; i < tasks; i++) {
            results.add(
                executor.submit(
                    () -> {
                      Thread.sleep(millis);
                      return millis;
                    }));
          }
          for (Future<Integer> result : results) {
            result.get();
          }
        });
  }
}
