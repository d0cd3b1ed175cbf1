package io.gangway.internal.core;

import io.gangway.MpiInterruptedException;
import io.gangway.Status;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The future of one request. */
public final class RequestFuture extends OutcomeFuture<Status> {
  /** Made beforehand, since the heap may be full when the request finishes. */
  private final Link<Runnable> settler = Callbacks.POOL.prepare(this::takeOutcome);

  /** A thread in {@link #drive}, which sees to the future if it completes the request itself. */
  private volatile @Nullable Thread joiner;

  /** Whether the program is completing this, or has. */
  private volatile boolean ending;

  private RequestFuture(RequestState request) {
    super(request);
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
          Observation.observer().seen(request);
          // Nothing depends on it yet, so no callback runs here.
          future.takeOutcome();
        } else if (first) {
          OpenRequests.FUTURES.incrementAndGet();
          Activity.stir();
        }
      }
      request.forsaken = false;
      return future;
    }
  }

  /** Called under the gate, where no callback may run. */
  void requestFinished() {
    OpenRequests.FUTURES.decrementAndGet();
    if (!Thread.currentThread().equals(joiner) && !(isDone() && request.isCancelled())) {
      Callbacks.POOL.submit(settler);
    }
  }

  private void takeOutcome() {
    RuntimeException failure = request.failure();
    if (failure != null) {
      settleExceptionally(failure);
    } else if (request.isCancelled()) {
      settleExceptionally(new CancellationException());
    } else {
      settle(request.status());
      if (request.forsaken && request.kind == RequestState.Kind.RECEIVE) {
        Ending.noteForsaken(request);
      }
    }
  }

  @Override
  protected boolean mayEndEarly() {
    ending = true;
    // The joiner is waiting for the request, which goes on.
    LockSupport.unpark(joiner);
    request.forsaken = true;
    return true;
  }

  boolean isEnding() {
    return ending;
  }

  @Override
  public void drive(long timeoutNanos, boolean interruptible) {
    drive(timeoutNanos, interruptible, () -> getNumberOfDependents() == 0);
  }

  /**
   * Like {@link #drive(long, boolean)}.
   *
   * @param completesHere asked once the request has finished: whether this thread may run the
   *     future's dependents, and so need not wait for a callback thread
   */
  public void drive(long timeoutNanos, boolean interruptible, BooleanSupplier completesHere) {
    Caller caller = Caller.current();
    if (isDone() || !Gate.admits(caller) || !becomeJoiner()) {
      super.drive(timeoutNanos, interruptible);
      return;
    }
    Waiter waiter = caller.waiter;
    waiter.future = this;
    try {
      // Polling here is quicker than the engine, and shows the wait to the watchdog.
      if (Completion.await(request, Math.max(0, timeoutNanos), interruptible)
          && completesHere.getAsBoolean()) {
        takeOutcome();
      }
    } catch (MpiInterruptedException e) {
      // The flag is set, so the future's own wait throws InterruptedException.
      return;
    } finally {
      waiter.future = null;
      joiner = null;
      if (request.isDone() && !settled) {
        Callbacks.POOL.submit(settler);
      }
    }
    Callbacks.POOL.runDue();
  }

  private synchronized boolean becomeJoiner() {
    boolean first = joiner == null;
    if (first) {
      joiner = Thread.currentThread();
    }
    return first;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (!isDone() && request.kind == RequestState.Kind.RECEIVE) {
      // Without the gate the test might not run, and a cancel that has worked would be denied.
      try (Caller unused = Gate.lock("MPI_Cancel")) {
        request.cancel();
        request.forsaken |= !Completion.await(request, 0, false) || !request.isCancelled();
      }
      if (request.isDone()) {
        takeOutcome();
      }
    }
    return isCancelled();
  }
}
