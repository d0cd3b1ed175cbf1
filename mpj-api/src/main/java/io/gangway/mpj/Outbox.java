package io.gangway.mpj;

import io.gangway.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sends that go on from a copy, after their calls have returned. */
public final class Outbox {
  /** Past this, a sender waits for its oldest message, so that a slow receiver slows it. */
  private static final long MOST_BYTES = 256L << 20;

  /** What each send counts as, beyond its data. */
  private static final long REQUEST_BYTES = 1024;

  private record Sent(Request request, long bytes, boolean buffered) {}

  private static final Deque<Sent> OPEN = new ArrayDeque<>();
  private static long heldBytes;

  private Outbox() {}

  static void add(Request request, long bytes, boolean buffered) {
    synchronized (OPEN) {
      OPEN.add(new Sent(request, bytes + REQUEST_BYTES, buffered));
      heldBytes += bytes + REQUEST_BYTES;
    }
    for (Request oldest = toAwait(); oldest != null; oldest = toAwait()) {
      oldest.await();
    }
  }

  private static @Nullable Request toAwait() {
    synchronized (OPEN) {
      while (!OPEN.isEmpty() && OPEN.element().request.isDone()) {
        heldBytes -= OPEN.remove().bytes;
      }
      if (heldBytes > MOST_BYTES) {
        OPEN.removeIf(sent -> sent.request.isDone());
        heldBytes = OPEN.stream().mapToLong(Sent::bytes).sum();
      }
      return heldBytes > MOST_BYTES && OPEN.size() > 1 ? OPEN.element().request : null;
    }
  }

  /** Waits for those that the program made with {@code Bsend}. */
  public static void awaitBuffered() {
    List<Request> requests;
    synchronized (OPEN) {
      requests = OPEN.stream().filter(Sent::buffered).map(Sent::request).toList();
    }
    Request.awaitAll(requests);
  }
}
