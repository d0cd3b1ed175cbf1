package io.gangway.internal.core;

import io.gangway.bridge.SystemCalls;
import io.gangway.internal.report.Host;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread that runs the progress step while the program is outside MPI. */
public final class Engine implements Runnable {
  private static final long TIME_SLICE_NANOS = 100_000;

  /** More calls than this between two looks mean that the program is communicating. */
  private static final int MANY_CALLS = 4;

  /** A message this long may move in pieces too small to notice after a sleep. */
  private static final long PIPELINED_BYTES = 256 * 1024;

  private static volatile @Nullable Engine running;

  private final Thread thread = new Thread(this, "gangway-progress");
  private final Pace pace;
  private volatile boolean urged;
  private int seenStirs = Activity.stirs();
  private int exclusions;
  private boolean retries;
  private boolean slept;
  private long sampledAt = System.nanoTime();

  private Engine(Pace pace) {
    this.pace = pace;
  }

  public static void start(Pace pace) {
    Engine engine = new Engine(pace);
    running = engine;
    engine.thread.setDaemon(true);
    engine.thread.start();
  }

  /** Tells the engine to end. Once the caller has taken the gate, it makes no further call. */
  public static void stop() {
    Engine engine = running;
    running = null;
    if (engine != null) {
      LockSupport.unpark(engine.thread);
    }
  }

  public static boolean isRunning() {
    return running != null;
  }

  /** Asks for a step soon, for a parked thread or a long transfer. */
  static void urge() {
    Engine engine = running;
    if (engine != null && !engine.urged) {
      engine.urged = true;
      LockSupport.unpark(engine.thread);
    }
  }

  /** Notes a send that the library may go on with though no request is open. Hold the gate. */
  public static void noteBuffered(long bytes) {
    Engine engine = running;
    if (engine != null && bytes >= PIPELINED_BYTES) {
      engine.pace.buffered(System.nanoTime());
    }
  }

  @Override
  public void run() {
    SystemCalls.requestTimeSlice(TIME_SLICE_NANOS);
    Caller caller = Caller.current();
    while (isRunning()) {
      long pause = pace.interval();
      try {
        pause = enter(caller) ? stepAndLeave(caller) : pauseWhileExcluded(sample(true));
      } catch (VirtualMachineError e) {
        // A shortage loses no outcome, and the program may yet free some memory.
      }
      slept = pause > 0;
      if (slept) {
        Host.pause(pause);
        Activity.wakeOnStir(null);
      } else if (Gate.isWanted() || Gate.isAnyoneAway()) {
        Thread.yield();
      }
    }
    Counters.ENGINE_CPU_NANOS.set(SystemCalls.threadCpuNanos());
  }

  /**
   * Counts the time since the last look, if the program is blocked in MPI, and returns the time.
   */
  private long sample(boolean blocked) {
    long now = System.nanoTime();
    Counters.BLOCKED_NANOS.addAndGet(blocked ? now - sampledAt : 0);
    sampledAt = now;
    return now;
  }

  private boolean enter(Caller caller) {
    if (Waiter.hasDriver()) {
      return false;
    }
    if (Gate.tryLock(caller)) {
      return true;
    }
    // The program's own calls move data, but complete nobody else's requests.
    if (Waiter.anyWaiting() || OpenRequests.anyFutures()) {
      Gate.lock(caller, "the library for pending futures and virtual threads");
      return true;
    }
    return false;
  }

  private long stepAndLeave(Caller caller) {
    try {
      if (!isRunning()) {
        return 0;
      }
      exclusions = 0;
      retries = false;
      sample(Waiter.anyWaiting());
      long cpuBefore = SystemCalls.threadCpuNanos();
      boolean moved = Poller.step();
      long cpu = SystemCalls.threadCpuNanos();
      Counters.ENGINE_CPU_NANOS.set(cpu);
      long now = System.nanoTime();
      int calls = takeCalls();
      if (calls > 0 || OpenRequests.size() > 0) {
        pace.busy(now);
      }
      if (urged) {
        urged = false;
        pace.urged(now);
      } else if (calls > MANY_CALLS && !Waiter.anyWaiting() && !OpenRequests.anyFutures()) {
        // The movement is the program's own, and following it would only take its core.
        return pace.interval();
      }
      if (moved) {
        pace.urged(now);
      }
      if (slept && (pace.mayHoldBuffered(now) || OpenRequests.mayHold(PIPELINED_BYTES))) {
        pace.listen(now);
      }
      long pause = pace.pause(now, cpu - cpuBefore);
      if (pace.isIdle()) {
        Activity.wakeOnStir(thread);
      }
      if (Poller.isMoving(now)) {
        return 0;
      }
      // A parked thread must wake as soon as one that polls for itself.
      return Waiter.anyWaiting() ? Math.min(pause, Backoff.LONGEST_NAP_NANOS) : pause;
    } catch (RuntimeException | Error e) {
      if (!RequestState.isShortage(e)) {
        fail(e);
      }
      return pace.interval();
    } finally {
      Gate.leave(caller);
    }
  }

  private long pauseWhileExcluded(long now) {
    exclusions++;
    retries = urged && !retries;
    if (retries) {
      // Whoever urged the engine is about to leave the gate.
      return Pace.SHORTEST_NANOS;
    }
    urged = false;
    if (exclusions > 2) {
      // If the program has stayed in one call, sleep until that call's end stirs the engine.
      Activity.wakeOnStir(seenStirs == Activity.stirs() ? thread : null);
    }
    if (takeCalls() == 0 && exclusions > 2) {
      return pace.heartbeat();
    }
    pace.busy(now);
    return pace.interval();
  }

  /** How many calls have stirred the library since the last look. */
  private int takeCalls() {
    int before = seenStirs;
    seenStirs = Activity.stirs();
    return (seenStirs - before) & Integer.MAX_VALUE;
  }

  /** Passes the failure to everyone who was relying on the engine. */
  private static void fail(Throwable failure) {
    running = null;
    Gate.failNextCall(failure);
    Waiter.wakeEveryone();
    for (RequestState request : OpenRequests.snapshot()) {
      RequestFuture future =
          request.follower instanceof RequestState whole ? whole.future : request.future;
      if (future != null) {
        Callbacks.POOL.submit(() -> future.completeExceptionally(failure));
      }
    }
  }
}
