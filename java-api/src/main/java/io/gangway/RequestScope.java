package io.gangway;

import io.gangway.internal.core.Scope;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * Looks after the requests and the receives of objects that this thread starts while the scope is
 * open.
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
  private final Scope scope = new Scope();

  RequestScope() {}

  /** Waits for every request started so far, then throws the first failure not yet reported. */
  public void awaitAll() {
    awaitAll(ChronoUnit.FOREVER.getDuration());
  }

  /** Like {@link #awaitAll()}, but returns false once the time has passed. */
  public boolean awaitAll(Duration timeout) {
    return scope.awaitAll(timeout);
  }

  /**
   * Cancels the receives that are still open, so that none writes to its memory afterwards. Sends
   * and collectives cannot be cancelled, and go on in the background: waiting for them here would
   * hang the job when an exception is on its way.
   */
  @Override
  public void close() {
    scope.close();
  }
}
