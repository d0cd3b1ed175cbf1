package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time into MPI, and guards the runtime's own state.
 *
 * <p>Waiting threads form a queue whose head competes for the gate, and the shim's polling loops
 * end when they see that. Short calls may overtake the head for up to a millisecond, since a strict
 * order would cost a context switch per call.
 */
public final class Gate {
  /** The holder's id, 0, or {@link #LENT}. Java reaches this much faster than native memory. */
  private static final AtomicInteger HOLDER = new AtomicInteger();

  /**
   * Says that the native word names the holder, since a call with a pinned array cannot return to
   * Java to let others in. At all other times that word is not 0, so nobody can take it late.
   */
  private static final int LENT = 2;

  private static final int ASKING = 1;
  private static final int STARVING = 2;
  private static final long STARVING_NANOS = 1_000_000;
  private static final long PATIENCE_NANOS = 2 * STARVING_NANOS;
  private static final int SPINS = 50;

  private static final ReentrantLock QUEUE = new ReentrantLock(true);
  private static volatile @Nullable Thread head;

  /** The same as the native word, and quicker for Java to read. */
  private static volatile int wanted;

  private static volatile long stuckNanos = 10_000_000_000L;

  // Guarded by the gate.
  private static boolean restricted = true;
  private static @Nullable String closedBecause = "MPI has not been started: use Mpi.run";
  private static @Nullable Thread onlyThread;
  private static @Nullable Throwable backgroundFailure;
  private static @Nullable Runnable beforeBlocking;
  private static boolean multiple;
  private static int away;
  private static int lenders;

  private Gate() {}

  /** Takes the gate for an MPI call, or throws if the call is not allowed now. */
  public static Caller enter(String operation) {
    Caller caller = Caller.current();
    lock(caller, operation);
    if (restricted || caller.barred != null) {
      admitOrLeave(caller, operation);
    }
    return caller;
  }

  /**
   * Like {@link #lock}, but gives up when the time has passed or, if asked to, on an interrupt. It
   * always waits long enough for a call that does not block.
   */
  static boolean lockWithin(
      Caller caller, String operation, long timeoutNanos, boolean interruptible) {
    if (caller.holds == 0
        && (wanted == STARVING || !seize(caller))
        && !queue(caller, operation, Math.max(timeoutNanos, PATIENCE_NANOS), interruptible)) {
      return false;
    }
    caller.holds++;
    return true;
  }

  /**
   * Throws if this thread, which holds the gate, may not poll now. A wait that must go on, because
   * MPI is using the caller's memory, leaves the engine's failure to a later call.
   */
  static void admitToWait(Caller caller, String operation, boolean mayEnd) {
    if (restricted || caller.barred != null) {
      admit(caller, operation, mayEnd);
    }
  }

  /** Takes the gate whether or not MPI is running. */
  public static Caller lock(String operation) {
    Caller caller = Caller.current();
    lock(caller, operation);
    return caller;
  }

  static void lock(Caller caller, String operation) {
    if (caller.holds == 0 && (wanted == STARVING || !seize(caller))) {
      queue(caller, operation, Long.MAX_VALUE, false);
    }
    caller.holds++;
  }

  /** Takes the gate only if nobody holds or wants it. */
  static boolean tryLock(Caller caller) {
    if (caller.holds == 0 && (wanted != 0 || !seize(caller))) {
      return false;
    }
    caller.holds++;
    return true;
  }

  /** Takes the gate, unless another thread has it in a call that may block. */
  public static boolean lockUnlessBlocked(Caller caller, String operation) {
    boolean locked = tryLock(caller);
    while (!locked && blockedHolder() == null) {
      locked = lockWithin(caller, operation, 0, false);
    }
    return locked;
  }

  /** The thread that has the gate in a call that may block, if there is one. */
  static @Nullable Caller blockedHolder() {
    for (Caller holder : Caller.ALL) {
      if (isHeldBy(holder) && holder.blockedCall() != 0) {
        return holder;
      }
    }
    return null;
  }

  /** Undoes one {@link #enter} or {@link #lock}. */
  public static void leave(Caller caller) {
    if (--caller.holds == 0) {
      release();
    }
  }

  /**
   * Begins a call that may block and has no polled form. At {@code MULTIPLE} this gives up the gate
   * meanwhile. Pass the result to {@link #endBlocking}.
   */
  public static int beginBlocking(Caller caller, String operation, int peer, long bytes) {
    if (beforeBlocking != null) {
      Runnable task = beforeBlocking;
      beforeBlocking = null;
      task.run();
    }
    Observation.observer().blocking(operation);
    caller.block(operation, peer, Caller.NONE, bytes);
    int holds = caller.holds;
    if (multiple) {
      away++;
      caller.holds = 0;
      release();
    }
    return holds;
  }

  /** Runs the task once, before the next call that keeps others from polling. Hold the gate. */
  public static void beforeNextBlocking(Runnable task) {
    beforeBlocking = multiple ? null : task;
  }

  /** Ends what {@link #beginBlocking} began. */
  public static void endBlocking(Caller caller, int holds) {
    Observation.observer().unblocked();
    caller.unblock();
    if (multiple) {
      lock(caller, caller.operation);
      caller.holds = holds;
      away--;
    }
    Activity.stir();
  }

  static boolean isWanted() {
    return wanted != 0;
  }

  /** Whether other threads may call MPI during a blocking call. */
  public static boolean isMultiple() {
    return multiple;
  }

