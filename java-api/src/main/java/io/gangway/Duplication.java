package io.gangway;

import io.gangway.internal.communicators.DuplicateRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request of {@link Constructors#duplicateAsync()}, which also gives the new communicator. */
public final class Duplication extends Request {

  private final DuplicateRequest request;
  private final Attributes copied;
  private @Nullable Communicator made;

  private Duplication(DuplicateRequest request, Attributes copied) {
    super(request);
    this.request = request;
    this.copied = copied;
  }

  static Duplication start(Communicator original, String operation, Map<String, String> hints) {
    // The duplicate gets the attributes as they are now, and callbacks may not run under the gate.
    Attributes copied = new Attributes(original.comm);
    original.attributes().copyTo(copied, () -> {});
    try {
      return new Duplication(DuplicateRequest.start(original.comm, operation, hints), copied);
    } catch (RuntimeException e) {
      copied.deleteAllThen(() -> {});
      throw e;
    }
  }

  /** Waits until the duplicate is ready, and returns it. Each call returns the same one. */
  public Communicator communicator() {
    await();
    synchronized (copied) {
      if (made == null) {
        made = new Communicator(request.made());
        made.attributes().takeOver(copied);
      }
      return made;
    }
  }
}
