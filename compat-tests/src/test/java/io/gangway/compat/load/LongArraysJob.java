package io.gangway.compat.load;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.compat.support.Signals;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Rank 0 blocks in a call on a long array, and rank 1 does its part only after other code on rank 0
 * has seen a collection. The arguments are a folder and the names of the cases to run.
 */
final class LongArraysJob {
  private static final int LENGTH = (2 << 20) / Double.BYTES;
  private static final int TRIGGER = 1;

  /** Time for rank 0 to get into its call. Too little can only hide a fault, not feign one. */
  private static final long HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private enum Call {
    SEND,
    RECEIVE,
    SEND_RECEIVE,
    BROADCAST,
    ALL_REDUCE
  }

  private final Communicator world;
  private final Signals signals;
  private final double[] array = new double[LENGTH];
  private volatile Thread thread;

  private LongArraysJob(Communicator world, Path folder) {
    this.world = world;
    this.signals = new Signals(folder);
  }

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          LongArraysJob job = new LongArraysJob(mpi.world(), Path.of(args[0]));
          for (String name : List.of(args).subList(1, args.length)) {
            // Whatever Gangway concludes from a long message of a lone thread must not outlast it.
            job.call(Call.SEND);
            job.run(name);
            System.out.println("rank " + mpi.world().rank() + " passed " + name);
          }
        });
  }

  private void run(String name) throws Exception {
    switch (name) {
      case "thread" -> beside(name, this::startThread);
      case "common-pool" -> beside(name, ForkJoinPool.commonPool());
      case "virtual-thread" ->
          beside(
              name,
              (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
      case "running-callback" -> beside(name, this::startCallback);
      case "later-callback" -> besideALaterCallback(name);
      case "reduction" -> besideJavaReductions();
      default -> throw new IllegalArgumentException(name);
    }
  }

  private void startThread(Runnable task) {
    thread = new Thread(task);
    thread.start();
  }

  private void startCallback(Runnable task) {
    Request request = world.receiveAsync(Data.empty(), 0, TRIGGER);
    request.toFuture().thenRun(task);
    world.send(Data.empty(), 0, TRIGGER);
    request.await();
  }

  private void beside(String name, Executor executor) throws InterruptedException {
    for (Call call : Call.values()) {
      String signal = name + "-" + call;
      world.barrier();
      if (world.rank() == 0) {
        executor.execute(
            () -> {
              LockSupport.parkNanos(HEAD_START_NANOS);
              collect();
              signals.raise(signal);
            });
      } else {
        signals.await(signal);
      }
      call(call);
      if (thread != null) {
        thread.join();
      }
    }
  }

  /** The future completes during the call. A blocking collective would hold that up anyway. */
  private void besideALaterCallback(String name) {
    for (Call call : List.of(Call.SEND, Call.RECEIVE, Call.SEND_RECEIVE)) {
      String signal = name + "-" + call;
      world.barrier();
      if (world.rank() == 0) {
        CompletableFuture<Void> callback =
            world
                .receiveAsync(Data.empty(), 1, TRIGGER)
                .toFuture()
                .thenRun(LongArraysJob::collect)
                .thenRun(() -> signals.raise(signal));
        call(call);
        callback.join();
      } else {
        LockSupport.parkNanos(HEAD_START_NANOS);
        world.send(Data.empty(), 0, TRIGGER);
        signals.await(signal);
        call(call);
      }
    }
  }

  /** The library calls the operation from within the call on the array, on the same thread. */
  private void besideJavaReductions() {
    Op collecting =
        Op.ofInts(
            (a, b) -> {
              collect();
              return a + b;
            });
    try (Communicator side = world.duplicate()) {
      for (Call call : Call.values()) {
        int[] sum = {1};
        world.barrier();
        if (world.rank() == 1) {
          LockSupport.parkNanos(HEAD_START_NANOS);
        }
        Request reduction = side.reduceAsync(Data.of(sum), collecting, 0);
        if (world.rank() == 1) {
          reduction.await();
          LockSupport.parkNanos(HEAD_START_NANOS);
        }
        call(call);
        reduction.await();
        if (world.rank() == 0 && sum[0] != 2) {
          throw new AssertionError("The reduction beside " + call + " gave " + sum[0]);
        }
      }
    }
  }

  /** Returns after a collection. While an array is pinned, some JVMs ignore the request for one. */
  private static void collect() {
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    while (!garbage.refersTo(null)) {
      System.gc();
    }
  }

  /** Makes the call, as rank 0 sees it, and checks every element afterwards. */
  private void call(Call call) {
    int rank = world.rank();
    int other = 1 - rank;
    Data data = Data.of(array);
    Arrays.fill(array, rank + 1);
    int expected =
        switch (call) {
          case SEND, RECEIVE -> {
            int sender = call == Call.SEND ? 0 : 1;
            if (rank == sender) {
              world.send(data, other, 0);
            } else {
              world.receive(data, other, 0);
            }
            yield sender + 1;
          }
          case SEND_RECEIVE -> {
            world.sendReceive(Data.of(array.clone()), other, 0, data, other, 0);
            yield other + 1;
          }
          case BROADCAST -> {
            world.broadcast(data, 1);
            yield 2;
          }
          case ALL_REDUCE -> {
            world.allReduce(data, Op.SUM);
            yield 3;
          }
        };
    if (Arrays.stream(array).anyMatch(value -> value != expected)) {
      throw new AssertionError(call + " left other values than " + expected);
    }
  }
}