  /** Begins a call with a pinned array, in which the shim may lend the gate. Hold the gate. */
  public static void beginPinned(
      Caller caller, String operation, int peer, int tag, long bytes, boolean lends) {
    if (lends) {
      GateWords.Holder.set(caller.id);
      HOLDER.set(LENT);
      lenders++;
    }
    caller.block(operation, peer, tag, bytes);
    away++;
  }

  /** Ends what {@link #beginPinned} began. */
  public static void endPinned(Caller caller, boolean lent) {
    if (lent && --lenders == 0) {
      HOLDER.set(caller.id);
    }
    away--;
    caller.unblock();
    Activity.stir();
  }

  /** Whether a thread is in a blocking call outside the gate. Hold the gate. */
  public static boolean isAnyoneAway() {
    return away > 0;
  }

  /** Whether this thread has the gate. For reports from other threads. */
  static boolean isHeldBy(Caller caller) {
    int holder = HOLDER.get();
    return (holder == LENT ? GateWords.Holder.get() : holder) == caller.id;
  }

  /** Starts admitting calls: from every thread, or only from the given one. Hold the gate. */
  public static void open(boolean atMultiple, @Nullable Thread only, long reportAfterNanos) {
    multiple = atMultiple;
    onlyThread = only;
    stuckNanos = Math.min(stuckNanos, reportAfterNanos);
    closedBecause = null;
    restricted = only != null;
  }

  /** Refuses every later call. Hold the gate. */
  public static void close(String reason) {
    closedBecause = reason;
    restricted = true;
  }

  /** Whether MPI is running. Hold the gate. */
  public static boolean isOpen() {
    return closedBecause == null;
  }

  /** Makes the application's next call throw this failure of the engine. Hold the gate. */
  @SuppressWarnings("StaticAssignmentOfThrowable") // It is kept only until that call.
  static void failNextCall(Throwable failure) {
    backgroundFailure = failure;
    restricted = true;
  }

  /** Whether the rules on threads let this one call MPI. */
  public static boolean admits(Caller caller) {
    return caller.barred == null && (onlyThread == null || onlyThread.equals(caller.thread));
  }

  /** The engine's failure, if no call has thrown it yet. Hold the gate. */
  @SuppressWarnings("StaticAssignmentOfThrowable") // This clears it.
  public static @Nullable Throwable takeBackgroundFailure() {
    Throwable failure = backgroundFailure;
    backgroundFailure = null;
    restricted = closedBecause != null || onlyThread != null;
    return failure;
  }

  private static void admitOrLeave(Caller caller, String operation) {
    try {
      admit(caller, operation, true);
    } catch (RuntimeException | Error refusal) {
      leave(caller);
      throw refusal;
    }
  }

  private static void admit(Caller caller, String operation, boolean reportsFailure) {
    String reason = closedBecause != null ? closedBecause : caller.barred;
    if (reason == null && onlyThread != null && !onlyThread.equals(caller.thread)) {
      String only = "only thread \"" + onlyThread.getName() + "\" may call MPI";
      reason = "below thread level SERIALIZED, " + only;
    }
    Throwable cause = reason == null && reportsFailure ? takeBackgroundFailure() : null;
    if (cause != null) {
      reason = "the progress engine failed and has stopped: " + cause;
    }
    if (reason != null) {
      throw Errors.refuse(operation, ErrorClass.OTHER, reason, cause);
    }
  }

  private static void setWanted(int urgency) {
    wanted = urgency;
    GateWords.setWanted(urgency);
  }

  private static boolean seize(Caller caller) {
    return HOLDER.compareAndSet(0, caller.id)
        || (HOLDER.get() == LENT && GateWords.Holder.seize(caller.id));
  }

  private static void release() {
    // No fence: the head may miss this wake-up, and therefore parks only for short times.
    if (lenders == 0) {
      HOLDER.setRelease(0);
    } else {
      GateWords.Holder.set(0);
    }
    if (wanted != 0) {
      LockSupport.unpark(head);
    }
  }

  private static boolean queue(
      Caller caller, String operation, long limitNanos, boolean interruptible) {
    long since = System.nanoTime();
    for (boolean isHead = false; !isHead; ) {
      try {
        if (!becomeHead(limitNanos, interruptible)) {
          return false;
        }
        isHead = true;
      } catch (OutOfMemoryError e) {
        // A place in the queue needs memory, but its head needs none.
        LockSupport.parkNanos(STARVING_NANOS);
      }
    }
    boolean interrupted = false;
    boolean reported = false;
    try {
      head = caller.thread;
      for (long round = 0; !seize(caller); round++) {
        long waited = System.nanoTime() - since;
        if (waited > limitNanos || (interrupted && interruptible && waited > PATIENCE_NANOS)) {
          return false;
        }
        setWanted(waited > STARVING_NANOS ? STARVING : ASKING);
        if (round < SPINS) {
          Thread.onSpinWait();
        } else {
          interrupted |= Thread.interrupted();
          LockSupport.parkNanos(Math.min(20_000 + waited / 8, 5_000_000));
        }
        if (waited > stuckNanos && !reported) {
          reported = Watchdog.reportStuck(caller, operation, waited, QUEUE.getQueueLength());
        }
      }
      return true;
    } finally {
      setWanted(0);
      head = null;
      QUEUE.unlock();
      if (interrupted) {
        caller.thread.interrupt();
      }
    }
  }

  private static boolean becomeHead(long limitNanos, boolean interruptible) {
    if (limitNanos == Long.MAX_VALUE && !interruptible) {
      QUEUE.lock();
      return true;
    }
    boolean interrupted = Thread.interrupted();
    try {
      return QUEUE.tryLock(interrupted ? PATIENCE_NANOS : limitNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
