package io.gangway.internal.core;

import io.gangway.internal.report.Values;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A future that depends on MPI making progress. Where no engine runs, a thread that waits for it,
 * or for a stage derived from it, drives the library meanwhile.
 *
 * <p>Every way in which the program can complete it asks {@link #mayEndEarly} first. That covers
 * {@code orTimeout} and {@code completeOnTimeout}, which the JDK builds on the public methods.
 */
public class DrivenFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** What this stands for, or the future that it is derived from. */
  final RequestState request;

  DrivenFuture(RequestState request) {
    this.request = request;
  }

  /** Whether the program may complete this unfinished future, which it is about to do. */
  protected boolean mayEndEarly() {
    // Once the request has finished, the stages may already have had its outcome.
    request.forsaken |= !request.isDone();
    return true;
  }

  /** The program has asked for the outcome, which may not be there yet. */
  void asked() {}

  /** Completes this without asking {@link #mayEndEarly}. */
  final void end(T value) {
    super.complete(value);
  }

  final void endExceptionally(Throwable failure) {
    super.completeExceptionally(failure);
  }

  private boolean admitsEnd() {
    return isDone() || mayEndEarly();
  }

  @Override
  public final boolean complete(T value) {
    return admitsEnd() && super.complete(value);
  }

  @Override
  public final boolean completeExceptionally(Throwable failure) {
    Objects.requireNonNull(failure);
    return admitsEnd() && super.completeExceptionally(failure);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return admitsEnd() && super.cancel(false);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // That stage only runs its action.
  public final CompletableFuture<T> completeAsync(
      Supplier<? extends T> supplier, Executor executor) {
    Objects.requireNonNull(supplier);
    CompletableFuture.<Boolean>supplyAsync(() -> !isDone() && complete(supplier.get()), executor)
        .exceptionally(this::completeExceptionally);
    return this;
  }

  @Override
  public final void obtrudeValue(T value) {
    boolean unused = admitsEnd();
    super.obtrudeValue(value);
  }

  @Override
  public final void obtrudeException(Throwable failure) {
    Objects.requireNonNull(failure);
    boolean unused = admitsEnd();
    super.obtrudeException(failure);
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new DrivenFuture<>(request);
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    try {
      drive(Waiter.FOREVER, true);
      return super.get();
    } finally {
      asked();
    }
  }

  @Override
  public final T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return within(Math.max(0, unit.toNanos(timeout)));
    } finally {
      asked();
    }
  }

  private T within(long nanos) throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    drive(nanos, true);
    return super.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  @Override
  public final T join() {
    try {
      drive(Waiter.FOREVER, false);
      return super.join();
    } finally {
      asked();
    }
  }

  @Override
  public final T getNow(T valueIfAbsent) {
    try {
      return super.getNow(valueIfAbsent);
    } finally {
      asked();
    }
  }

  /** Whether it has ended in time. It hands no outcome to the program. */
  final boolean awaitEnd(long timeoutNanos) {
    try {
      within(timeoutNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Values.maker().interrupted(request.operation);
    } catch (ExecutionException | CancellationException | TimeoutException expected) {
      // Only whether it has ended matters here.
    }
    return isDone();
  }

  final void awaitEndUninterruptibly() {
    drive(Waiter.FOREVER, false);
    try {
      super.join();
    } catch (CompletionException | CancellationException expected) {
      // Only that it has ended matters here.
    }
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
