package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The requests that one thread has started since some point. */
public final class Scope {
  private static final ThreadLocal<@Nullable Scope> INNERMOST = new ThreadLocal<>();

  /** Spares every start a look-up while no thread has a scope. */
  private static final AtomicInteger OPEN = new AtomicInteger();

  private final Thread owner = Thread.currentThread();
  private final @Nullable Scope outer = INNERMOST.get();

  private final ReservingList<RequestState> requests = new ReservingList<>();

  /** The receives of objects, which end only once they are decoded. */
  private final List<OutcomeFuture<?>> futures = new ArrayList<>();

  private int sweepAt = 64;
  private int sweepFuturesAt = 64;
  private boolean closed;

  public Scope() {
    INNERMOST.set(this);
    OPEN.incrementAndGet();
  }

  /** Makes sure that {@link #capture} cannot fail for this many. */
  public static void reserve(int count) {
    Scope scope = current();
    if (scope != null) {
      if (scope.requests.size() >= scope.sweepAt) {
        scope.requests.removeIf(old -> old.isDone() && (old.collected || old.failure() == null));
        scope.sweepAt = Math.max(scope.sweepAt, 2 * scope.requests.size());
      }
      scope.requests.reserve(count);
    }
  }

  /** Gives a request that the program has started to the calling thread's scope, if it has one. */
  public static void capture(RequestState request) {
    Scope scope = current();
    if (scope != null) {
      scope.requests.add(request);
    }
  }

  /** Gives the future of a receive that is about to start to the calling thread's scope. */
  public static void capture(OutcomeFuture<?> future) {
    Scope scope = current();
    if (scope != null) {
      if (scope.futures.size() >= scope.sweepFuturesAt) {
        scope.futures.removeIf(OutcomeFuture::isOver);
        scope.sweepFuturesAt = Math.max(scope.sweepFuturesAt, 2 * scope.futures.size());
      }
      scope.futures.add(future);
    }
  }

  private static @Nullable Scope current() {
    return OPEN.get() == 0 ? null : INNERMOST.get();
  }

  public boolean awaitAll(Duration timeout) {
    requireOwner();
    long nanos = Waiter.nanos(timeout);
    long start = System.nanoTime();
    // A callback that runs on this thread may add to the list.
    for (int i = 0; i < futures.size(); i++) {
      if (!futures.get(i).isDone() && !futures.get(i).awaitEnd(left(nanos, start))) {
        return false;
      }
    }
    requests.removeIf(request -> request.collected);
    if (!Completion.all(requests, futures.isEmpty() ? nanos : left(nanos, start))) {
      return false;
    }
    futures.forEach(OutcomeFuture::report);
    futures.clear();
    return true;
  }

  private static long left(long nanos, long start) {
    return nanos == Waiter.FOREVER ? nanos : Math.max(0, nanos - (System.nanoTime() - start));
  }

  public void close() {
    if (closed) {
      return;
    }
    requireOwner();
    if (!equals(INNERMOST.get())) {
      throw Errors.refuse("RequestScope", ErrorClass.OTHER, "close the inner scope first");
    }
    closed = true;
    INNERMOST.set(outer);
    OPEN.decrementAndGet();
    if (Observation.VERIFIES) {
      // The scope answers for these, whether they have finished or not.
      requests.stream().filter(Scope::receives).forEach(request -> request.freed = true);
    }
    requests.removeIf(request -> request.kind == RequestState.Kind.SEND || request.isDone());
    requests.stream().filter(request -> !receives(request)).forEach(Scope::withdrawParts);
    requests.removeIf(request -> !receives(request));
    requests.forEach(RequestState::cancel);
    futures.forEach(future -> future.cancel(false));
    Completion.untilAllDone(requests, Waiter.FOREVER, false);
    futures.forEach(DrivenFuture::awaitEndUninterruptibly);
  }

  private static boolean receives(RequestState request) {
    return request.kind == RequestState.Kind.RECEIVE;
  }

  /** A batch is not waited for, since its sends go on. */
  private static void withdrawParts(RequestState request) {
    try (Caller unused = Gate.lock("MPI_Cancel")) {
      if (!request.isDone()) {
        request.withdrawParts();
      }
    }
  }

  private void requireOwner() {
    if (!owner.equals(Thread.currentThread())) {
      throw Errors.refuse(
          "RequestScope", ErrorClass.OTHER, "it belongs to thread \"" + owner.getName() + "\"");
    }
  }
}
