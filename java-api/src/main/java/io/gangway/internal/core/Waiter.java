package io.gangway.internal.core;

import io.gangway.internal.report.Values;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread's long wait for requests. One waiting thread, the driver, polls for all of them and
 * gives up the gate between rounds; the others park until their requests finish or it is their turn
 * to drive. Virtual threads leave the driving to the engine, which frees their carriers.
 */
public final class Waiter {
  public static final long FOREVER = Long.MAX_VALUE;

  /** Polls in one visit to the shim: long enough for a short message's round trip. */
  public static final int POLLS = 1024;

  // The parked waiters. Guarded by the gate.
  private static final Link<Waiter> PLATFORM = new Link<>(null);
  private static final Link<Waiter> VIRTUAL = new Link<>(null);

  /** Stands for all the threads that wait for one request. */
  private static final Waiter EVERYONE = new Waiter(null);

  private static volatile @Nullable Waiter driver;
  private static volatile int waiting;

  /** How long a joiner waits for the gate, where the engine can take over from it. */
  private static final long JOINER_PATIENCE_NANOS = 20_000_000;

  /** The future that this thread waits for, if any. The wait ends if the program ends that. */
  @Nullable RequestFuture future;

  final Finder finder = new Finder();

  private final @Nullable Caller caller;
  private final Link<Waiter> place = new Link<>(this);
  private final Backoff backoff = new Backoff();
  private final List<RequestState> own = Arrays.asList(new RequestState[1]);

  /** The first request that may be unfinished. */
  private int cursor;

  /** Whether the requests of a wait for any need no new look, since they would wake this. */
  private boolean watching;

  private boolean enlisted;

  Waiter(@Nullable Caller caller) {
    this.caller = caller;
  }

  public static long nanos(Duration timeout) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** Whether some thread is polling for everyone. */
  static boolean hasDriver() {
    return driver != null;
  }

  static boolean anyWaiting() {
    return waiting > 0;
  }

  /** The request as a list, which lasts until the next call and allocates nothing. */
  List<RequestState> listOf(RequestState request) {
    own.set(0, request);
    return own;
  }

  /** Tells this waiter that one of its requests has finished. Hold the gate. */
  void wake() {
    if (caller == null) {
      wakeEveryone();
      return;
    }
    watching = false;
    if (place.isLinked()) {
      LockSupport.unpark(caller.thread);
    }
  }

  static void wakeEveryone() {
    wakeAll(PLATFORM);
    wakeAll(VIRTUAL);
    Waiter current = driver;
    if (current != null) {
      current.wake();
    }
  }

  private static void wakeAll(Link<Waiter> ring) {
    for (Link<Waiter> link = ring.next(); link.owner != null; link = link.next()) {
      link.owner.wake();
    }
  }

  /**
   * Waits until all have finished, or else until one has that is not yet collected or none is left.
   * Returns false if the time passes first.
   */
  boolean await(
      List<RequestState> requests, boolean all, long timeoutNanos, boolean interruptible) {
    Caller me = Objects.requireNonNull(caller);
    cursor = 0;
    watching = false;
    RequestState awaited = awaited(requests, all);
    if (awaited == null) {
      return true;
    }
    String operation = awaited.operation;
    me.block(operation, awaited.peer, awaited.tag, awaited.bytes);
    long start = System.nanoTime();
    backoff.begin(start);
    boolean interrupted = false;
    boolean joined = false;
    try {
      long left = timeoutNanos;
      while (true) {
        boolean drives = true;
        // At the gate a joiner could not see its future time out.
        boolean yields = future != null && Engine.isRunning();
        long patience = timeoutNanos == FOREVER ? FOREVER : left;
        patience = yields ? Math.min(patience, JOINER_PATIENCE_NANOS) : patience;
        if (Gate.lockWithin(me, operation, patience, interruptible)) {
          try {
            if (!joined) {
              joined = true;
              countWaiting(1);
            }
            awaited = awaited(requests, all);
            if (awaited != null) {
              Gate.admitToWait(me, operation, interruptible);
              drives = takeTurn(me, requests, awaited, all, left);
              awaited = awaited(requests, all);
            }
            if (awaited == null) {
              joined = false;
              resign(requests);
              return true;
            }
            me.waitFor(awaited.operation, awaited.peer, awaited.tag, awaited.bytes);
          } finally {
            Gate.leave(me);
          }
        } else if (yields) {
          return false;
        }
        left = timeoutNanos - (System.nanoTime() - start);
        if (left <= 0 || (future != null && future.isEnding())) {
          return false;
        }
        if (Thread.interrupted()) {
          interrupted = true;
          if (interruptible) {
            throw Values.maker().interrupted(operation);
          }
        }
        rest(drives, left);
      }
    } finally {
      me.unblock();
      if (joined) {
        giveUp(me, requests, operation);
      }
      if (interrupted) {
        me.thread.interrupt();
      }
    }
  }

