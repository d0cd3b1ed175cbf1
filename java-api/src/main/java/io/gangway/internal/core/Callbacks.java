package io.gangway.internal.core;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the completions of futures away from the gate and the engine.
 *
 * <p>A callback may wait for a later one, so the number of threads can have no limit. A few start
 * on demand, and one more whenever the queue has stood still for a while. A callback that throws
 * {@link OutOfMemoryError} runs again later, so each must be safe to repeat.
 */
public final class Callbacks {
  private static final Pool POOL =
      new Pool(Thread::new, Gate::isWanted, TimeUnit.SECONDS.toNanos(10));

  private Callbacks() {}

  /** Leaves callbacks to {@link #runDue}, for jobs in which only one thread may call MPI. */
  public static void keepOnCallersThread() {
    POOL.keepOnCallersThread();
  }

  /** Returns the callback in a form that {@link #submit} takes even when the heap is full. */
  public static Runnable prepare(Runnable callback) {
    return POOL.prepare(callback);
  }

  /** Queues a callback. Never waits for one, and allocates nothing if it was prepared. */
  public static void submit(Runnable callback) {
    POOL.submit(callback);
  }

  /** Runs the callbacks that no other thread will. Do not hold the gate. */
  public static void runDue() {
    POOL.runDue();
  }

  /** Whether no callback is queued or running. */
  public static boolean isIdle() {
    return POOL.isIdle();
  }

  /** A callback with its link in the queue. */
  private static final class Entry implements Runnable {
    private final Runnable callback;
    private @Nullable Entry next;
    private boolean queued;

    Entry(Runnable callback) {
      this.callback = callback;
    }

    @Override
    public void run() {
      callback.run();
    }
  }

  /**
   * The queue and its threads. Nothing allocates under this object's lock, so its holder never
   * waits for a collection. One lasting thread, the starter, makes the workers: it tries again
   * after a failure, which a submitter could not.
   */
  static final class Pool {
    /** How many workers start without delay. */
    static final int EAGER = 16;

    /** How long the queue stands still before it gets a further worker. */
    private static final long PATIENCE_NANOS = 5_000_000;

    /** The pause after a lack of memory, since every attempt costs a full collection. */
    private static final long RETRY_NANOS = 50_000_000;

    private final ThreadFactory factory;
    private final BooleanSupplier gateIsWanted;
    private final long keepAliveNanos;
    private volatile boolean onCallersThread;
    private volatile @Nullable Thread starter;

    // Written under the lock.
    private volatile int unfinished;
    private @Nullable Entry first;
    private @Nullable Entry last;
    private long taken;
    private int workers;

    /** The worker that became idle last. Work goes to it, so that the surplus ones end. */
    private @Nullable Worker idle;

    /** Whether a worker is on its way to the queue. It summons the next if it leaves work there. */
    private boolean summoned;

    /** Whether the starter will look at the queue again unasked. */
    private boolean watched;

    Pool(ThreadFactory factory, BooleanSupplier gateIsWanted, long keepAliveNanos) {
      this.factory = factory;
      this.gateIsWanted = gateIsWanted;
      this.keepAliveNanos = keepAliveNanos;
    }

    void keepOnCallersThread() {
      onCallersThread = true;
    }

    boolean isIdle() {
      return unfinished == 0;
    }

    Runnable prepare(Runnable callback) {
      if (starter == null && !onCallersThread) {
        synchronized (Pool.class) {
          if (starter == null) {
            starter = start(this::startWorkers, "gangway-starter");
          }
        }
      }
      return new Entry(callback);
    }

    void submit(Runnable callback) {
      enqueue((Entry) (callback instanceof Entry ? callback : prepare(callback)));
    }

    void runDue() {
      if (onCallersThread) {
        for (Entry entry = take(); entry != null; entry = take()) {
          run(entry);
        }
      }
    }

    private void run(Entry entry) {
      try {
        entry.run();
      } catch (OutOfMemoryError e) {
        if (onCallersThread) {
          enqueue(entry);
          throw e;
        }
        pause(RETRY_NANOS);
        enqueue(entry);
      } finally {
        synchronized (this) {
          unfinished--;
        }
      }
    }

