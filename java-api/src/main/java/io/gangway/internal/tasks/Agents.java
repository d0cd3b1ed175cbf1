package io.gangway.internal.tasks;

import io.gangway.internal.report.Host;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Rank 0's threads: an agent for each worker, which waits there on a task's behalf, and as many as
 * the stages of the futures need. A stage may wait for a further task, so no agent runs one.
 */
public final class Agents extends ThreadPoolExecutor {
  private final ExecutorService stages =
      Executors.newCachedThreadPool(work -> Host.daemon("gangway-stage", work));

  public Agents(int workers) {
    super(workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Agent::new);
    setRejectedExecutionHandler(
        (work, pool) -> {
          throw new RejectedExecutionException("the executor has been shut down");
        });
  }

  public static boolean includeThisThread() {
    return Thread.currentThread() instanceof Agent;
  }

  /** Completes a future on another thread, or here if there can be none. Only agents call this. */
  public void handOver(Runnable completion) {
    try {
      stages.execute(completion);
    } catch (OutOfMemoryError e) {
      completion.run();
    }
  }

  /** Also cancels the waiting tasks on which a stage or a stream may depend. */
  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> waiting = super.shutdownNow();
    for (Runnable work : waiting) {
      if (work instanceof TaskFuture<?> future) {
        future.cancel(false);
      }
    }
    return waiting;
  }

  @Override
  protected void terminated() {
    stages.shutdown();
  }

  @Override
  public boolean isTerminated() {
    return stages.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return stages.awaitTermination(timeout, unit);
  }

  private static final class Agent extends Thread {
    Agent(Runnable work) {
      super(work, "gangway-executor");
      setDaemon(true);
    }
  }
}
