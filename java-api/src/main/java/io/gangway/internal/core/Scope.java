package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The requests that one thread has started since some point. */
public final class Scope {
  private static final ThreadLocal<@Nullable Scope> INNERMOST = new ThreadLocal<>();

  /** Spares every start a look-up while no thread has a scope. */
  private static final AtomicInteger OPEN = new AtomicInteger();

  private final Thread owner = Thread.currentThread();
  private final @Nullable Scope outer = INNERMOST.get();

  @SuppressWarnings("NonApiType") // It is asked to make room.
  private final ArrayList<RequestState> requests = new ArrayList<>();

  private int sweepAt = 64;
  private boolean closed;

  public Scope() {
    INNERMOST.set(this);
    OPEN.incrementAndGet();
  }

  /** Makes sure that {@link #capture} cannot fail. */
  static void reserve() {
    Scope scope = current();
    if (scope != null) {
      if (scope.requests.size() >= scope.sweepAt) {
        scope.requests.removeIf(old -> old.isDone() && (old.collected || old.failure() == null));
        scope.sweepAt = Math.max(scope.sweepAt, 2 * scope.requests.size());
      }
      scope.requests.ensureCapacity(scope.requests.size() + 1);
    }
  }

  /** Gives a request that the program has started to the calling thread's scope, if it has one. */
  public static void capture(RequestState request) {
    Scope scope = current();
    if (scope != null) {
      scope.requests.add(request);
    }
  }

  private static @Nullable Scope current() {
    return OPEN.get() == 0 ? null : INNERMOST.get();
  }

  public boolean awaitAll(Duration timeout) {
    requireOwner();
    requests.removeIf(request -> request.collected);
    return Completion.all(requests, Waiter.nanos(timeout));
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
    requests.removeIf(request -> request.kind != RequestState.Kind.RECEIVE || request.isDone());
    requests.forEach(RequestState::cancel);
    Completion.untilAllDone(requests, Waiter.FOREVER, false);
  }

  private void requireOwner() {
    if (!owner.equals(Thread.currentThread())) {
      throw Errors.refuse(
          "RequestScope", ErrorClass.OTHER, "it belongs to thread \"" + owner.getName() + "\"");
    }
  }
}