    private synchronized void enqueue(Entry entry) {
      if (!entry.queued) {
        entry.queued = true;
        if (last == null) {
          first = entry;
        } else {
          last.next = entry;
        }
        last = entry;
        unfinished++;
        summon();
      }
    }

    private synchronized @Nullable Entry take() {
      Entry entry = first;
      if (entry != null) {
        first = entry.next;
        last = first == null ? null : last;
        entry.next = null;
        entry.queued = false;
        taken++;
        summon();
      }
      return entry;
    }

    private void summon() {
      if (first == null || summoned || onCallersThread) {
        return;
      }
      Worker worker = idle;
      if (worker != null) {
        idle = worker.nextIdle;
        worker.called = true;
        summoned = true;
        LockSupport.unpark(worker.thread);
      } else if (workers < EAGER || !watched) {
        LockSupport.unpark(starter);
      }
    }

    private Thread start(Runnable task, String name) {
      Thread thread = factory.newThread(task);
      thread.setName(name);
      thread.setDaemon(true);
      thread.start();
      return thread;
    }

    private void startWorkers() {
      while (true) {
        try {
          watchQueue();
        } catch (OutOfMemoryError e) {
          pause(RETRY_NANOS);
        }
      }
    }

    private void watchQueue() {
      long seen = -1;
      long movedAt = 0;
      while (true) {
        boolean atGate = gateIsWanted.getAsBoolean();
        long now = System.nanoTime();
        boolean starts;
        long rest;
        synchronized (this) {
          if (taken > seen || !watched) {
            seen = taken;
            movedAt = now;
          }
          watched = first != null;
          rest = watched ? PATIENCE_NANOS : Long.MAX_VALUE;
          // While threads queue for the gate, a further one would most likely just join them.
          long patience = atGate ? PATIENCE_NANOS * workers * workers : PATIENCE_NANOS;
          starts = watched && !summoned && (workers < EAGER || now - movedAt >= patience);
          if (starts) {
            summoned = true;
            workers++;
            // That the new worker takes a callback is no sign that the others move.
            seen++;
            movedAt = now;
          }
        }
        if (starts) {
          startWorker();
        }
        pause(rest);
      }
    }

    private void startWorker() {
      try {
        start(new Worker(), "gangway-callback");
      } catch (OutOfMemoryError e) {
        pause(RETRY_NANOS);
        synchronized (this) {
          workers--;
          summoned = false;
          summon();
        }
      }
    }

    private static void pause(long nanos) {
      // An interrupt would turn every later pause into a spin.
      boolean unused = Thread.interrupted();
      LockSupport.parkNanos(nanos);
    }

    private final class Worker implements Runnable {
      private @Nullable Thread thread;
      private @Nullable Worker nextIdle;

      /** Whether this is the summoned worker. */
      private boolean called = true;

      @Override
      public void run() {
        thread = Thread.currentThread();
        try {
          do {
            while (runNext()) {
              // One callback's interrupt is not meant for the next.
              boolean unused = Thread.interrupted();
            }
          } while (awaitCall());
        } finally {
          synchronized (Pool.this) {
            workers--;
            summon();
          }
        }
      }

      /** Runs a callback, or else joins the idle workers and returns false. */
      private boolean runNext() {
        Entry entry;
        synchronized (Pool.this) {
          summoned &= !called;
          called = false;
          entry = take();
          if (entry == null) {
            nextIdle = idle;
            idle = this;
            return false;
          }
        }
        Pool.this.run(entry);
        return true;
      }

      /** Waits to be summoned, or else leaves the idle workers and returns false. */
      private boolean awaitCall() {
        long deadline = System.nanoTime() + keepAliveNanos;
        while (true) {
          long left = deadline - System.nanoTime();
          synchronized (Pool.this) {
            if (called) {
              return true;
            }
            if (left <= 0) {
              leaveIdle();
              return false;
            }
          }
          pause(left);
        }
      }

      private void leaveIdle() {
        if (equals(idle)) {
          idle = nextIdle;
        }
        for (Worker other = idle; other != null; other = other.nextIdle) {
          if (equals(other.nextIdle)) {
            other.nextIdle = nextIdle;
          }
        }
      }
    }
  }
}
