package io.gangway.internal.objects;

import io.gangway.SendMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.messages.MessageRequest;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * Blocking sends of encoded objects. An asynchronous receive of an object is a probe, which nothing
 * drives while its rank is in a blocking collective. A sender that waited for it could never join
 * that collective, so after a while the send goes on in the background, from its private copy.
 */
public final class ObjectSends {
  private static final long PATIENCE_NANOS = 100_000_000;
  private static final long MOST_BYTES = 256L << 20;

  /** The sends whose callers have gone on, oldest first. Guarded by the gate. */
  private static final List<RequestState> LEFT = new ArrayList<>();

  static {
    Ending.beforeFinish(ObjectSends::awaitAll);
  }

  private ObjectSends() {}

  public static void send(CommHandle comm, Span encoded, int peer, int tag) {
    MessageRequest request = Sends.request(comm, encoded, peer, tag, SendMode.STANDARD);
    Sends.start(request, comm, encoded, SendMode.STANDARD);
    if (Completion.await(request, PATIENCE_NANOS, false) || !leave(request)) {
      request.awaitUninterruptibly();
    }
  }

  /** Refuses once the earlier ones hold much memory, so that a slow receiver slows its sender. */
  private static boolean leave(RequestState request) {
    try (Call unused = Call.open(request.operation)) {
      LEFT.removeIf(RequestState::isDone);
      return LEFT.stream().mapToLong(earlier -> earlier.bytes).sum() < MOST_BYTES
          && LEFT.add(request);
    }
  }

  /** The program was told that these were sent, so they get no time limit. */
  private static void awaitAll() {
    List<RequestState> left;
    try (Call unused = Call.openAnytime("MPI_Finalize")) {
      LEFT.removeIf(RequestState::isDone);
      left = List.copyOf(LEFT);
    }
    if (!left.isEmpty()) {
      Watchdog watchdog = Watchdog.forShutdown();
      Completion.untilAllDone(left, Waiter.FOREVER, false);
      watchdog.stop();
    }
  }
}
