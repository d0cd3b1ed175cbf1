package io.gangway;

import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.PeruseRing;
import io.gangway.internal.tracing.Channels;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The steps that each message takes inside an Open MPI that was configured with {@code
 * --enable-peruse}. Ask {@link Library#supports} for {@link Feature#PERUSE}.
 *
 * <pre>{@code
 * try (Peruse.Subscription events = Peruse.subscribe(world, System.out::println)) {
 *   exchangeHalos();
 * }
 * }</pre>
 *
 * <p>A large blocking receive first probes for its message, which PERUSE then calls unexpected.
 */
public final class Peruse {
  private static final String OPERATION = "PERUSE_Event_comm_register";
  private static final Set<Subscription> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Ending.beforeFinish(() -> OPEN.forEach(Subscription::close));
  }

  private Peruse() {}

  /** The events, named as in C without {@code PERUSE_COMM_}. */
  public enum Kind {
    /** The library has taken on a send or receive. */
    REQ_ACTIVATE,
    /** A receive has found its message in the unexpected queue. */
    REQ_MATCH_UNEX,
    /** A receive has begun to wait for its message. */
    REQ_INSERT_IN_POSTED_Q,
    /** A receive has stopped waiting. */
    REQ_REMOVE_FROM_POSTED_Q,
    /** The data has begun to move. */
    REQ_XFER_BEGIN,
    /** A further fragment has moved. */
    REQ_XFER_CONTINUE,
    /** All the data has moved. */
    REQ_XFER_END,
    /** The library is done with the operation. */
    REQ_COMPLETE,
    /** The caller has been told so. */
    REQ_NOTIFY,
    /** A message's envelope has come. */
    MSG_ARRIVED,
    /** No receive was waiting for it. */
    MSG_INSERT_IN_UNEX_Q,
    /** It has left the unexpected queue. */
    MSG_REMOVE_FROM_UNEX_Q,
    /** A receive was waiting for it. */
    MSG_MATCH_POSTED_REQ,
    /** The search for a waiting receive has begun. */
    SEARCH_POSTED_Q_BEGIN,
    /** That search has ended. */
    SEARCH_POSTED_Q_END,
    /** The search for an unexpected message has begun. Repeated probes give only the first. */
    SEARCH_UNEX_Q_BEGIN,
    /** That search has ended. */
    SEARCH_UNEX_Q_END
  }

  /**
   * One step of a message.
   *
   * @param kind which step
   * @param nanoTime when it happened, on the clock of {@link System#nanoTime}
   * @param id equal for the events of one send or receive, and then reused; 0 if there is none yet
   * @param isReceive whether this rank is on the receiving side
   * @param peer the other rank, or {@link Communicator#ANY_SOURCE}
   * @param tag the tag or {@link Communicator#ANY_TAG}; another negative one is the library's own
   * @param bytes the size, which for a receive is what was posted, and for a transfer its fragment
   */
  public record Event(
      Kind kind, long nanoTime, long id, boolean isReceive, int peer, int tag, long bytes) {}

  /**
   * Passes a communicator's events to a listener ({@code PERUSE_Event_comm_register}). The listener
   * runs on a thread of its own, in the events' order and some milliseconds after them, so it may
   * block or call MPI. If it throws, the subscription ends with a notice.
   */
  public static Subscription subscribe(Communicator communicator, Consumer<Event> listener) {
    Objects.requireNonNull(listener, "listener");
    Subscription subscription;
    try (Call call = Call.open(OPERATION)) {
      long handle = communicator.comm.live(call);
      Vendor.load().require(Feature.PERUSE, OPERATION);
      Channel channel = Channels.of(communicator.comm);
      LateFrees.stop();
      int error = PeruseRing.watch(channel, handle);
      if (error != 0) {
        throw call.refuse(ErrorClass.OTHER, "PERUSE refused " + communicator + " with " + error);
      }
      subscription = new Subscription(PeruseRing.read(channel), listener);
      OPEN.add(subscription);
    }
    subscription.thread.start();
    return subscription;
  }

  /** A listener's claim to events. {@link Mpi#finish} closes it. */
  public static final class Subscription implements AutoCloseable {
    private static final long PAUSE_NANOS = 2_000_000;
    private static final long OPEN_END = Long.MAX_VALUE;

    private final PeruseRing.Cursor cursor;
    private final Consumer<Event> listener;
    private final Thread thread = Host.daemon("gangway-peruse", this::deliver);
    private final Semaphore delivered = new Semaphore(0);
    private volatile long end = OPEN_END;

    private Subscription(PeruseRing.Cursor cursor, Consumer<Event> listener) {
      this.cursor = cursor;
      this.listener = listener;
    }

    /**
     * How many events were overwritten because the listener fell behind: the library never waits
     * for it. Some of them may have been other communicators'.
     */
    public long lost() {
      return cursor.lost;
    }

    /**
     * Ends the subscription, and waits until the listener has had the events up to now. It does not
     * wait if it is called by the listener, or within {@link Mpi#callNative}.
     */
    @Override
    public void close() {
      try (Call unused = Call.openAnytime("PERUSE_Event_deactivate")) {
        if (OPEN.remove(this)) {
          end = cursor.written();
          PeruseRing.release();
        }
      }
      if (!thread.equals(Thread.currentThread()) && Caller.current().holds() == 0) {
        LockSupport.unpark(thread);
        delivered.acquireUninterruptibly();
        delivered.release();
      }
    }

    private void deliver() {
      try {
        while (true) {
          long last = end;
          if (!cursor.advance(Math.min(last, cursor.written()), listener)) {
            if (last != OPEN_END) {
              return;
            }
            Host.pause(PAUSE_NANOS);
          }
        }
      } catch (RuntimeException | Error e) {
        Notices.print("a PERUSE listener threw, and gets no more events", e);
      } finally {
        delivered.release();
      }
    }
  }
}
