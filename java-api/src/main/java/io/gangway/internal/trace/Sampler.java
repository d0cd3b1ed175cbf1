package io.gangway.internal.trace;

import io.gangway.internal.report.Host;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** The thread that writes the sample ring: CPU time, page faults, collections and stacks. */
final class Sampler implements Runnable {
  static final long PERIOD_NANOS = 10_000_000;

  /** Each thread that is followed costs four system calls a period. */
  private static final int MOST_THREADS = 8;

  private static final long FIRST_STACK_NANOS = 250_000_000;
  private static final long LONGEST_STACK_PAUSE_NANOS = 10_000_000_000L;

  private final TraceFile file;
  private final Sites sites;
  private final List<Followed> followed = new CopyOnWriteArrayList<>();
  private final List<GarbageCollectorMXBean> collectors = new ArrayList<>();
  private final long[] collectedMillis;

  /** Under Serial and Parallel, a compiled loop has no safepoint, and would hold up the engine. */
  private final boolean loopsCanBeStopped;

  private long collectorsReadAt = System.nanoTime();
  private volatile boolean finished;

  private static final class Followed {
    final Track track;
    final ThreadUsage usage = new ThreadUsage();
    long since;
    long stackDue;

    Followed(Track track) {
      this.track = track;
    }
  }

  Sampler(TraceFile file, Sites sites) {
    this.file = file;
    this.sites = sites;
    boolean stoppable = true;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      String name = collector.getName();
      stoppable &= !name.equals("Copy") && !name.startsWith("PS ");
      // ZGC and Shenandoah report their concurrent work as cycles, apart from their pauses.
      if (!name.endsWith("Cycles")) {
        collectors.add(collector);
      }
    }
    loopsCanBeStopped = stoppable;
    collectedMillis = new long[collectors.size()];
    for (int i = 0; i < collectedMillis.length; i++) {
      collectedMillis[i] = collectors.get(i).getCollectionTime();
    }
  }

  void start() {
    sample();
    Host.daemon("gangway-sampler", this).start();
  }

  /** Samples the calling thread from now on, if there is room. */
  void follow(Track track) {
    boolean engine = track.thread.getName().equals("gangway-progress");
    if (followed.size() < MOST_THREADS && !engine && !Host.isVirtual(Thread.currentThread())) {
      followed.add(new Followed(track));
    }
  }

  /** Takes a last sample. The thread writes nothing after this has returned. */
  synchronized void finish() {
    sample();
    finished = true;
    for (Followed thread : followed) {
      thread.usage.close();
    }
  }

  @Override
  public void run() {
    while (!finished) {
      // An interrupt would turn every later pause into a spin.
      boolean unused = Thread.interrupted();
      LockSupport.parkNanos(PERIOD_NANOS);
      sample();
    }
  }

  private synchronized void sample() {
    if (finished) {
      return;
    }
    sampleCollectors();
    for (int i = followed.size() - 1; i >= 0; i--) {
      Followed thread = followed.get(i);
      if (thread.track.thread.isAlive()) {
        long now = System.nanoTime();
        thread.usage.sample(file.samples, now, thread.track.id);
        sampleStack(thread, now);
      } else {
        followed.remove(i).usage.close();
      }
    }
    file.setAlive(System.nanoTime());
  }

  private void sampleCollectors() {
    long from = collectorsReadAt;
    collectorsReadAt = System.nanoTime();
    for (int i = 0; i < collectedMillis.length; i++) {
      long millis = collectors.get(i).getCollectionTime();
      if (millis > collectedMillis[i]) {
        long head =
            Format.head(Format.COLLECTION, 0, file.definitions.name(collectors.get(i).getName()));
        long pause = (millis - collectedMillis[i]) * 1_000_000;
        file.samples.add(from, head, pause, 0, System.nanoTime(), 0);
        collectedMillis[i] = millis;
      }
    }
  }

  /** Places a thread that stays in one call, or outside MPI, at ever longer intervals. */
  private void sampleStack(Followed thread, long now) {
    Track track = thread.track;
    long since = track.since;
    if (since != thread.since) {
      thread.since = since;
      thread.stackDue = since + FIRST_STACK_NANOS;
    }
    if (now - thread.stackDue >= 0
        && (track.depth > 0
            || loopsCanBeStopped
            || track.thread.getState() != Thread.State.RUNNABLE)) {
      thread.stackDue = now + Math.min(now - since, LONGEST_STACK_PAUSE_NANOS);
      int site = sites.of(track.thread);
      if (site != 0 && track.since == since) {
        file.samples.add(
            now, Format.head(Format.STACK, track.id, 0), 0, 0, 0, Format.pair(0, site));
      }
    }
  }
}
