package io.gangway.internal.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A future that depends on MPI making progress. Where no engine runs, a thread that waits for it,
 * or for a stage derived from it, drives the library meanwhile.
 */
public class DrivenFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  @Override
  public final <U> CompletableFuture<U> newIncompleteFuture() {
    return new DrivenFuture<>();
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    drive(Waiter.FOREVER, true);
    return super.get();
  }

  @Override
  public final T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    drive(unit.toNanos(timeout), true);
    return super.get(
        Math.max(0, unit.toNanos(timeout)) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  @Override
  public final T join() {
    drive(Waiter.FOREVER, false);
    return super.join();
  }

  /** Does whatever this thread can to complete the future, for at most the given time. */
  public void drive(long timeoutNanos, boolean interruptible) {
    long start = System.nanoTime();
    while (!isDone() && !Engine.isRunning() && Poller.stepIfAllowed()) {
      Callbacks.POOL.runDue();
      if (isDone()
          || System.nanoTime() - start >= timeoutNanos
          || (interruptible && Thread.currentThread().isInterrupted())) {
        return;
      }
      Backoff.rest(start, timeoutNanos);
    }
    Callbacks.POOL.runDue();
  }
}
