package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Statuses;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request for several operations, which finishes when they all have. */
public final class JoinedRequest extends RequestState implements Consumer<RequestState> {
  final List<RequestState> parts;
  private int open;
  private @Nullable RuntimeException firstFailure;

  /** The parts need not have started until {@link #join}. */
  public JoinedRequest(String operation, List<RequestState> parts) {
    super(operation, Kind.OTHER);
    this.parts = parts;
    open = parts.size();
  }

  public static RequestState of(String operation, List<RequestState> parts) {
    return new JoinedRequest(operation, parts).join();
  }

  /** Takes over the parts, which the program has not seen. */
  public RequestState join() {
    try (Caller unused = Gate.lock(operation)) {
      for (int i = 0; i < parts.size(); i++) {
        RequestState part = parts.get(i);
        part.collected = true;
        if (part.isDone()) {
          part.markCollected();
          accept(part);
        } else {
          part.follower = this;
        }
      }
      if (parts.isEmpty()) {
        succeed(Statuses.EMPTY);
      }
      Scope.capture(this);
      return this;
    }
  }

  @Override
  public List<RequestState> parts() {
    return parts;
  }

  @Override
  protected void withdrawParts() {
    parts.forEach(RequestState::withdrawIfReceive);
  }

  /** A part has finished. */
  @Override
  public void accept(RequestState part) {
    RuntimeException cause = firstFailure == null ? part.failure() : firstFailure;
    firstFailure = cause;
    open--;
    // Once the ranks are known to disagree, the other parts may never finish.
    boolean hopeless = cause instanceof MpiException e && e.errorClass() == ErrorClass.NOT_SAME;
    if (isDone() || (open > 0 && !hopeless)) {
      return;
    }
    if (cause == null) {
      succeed(Statuses.EMPTY);
    } else {
      fail(cause);
    }
  }
}
