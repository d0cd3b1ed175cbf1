package io.gangway.internal.core;

import io.gangway.MpiInterruptedException;
import io.gangway.Status;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The future of one request. */
public final class RequestFuture extends DrivenFuture<Status> {
  /** How many wait for their requests. Written under the gate. */
  private static final AtomicInteger PENDING = new AtomicInteger();

  private final RequestState request;

  /** Made beforehand, since the heap may be full when the request finishes. */
  private final Link<Runnable> settler = Callbacks.POOL.prepare(this::settle);

  /** Whether its outcome is the request's. */
  private volatile boolean settled;

  /** A thread in {@link #drive}, which sees to the future if it completes the request itself. */
  private volatile @Nullable Thread joiner;

  private RequestFuture(RequestState request) {
    this.request = request;
  }

  public static RequestFuture of(RequestState request) {
    try (Caller unused = Gate.lock("Request.toFuture")) {
      RequestFuture future = request.future;
      // The program may have completed it, as orTimeout does, while the request goes on.
      if (future == null || (future.isDone() && !future.settled)) {
        boolean first = future == null;
        future = new RequestFuture(request);
        request.future = future;
        if (request.isDone()) {
          // Nothing depends on it yet, so no callback runs here.
          future.settle();
        } else if (first) {
          PENDING.incrementAndGet();
          Activity.stir();
        }
      }
      return future;
    }
  }

  static boolean anyPending() {
    return PENDING.get() > 0;
  }

  /** Called under the gate, where no callback may run. */
  void requestFinished() {
    PENDING.decrementAndGet();
    if (!Thread.currentThread().equals(joiner)) {
      Callbacks.POOL.submit(settler);
    }
  }

  private void settle() {
    if (!isDone()) {
      settled = true;
    }
    RuntimeException failure = request.failure();
    if (failure != null) {
      completeExceptionally(failure);
    } else if (request.isCancelled()) {
      super.cancel(false);
    } else {
      complete(request.status());
    }
  }

  @Override
  public void drive(long timeoutNanos, boolean interruptible) {
    joiner = Thread.currentThread();
    try {
      // Polling here is quicker than the engine, and shows the wait to the watchdog.
      if (!isDone()
          && Gate.admits(Caller.current())
          && Completion.await(request, Math.max(0, timeoutNanos), interruptible)
          && getNumberOfDependents() == 0) {
        // With no callback to run, this thread need not wait for another.
        settle();
      }
    } catch (MpiInterruptedException e) {
      // The flag is set, so the future's own wait throws InterruptedException.
      return;
    } finally {
      joiner = null;
      if (request.isDone() && !isDone()) {
        Callbacks.POOL.submit(settler);
      }
    }
    Callbacks.POOL.runDue();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (!isDone() && request.kind == RequestState.Kind.RECEIVE) {
      request.cancel();
      if (Completion.await(request, 0, false)) {
        settle();
      }
    }
    return isCancelled();
  }
}
