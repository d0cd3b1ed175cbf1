package io.gangway.internal.objects;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Request;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.job.Shutdown;
import io.gangway.internal.settings.Settings;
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
  private static final long DEFAULT_REPORT_NANOS = 10_000_000_000L;

  /** The sends whose callers have gone on, oldest first. Guarded by the gate. */
  private static final List<Request> LEFT = new ArrayList<>();

  static {
    Shutdown.beforeFinish(ObjectSends::awaitAll);
  }

  private ObjectSends() {}

  public static void send(Communicator comm, Data encoded, int peer, int tag) {
    Request request = comm.sendAsync(encoded, peer, tag);
    if (Completion.await(request, PATIENCE_NANOS, false) || !leave(request)) {
      Completion.await(request, Waiter.FOREVER, false);
      request.collect();
    }
  }

  /** Refuses once the earlier ones hold much memory, so that a slow receiver slows its sender. */
  private static boolean leave(Request request) {
    try (Call unused = Call.open(request.operation)) {
      LEFT.removeIf(Request::isDone);
      return LEFT.stream().mapToLong(earlier -> earlier.bytes).sum() < MOST_BYTES
          && LEFT.add(request);
    }
  }

  /** The program was told that these were sent, so they get no time limit. */
  private static void awaitAll() {
    Request[] left;
    try (Call unused = Call.openAnytime("MPI_Finalize")) {
      LEFT.removeIf(Request::isDone);
      left = LEFT.toArray(new Request[0]);
    }
    if (left.length > 0) {
      Watchdog watchdog = new Watchdog(Settings.nanos("shutdown.timeout", DEFAULT_REPORT_NANOS));
      Completion.untilAllDone(left, Waiter.FOREVER, false);
      watchdog.stop();
    }
  }
}
