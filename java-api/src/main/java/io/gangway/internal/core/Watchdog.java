package io.gangway.internal.core;

import io.gangway.bridge.SystemCalls;
import io.gangway.internal.report.CallSite;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Settings;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Reports calls that block for too long, while they are still blocked. */
public final class Watchdog implements Runnable {
  /** The process's totals at one moment. */
  private record Sample(long nanos, long pageFaults, long collectorMillis) {
    static Sample now() {
      long millis = 0;
      for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
        millis += Math.max(0, collector.getCollectionTime());
      }
      return new Sample(System.nanoTime(), SystemCalls.pageFaults(), millis);
    }
  }

  /** A call that began between the sample {@code before} and the time it was first seen. */
  private record Sighting(long call, Sample before, long seenNanos, boolean reported) {}

  private final long limitNanos;
  private final Thread thread = Host.daemon("gangway-watchdog", this);
  private Map<Caller, Sighting> sightings = new HashMap<>();
  private Sample previous = Sample.now();

  /** Starts watching. */
  public Watchdog(long limitNanos) {
    this.limitNanos = limitNanos;
    thread.start();
  }

  /** Starts watching a wait for other ranks at the end of the job, which has no time limit. */
  public static Watchdog forShutdown() {
    return new Watchdog(Settings.nanos("shutdown.timeout", 10_000_000_000L));
  }

  /** Stops watching. */
  public void stop() {
    thread.interrupt();
  }

  /** One line for each blocked thread, with its call site. Empty if there is none. */
  public static String blockedCalls() {
    StringBuilder lines = new StringBuilder();
    for (Caller caller : Caller.all()) {
      if (caller.blockedCall() != 0) {
        lines.append('\n').append(caller.describeThread()).append(" is blocked in ");
        lines.append(caller.describeCall()).append(CallSite.of(caller.thread()));
      }
    }
    return lines.toString();
  }

  @Override
  public void run() {
    long period = Math.max(1_000_000, Math.min(limitNanos / 10, 1_000_000_000));
    while (!thread.isInterrupted()) {
      LockSupport.parkNanos(period);
      Sample now = Sample.now();
      Map<Caller, Sighting> stillBlocked = new HashMap<>();
      for (Caller caller : Caller.all()) {
        long call = caller.blockedCall();
        if (call != 0) {
          stillBlocked.put(caller, follow(caller, call, now));
        }
      }
      sightings = stillBlocked;
      previous = now;
    }
  }

  private Sighting follow(Caller caller, long call, Sample now) {
    Sighting seen = sightings.get(caller);
    if (seen == null || seen.call != call) {
      return new Sighting(call, previous, now.nanos, false);
    }
    if (seen.reported || now.nanos - seen.seenNanos < limitNanos) {
      return seen;
    }
    String report =
        caller.describeThread()
            + " has been blocked for "
            + Notices.seconds(now.nanos - seen.seenNanos)
            + " in "
            + caller.describeCall()
            + "; since it began: "
            + (now.pageFaults - seen.before.pageFaults)
            + " page faults, "
            + (now.collectorMillis - seen.before.collectorMillis)
            + " ms in the collector"
            + CallSite.of(caller.thread());
    if (caller.blockedCall() == call) {
      Notices.print(report);
    }
    return new Sighting(call, seen.before, seen.seenNanos, true);
  }
}
