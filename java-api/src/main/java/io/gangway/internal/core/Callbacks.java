package io.gangway.internal.core;

import io.gangway.internal.report.Host;
import java.util.Objects;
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
 *
 * <p>Nothing allocates under this object's lock, so its holder never waits for a collection. One
 * lasting thread, the starter, makes the workers: it tries again after a failure, which a submitter
 * could not.
 */
public final class Callbacks {
  public static final Callbacks POOL =
      new Callbacks(Thread::new, Gate::isWanted, TimeUnit.SECONDS.toNanos(10));

  /** How many workers start without delay. */
  static final int EAGER = 16;

  /** How long the queue stands still before it gets a further worker. */
  private static final long PATIENCE_NANOS = 5_000_000;

  private final ThreadFactory factory;
  private final BooleanSupplier gateIsWanted;
  private final long keepAliveNanos;
  private volatile boolean onCallersThread;
  private volatile @Nullable Thread starter;

  // Written under the lock.
  private volatile int unfinished;
  private final Link<Runnable> queue = new Link<>(null);
  private long taken;
  private int workers;

  /** The worker that became idle last is first. Work goes to it, so that the surplus ones end. */
  private final Link<Worker> idle = new Link<>(null);

  /** Whether a worker is on its way to the queue. It summons the next if it leaves work there. */
  private boolean summoned;

  /** Whether the starter will look at the queue again unasked. */
  private boolean watched;

  Callbacks(ThreadFactory factory, BooleanSupplier gateIsWanted, long keepAliveNanos) {
    this.factory = factory;
    this.gateIsWanted = gateIsWanted;
    this.keepAliveNanos = keepAliveNanos;
  }

  /** Leaves callbacks to {@link #runDue}, for jobs in which only one thread may call MPI. */
  public void keepOnCallersThread() {
    onCallersThread = true;
  }

  /** Whether no callback is queued or running. */
  boolean isIdle() {
    return unfinished == 0;
  }

  /** Returns the callback in a form that {@link #submit} takes even when the heap is full. */
  Link<Runnable> prepare(Runnable callback) {
    if (starter == null && !onCallersThread) {
      synchronized (Callbacks.class) {
        if (starter == null) {
          starter = start(this::startWorkers, "gangway-starter");
        }
      }
    }
    return new Link<>(callback);
  }

  /** Queues a callback, and never waits for one. */
  void submit(Runnable callback) {
    submit(prepare(callback));
  }

  /** Queues a prepared callback, unless it is queued already. This allocates nothing. */
  synchronized void submit(Link<Runnable> entry) {
    if (!entry.isLinked()) {
      entry.join(queue);
      unfinished++;
      summon();
    }
  }

  /** Runs the callbacks that no other thread will. Do not hold the gate. */
  public void runDue() {
    if (onCallersThread) {
      for (Link<Runnable> entry = take(); entry != null; entry = take()) {
        run(entry);
      }
    }
  }

  private void run(Link<Runnable> entry) {
    try {
      Objects.requireNonNull(entry.owner).run();
    } catch (OutOfMemoryError e) {
      if (onCallersThread) {
        submit(entry);
        throw e;
      }
      Host.pauseForMemory();
      submit(entry);
    } finally {
      synchronized (this) {
        unfinished--;
      }
    }
  }

  private synchronized @Nullable Link<Runnable> take() {
    if (!queue.isLinked()) {
      return null;
    }
    Link<Runnable> entry = queue.next();
    entry.leave();
    taken++;
    summon();
    return entry;
  }

  private void summon() {
    if (!queue.isLinked() || summoned || onCallersThread) {
      return;
    }
    Worker worker = idle.next().owner;
    if (worker != null) {
      worker.place.leave();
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
        Host.pauseForMemory();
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
        watched = queue.isLinked();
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
      Host.pause(rest);
    }
  }

  private void startWorker() {
    try {
      start(new Worker(), "gangway-callback");
    } catch (OutOfMemoryError e) {
      Host.pauseForMemory();
      synchronized (this) {
        workers--;
        summoned = false;
        summon();
      }
    }
  }

  private final class Worker implements Runnable {
    private final Link<Worker> place = new Link<>(this);
    private @Nullable Thread thread;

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
        synchronized (Callbacks.this) {
          workers--;
          summon();
        }
      }
    }

    /** Runs a callback, or else joins the idle workers and returns false. */
    private boolean runNext() {
      Link<Runnable> entry;
      synchronized (Callbacks.this) {
        summoned &= !called;
        called = false;
        entry = take();
        if (entry == null) {
          place.join(idle.next());
          return false;
        }
      }
      Callbacks.this.run(entry);
      return true;
    }

    /** Waits to be summoned, or else leaves the idle workers and returns false. */
    private boolean awaitCall() {
      long deadline = System.nanoTime() + keepAliveNanos;
      while (true) {
        long left = deadline - System.nanoTime();
        synchronized (Callbacks.this) {
          if (called) {
            return true;
          }
          if (left <= 0) {
            place.leave();
            return false;
          }
        }
        Host.pause(left);
      }
    }
  }
}
