package io.gangway.internal.core;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs the completions of futures away from the gate and the engine. A callback may block for ever,
 * so a thread that starts one first makes sure that another is on its way for the rest.
 */
public final class Callbacks {
  private static final Queue<Runnable> DUE = new ConcurrentLinkedQueue<>();
  private static final AtomicBoolean SUMMONED = new AtomicBoolean();
  private static volatile boolean onCallersThread;

  private Callbacks() {}

  private static final class Pool {
    static final Executor THREADS =
        Executors.newCachedThreadPool(
            task -> {
              Thread thread = new Thread(task, "gangway-callback");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** Leaves callbacks to {@link #runDue}, for jobs in which only one thread may call MPI. */
  public static void keepOnCallersThread() {
    onCallersThread = true;
  }

  /** Queues a callback. Never blocks. */
  static void submit(Runnable callback) {
    DUE.add(callback);
    summon();
  }

  /** Runs the callbacks that no other thread will. Do not hold the gate. */
  public static void runDue() {
    if (onCallersThread) {
      drain();
    }
  }

  private static void summon() {
    if (!onCallersThread && SUMMONED.compareAndSet(false, true)) {
      try {
        Pool.THREADS.execute(
            () -> {
              SUMMONED.set(false);
              drain();
            });
      } catch (OutOfMemoryError e) {
        // There is no room for a thread now. The next callback tries again.
        SUMMONED.set(false);
        throw e;
      }
    }
  }

  private static void drain() {
    for (Runnable callback = DUE.poll(); callback != null; callback = DUE.poll()) {
      if (!DUE.isEmpty()) {
        summon();
      }
      callback.run();
    }
  }
}
