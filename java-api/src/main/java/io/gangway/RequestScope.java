package io.gangway;

import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.report.Errors;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the requests that this thread starts while the scope is open.
 *
 * <pre>{@code
 * try (RequestScope scope = mpi.scope()) {
 *   world.receiveAsync(ghost, left, TAG);
 *   world.sendAsync(edge, right, TAG);
 *   computeInterior();
 *   scope.awaitAll();
 * }
 * }</pre>
 *
 * <p>Scopes nest, and a request belongs to the innermost. Only the opening thread may use one.
 */
public final class RequestScope implements AutoCloseable {
  private static final ThreadLocal<@Nullable RequestScope> INNERMOST = new ThreadLocal<>();

  /** Spares every start a look-up while no thread has a scope. */
  private static final AtomicInteger OPEN = new AtomicInteger();

  private final Thread owner = Thread.currentThread();
  private final @Nullable RequestScope outer = INNERMOST.get();
  private final List<Request> requests = new ArrayList<>();
  private int sweepAt = 64;
  private boolean closed;

  public RequestScope() {
    INNERMOST.set(this);
    OPEN.incrementAndGet();
  }

  /** Gives a request that the program has started to the calling thread's scope, if it has one. */
  public static void capture(Request request) {
    if (OPEN.get() != 0) {
      RequestScope scope = INNERMOST.get();
      if (scope != null) {
        scope.add(request);
      }
    }
  }

  private void add(Request request) {
    if (requests.size() == sweepAt) {
      requests.removeIf(old -> old.isDone() && (old.collected || old.failure() == null));
      sweepAt = Math.max(sweepAt, 2 * requests.size());
    }
    requests.add(request);
  }

  /** Waits for every request started so far, then throws the first failure not yet reported. */
  public void awaitAll() {
    awaitAll(ChronoUnit.FOREVER.getDuration());
  }

  /** Like {@link #awaitAll()}, but returns false once the time has passed. */
  public boolean awaitAll(Duration timeout) {
    requireOwner();
    requests.removeIf(request -> request.collected);
    return Request.awaitAll(timeout, requests.toArray(new Request[0]));
  }

  /**
   * Cancels the receives that are still open, so that none writes to its memory afterwards. Sends
   * and collectives cannot be cancelled, and go on in the background: waiting for them here would
   * hang the job when an exception is on its way.
   */
  @Override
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
    requests.removeIf(request -> request.kind != Request.Kind.RECEIVE || request.isDone());
    requests.forEach(Request::cancel);
    Completion.untilAllDone(requests.toArray(new Request[0]), Waiter.FOREVER, false);
  }

  private void requireOwner() {
    if (!owner.equals(Thread.currentThread())) {
      throw Errors.refuse(
          "RequestScope", ErrorClass.OTHER, "it belongs to thread \"" + owner.getName() + "\"");
    }
  }
}
