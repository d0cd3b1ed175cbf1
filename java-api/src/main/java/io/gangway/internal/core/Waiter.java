package io.gangway.internal.core;

import io.gangway.Communicator;
import io.gangway.MpiInterruptedException;
import io.gangway.Request;
import io.gangway.internal.messages.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  /** A yield that takes this long has run another thread, which has work to do on this core. */
  private static final long CONTENDED_YIELD_NANOS = 500_000;

  private static final long NAP_NANOS = 50_000;
  private static final int NAPS = 64;

  private static final ThreadLocal<Waiter> CURRENT = new ThreadLocal<>();

  // Guarded by the gate.
  private static final List<Waiter> PARKED = new ArrayList<>();
  private static int parkedPlatformThreads;
  private static volatile @Nullable Waiter driver;
  private static volatile int waiting;

  /** Stands for all parked threads on a request that several wait for. */
  private static final Waiter EVERYONE = new Waiter(Caller.current());

  /** Lists for waits that must not allocate. */
  public final Request[] one = new Request[1];

  public final Request[] two = new Request[2];

  private final Caller caller;
  private @Nullable Request spareSend;
  private @Nullable Request spareReceive;
  private @Nullable Probe spareProbe;
  private int parkedAt = -1;
  private int cursor;
  private int napsLeft;

  private Waiter(Caller caller) {
    this.caller = caller;
  }

  public static Waiter current() {
    Waiter waiter = CURRENT.get();
    if (waiter == null) {
      waiter = new Waiter(Caller.current());
      CURRENT.set(waiter);
    }
    return waiter;
  }

  public static long nanos(Duration timeout) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** Whether some thread is polling for everyone. */
  public static boolean hasDriver() {
    return driver != null;
  }

  public static boolean anyWaiting() {
    return waiting > 0;
  }

  /** The index of the first unfinished request from {@code from} on, or the length. */
  public static int firstPending(Request[] requests, int from) {
    int index = from;
    while (index < requests.length && requests[index].isDone()) {
      index++;
    }
    return index;
  }

  public static void wake(Waiter waiter) {
    if (waiter.equals(EVERYONE)) {
      wakeEveryone();
    } else if (waiter.parkedAt >= 0) {
      LockSupport.unpark(waiter.caller.thread());
    }
  }

  public static void wakeEveryone() {
    for (Waiter parked : PARKED) {
      LockSupport.unpark(parked.caller.thread());
    }
  }

  /** A request for a blocking call of this thread, reused so that the call does not allocate. */
  public Request spare(String operation, Request.Kind kind) {
    Request request = kind == Request.Kind.SEND ? spareSend : spareReceive;
    if (request != null && request.isDone() && request.failure() == null) {
      request.reuse(operation, kind);
      return request;
    }
    request = new Request(operation, kind);
    if (kind == Request.Kind.SEND) {
      spareSend = request;
    } else {
      spareReceive = request;
    }
    return request;
  }

  /** Starts a probe that matches nothing, for a blocking call of this thread. */
  public Probe spareProbe(String operation, Communicator comm, int source, int tag) {
    if (spareProbe != null && spareProbe.isDone()) {
      spareProbe.reuse(operation, Request.Kind.RECEIVE);
      return spareProbe.begin(comm, source, tag);
    }
    spareProbe = Probe.start(operation, comm, source, tag, false);
    return spareProbe;
  }

  /**
   * Waits until all have finished, or else until one has that is not yet collected or none is left.
   * Returns false if the time passes first.
   */
  public boolean await(Request[] requests, boolean all, long timeoutNanos, boolean interruptible) {
    cursor = 0;
    Request awaited = awaited(requests, all);
    if (awaited == null) {
      return true;
    }
    String operation = awaited.operation;
    caller.block(operation, awaited.peer, awaited.tag, awaited.bytes);
    long start = System.nanoTime();
    boolean interrupted = false;
    boolean joined = false;
    try {
      long left = timeoutNanos;
      while (true) {
        boolean drives = true;
        if (Gate.lockWithin(
            caller, operation, timeoutNanos == FOREVER ? FOREVER : left, interruptible)) {
          try {
            if (!joined) {
              joined = true;
              countWaiting(1);
            }
            if (awaited(requests, all) != null) {
              Gate.admitToWait(caller, operation, interruptible);
              drives = takeTurn(requests, all, timeoutNanos == 0);
            }
            awaited = awaited(requests, all);
            if (awaited == null) {
              joined = false;
              resign(requests);
              return true;
            }
            caller.waitFor(awaited.operation, awaited.peer, awaited.tag, awaited.bytes);
          } finally {
            Gate.leave(caller);
          }
        }
        left = timeoutNanos - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        if (Thread.interrupted()) {
          interrupted = true;
          if (interruptible) {
            throw new MpiInterruptedException(operation);
          }
        }
        rest(drives, left);
      }
    } finally {
      caller.unblock();
      if (joined) {
        giveUp(requests, operation);
      }
      if (interrupted) {
        caller.thread().interrupt();
      }
    }
  }

  /** Resigns, or has another thread do that once the call that is holding the gate has ended. */
  private void giveUp(Request[] requests, String operation) {
    if (Gate.lockWithin(caller, operation, 0, false)) {
      resign(requests);
      Gate.leave(caller);
      return;
    }
    CURRENT.remove();
    Request[] awaited = requests.clone();
    Callbacks.submit(
        () -> {
          Caller deputy = Caller.current();
          Gate.lock(deputy, operation);
          resign(awaited);
          Gate.leave(deputy);
        });
  }

  /** A request that the wait still depends on, or null if the wait is over. */
  private @Nullable Request awaited(Request[] requests, boolean all) {
    cursor = firstPending(requests, cursor);
    if (!all) {
      for (Request request : requests) {
        if (request.isDone() && !request.collected) {
          return null;
        }
      }
    }
    return cursor < requests.length ? requests[cursor] : null;
  }

  /** Polls if it is this thread's turn, and otherwise arranges to be woken. */
  private boolean takeTurn(Request[] requests, boolean all, boolean once) {
    // Inside callNative this thread keeps the gate, so nobody else can poll for it.
    if (once || caller.holds() > 1) {
      OpenRequests.poll(1);
      return true;
    }
    if (driver == null && !(caller.isVirtual() && Engine.isRunning())) {
      driver = this;
    }
    if (equals(driver)) {
      unlist();
      if (OpenRequests.poll(POLLS) > 0) {
        napsLeft = 0;
      }
      return true;
    }
    if (parkedAt < 0) {
      parkedAt = PARKED.size();
      PARKED.add(this);
      parkedPlatformThreads += caller.isVirtual() ? 0 : 1;
    }
    for (int i = cursor; i < (all ? cursor + 1 : requests.length); i++) {
      Request request = requests[i];
      request.waiter = request.waiter == null || equals(request.waiter) ? this : EVERYONE;
    }
    if (driver == null) {
      Engine.urge();
    }
    return false;
  }

  private void rest(boolean drives, long leftNanos) {
    if (!drives) {
      LockSupport.parkNanos(Math.min(leftNanos, Long.MAX_VALUE / 2));
    } else if (napsLeft > 0 || caller.isVirtual()) {
      napsLeft = Math.max(0, napsLeft - 1);
      LockSupport.parkNanos(NAP_NANOS);
    } else {
      // On a core of its own this returns at once, and the wait is as quick as C's.
      long before = System.nanoTime();
      Thread.yield();
      if (System.nanoTime() - before > CONTENDED_YIELD_NANOS) {
        napsLeft = NAPS;
      }
    }
  }

  private void resign(Request[] requests) {
    countWaiting(-1);
    napsLeft = 0;
    if (parkedAt >= 0) {
      unlist();
      for (Request request : requests) {
        if (equals(request.waiter)) {
          request.waiter = null;
        }
      }
    }
    if (equals(driver)) {
      driver = null;
    }
    if (driver == null && !PARKED.isEmpty()) {
      handOver();
    }
    Activity.stir();
  }

  private static void handOver() {
    if (parkedPlatformThreads == 0 && Engine.isRunning()) {
      Engine.urge();
      return;
    }
    for (int i = PARKED.size() - 1; i >= 0; i--) {
      Caller next = PARKED.get(i).caller;
      if (!next.isVirtual() || parkedPlatformThreads == 0) {
        LockSupport.unpark(next.thread());
        return;
      }
    }
  }

  private void unlist() {
    if (parkedAt >= 0) {
      Waiter last = PARKED.remove(PARKED.size() - 1);
      if (!equals(last)) {
        PARKED.set(parkedAt, last);
        last.parkedAt = parkedAt;
      }
      parkedAt = -1;
      parkedPlatformThreads -= caller.isVirtual() ? 0 : 1;
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the gate.
  private static void countWaiting(int change) {
    waiting += change;
  }
}
