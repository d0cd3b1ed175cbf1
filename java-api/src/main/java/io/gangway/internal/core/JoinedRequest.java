package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Statuses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request for several operations, which finishes when they all have. */
public final class JoinedRequest extends RequestState {
  final List<RequestState> parts;

  private int open;
  private @Nullable RuntimeException firstFailure;

  private JoinedRequest(String operation, List<RequestState> parts) {
    super(operation, Kind.OTHER);
    this.parts = parts;
    open = parts.size();
  }

  /** Takes over requests that the program has not seen. */
  public static RequestState of(String operation, List<RequestState> parts) {
    try (Call unused = Call.openAnytime(operation)) {
      JoinedRequest joined = new JoinedRequest(operation, parts);
      for (RequestState part : parts) {
        part.collected = true;
        if (part.isDone()) {
          part.markCollected();
          joined.partFinished(part);
        } else {
          part.follower = joined::partFinished;
        }
      }
      if (parts.isEmpty()) {
        joined.succeed(Statuses.EMPTY);
      }
      Scope.capture(joined);
      return joined;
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

  private void partFinished(RequestState part) {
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
