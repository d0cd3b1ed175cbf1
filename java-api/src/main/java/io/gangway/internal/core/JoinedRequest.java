package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request for several operations, which finishes when they all have. */
public final class JoinedRequest extends Request {
  private int open;
  private @Nullable RuntimeException firstFailure;

  private JoinedRequest(String operation, int parts) {
    super(operation, Kind.OTHER);
    open = parts;
  }

  /** Takes over requests that the program has not seen. */
  public static Request of(String operation, List<Request> parts) {
    try (Call unused = Call.openAnytime(operation)) {
      JoinedRequest joined = new JoinedRequest(operation, parts.size());
      for (Request part : parts) {
        part.collected = true;
        if (part.isDone()) {
          joined.partFinished(part);
        } else {
          part.follower = joined::partFinished;
        }
      }
      if (parts.isEmpty()) {
        joined.succeed(Status.EMPTY);
      }
      RequestScope.capture(joined);
      return joined;
    }
  }

  private void partFinished(Request part) {
    RuntimeException cause = firstFailure == null ? part.failure() : firstFailure;
    firstFailure = cause;
    open--;
    // Once the ranks are known to disagree, the other parts may never finish.
    boolean hopeless = cause instanceof MpiException e && e.errorClass() == ErrorClass.NOT_SAME;
    if (isDone() || (open > 0 && !hopeless)) {
      return;
    }
    if (cause == null) {
      succeed(Status.EMPTY);
    } else {
      fail(cause);
    }
  }
}