  private void rest(boolean drives, long leftNanos) {
    if (drives) {
      backoff.rest(leftNanos);
    } else {
      LockSupport.parkNanos(Math.min(leftNanos, Long.MAX_VALUE / 2));
    }
  }

  /** Resigns, or has another thread do that once the call that is holding the gate has ended. */
  private void giveUp(Caller me, List<RequestState> requests, String operation) {
    if (Gate.lockWithin(me, operation, 0, false)) {
      resign(requests);
      Gate.leave(me);
      return;
    }
    me.waiter = new Waiter(me);
    List<RequestState> awaited = List.copyOf(requests);
    Callbacks.POOL.submit(
        () -> {
          try (Caller unused = Gate.lock(operation)) {
            resign(awaited);
          }
        });
  }

  /** A request that the wait still depends on, or null if the wait is over. */
  private @Nullable RequestState awaited(List<RequestState> requests, boolean all) {
    int size = requests.size();
    while (cursor < size && requests.get(cursor).isDone()) {
      cursor++;
    }
    for (int i = 0; !all && !watching && i < size; i++) {
      if (requests.get(i).isDone() && !requests.get(i).collected) {
        return null;
      }
    }
    return cursor < size ? requests.get(cursor) : null;
  }

  /** Polls if it is this thread's turn, and otherwise arranges to be woken. */
  private boolean takeTurn(
      Caller me, List<RequestState> requests, RequestState awaited, boolean all, long leftNanos) {
    // Inside callNative this thread keeps the gate, so nobody else can poll for it.
    boolean alone = me.holds() > 1;
    if (driver == null && !alone && !(me.isVirtual() && Engine.isRunning())) {
      driver = this;
    }
    if (!all && !watching && !alone) {
      for (int i = cursor; i < requests.size(); i++) {
        enlist(requests.get(i));
      }
      watching = true;
    }
    if (alone || equals(driver)) {
      place.leave();
      backoff.idle = me.idle && waiting == 1 && OpenRequests.size() <= 1;
      drive(awaited, all, Profiler.waitPolls(backoff.polls(leftNanos), leftNanos));
      return true;
    }
    if (!place.isLinked()) {
      place.join(me.isVirtual() ? VIRTUAL : PLATFORM);
    }
    enlist(awaited);
    if (driver == null) {
      Engine.urge();
    }
    return false;
  }

  private void enlist(RequestState request) {
    enlisted = true;
    request.waiter = request.waiter == null || equals(request.waiter) ? this : EVERYONE;
  }

  private void drive(RequestState awaited, boolean all, int polls) {
    boolean listed = awaited.slot != RequestState.UNLISTED;
    boolean focused = all && listed && waiting == 1 && !OpenRequests.othersNeedPolls();
    if (listed) {
      OpenRequests.test(awaited, focused ? polls : 1);
    }
    int others = OpenRequests.poll(focused || awaited.isDone() ? 1 : polls);
    backoff.polled(others > 0 || awaited.isDone());
  }

  private void resign(List<RequestState> requests) {
    countWaiting(-1);
    place.leave();
    for (int i = cursor; enlisted && i < requests.size(); i++) {
      if (equals(requests.get(i).waiter)) {
        requests.get(i).waiter = null;
      }
    }
    enlisted = false;
    if (equals(driver)) {
      driver = null;
    }
    if (driver == null) {
      handOver();
    }
    Activity.stir();
  }

  private static void handOver() {
    Waiter next = (PLATFORM.isLinked() ? PLATFORM : VIRTUAL).next().owner;
    if (next != null && !PLATFORM.isLinked() && Engine.isRunning()) {
      Engine.urge();
    } else if (next != null) {
      next.wake();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the gate.
  private static void countWaiting(int change) {
    waiting += change;
  }
}
