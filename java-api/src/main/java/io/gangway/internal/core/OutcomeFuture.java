package io.gangway.internal.core;

import io.gangway.internal.report.Errors;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The future that an operation itself completes. It notes whether the program gave up on it, so
 * that a message which nobody came back for is reported.
 */
public abstract class OutcomeFuture<T extends @Nullable Object> extends DrivenFuture<T> {
  /** Whether its outcome is the operation's, and not one that the program has given it. */
  volatile boolean settled;

  /** The operation's failure, until the program has seen it. */
  private volatile @Nullable Throwable unreported;

  protected OutcomeFuture(RequestState request) {
    super(request);
  }

  protected final void settle(T value) {
    if (!isDone()) {
      settled = true;
    }
    end(value);
  }

  protected final void settleExceptionally(Throwable failure) {
    if (!isDone()) {
      unreported = failure;
      settled = true;
    }
    endExceptionally(failure);
  }

  @Override
  final void asked() {
    if (!isDone()) {
      request.forsaken |= getNumberOfDependents() == 0;
    } else if (settled) {
      request.forsaken = false;
      unreported = null;
    }
  }

  @Override
  public final <U> CompletableFuture<U> newIncompleteFuture() {
    if (settled || !isDone()) {
      request.forsaken = false;
    }
    return super.newIncompleteFuture();
  }

  /** Whether it has ended, and holds no failure that is yet to be thrown. */
  final boolean isOver() {
    return isDone() && (unreported == null || isCancelled());
  }

  /** Throws the operation's failure, unless the program has seen it. */
  final void report() {
    Throwable failure = unreported;
    unreported = null;
    if (failure != null && !isCancelled()) {
      throw Errors.unchecked(failure);
    }
  }
}
