package io.gangway.internal.core;

import io.gangway.bridge.SystemCalls;
import io.gangway.internal.report.CallSite;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import io.gangway.internal.settings.Settings;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Reports calls that block for too long, or keep others out of MPI, while they still do. */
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

  private static final long KNOCK_NANOS = 1_000_000_000;

  /** Guarded by the gate. */
  private static boolean watchesProbes;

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

  public void stop() {
    thread.interrupt();
  }

  /** One line for each blocked thread, with its call site. Empty if there is none. */
  public static String blockedCalls() {
    StringBuilder lines = new StringBuilder();
    for (Caller caller : Caller.ALL) {
      if (caller.blockedCall() != 0) {
        lines.append('\n').append(caller.describeThread()).append(" is blocked in ");
        lines.append(caller.describeCall()).append(CallSite.of(caller.thread));
      }
    }
    return lines.toString();
  }

  /** If a blocked call holds the gate, tells why a thread is stuck and what cures it. */
  static boolean reportStuck(Caller stuck, String operation, long nanos, int othersWaiting) {
    Caller holder = Gate.blockedHolder();
    if (holder == null || Debugging.isOn()) {
      return false;
    }
    String who = stuck.describeThread() + " has waited " + Notices.seconds(nanos);
    String behind = othersWaiting > 0 ? ", with " + othersWaiting + " more behind it," : "";
    String why = " because " + holder.describeThread() + " is in " + holder.describeCall();
    RequestState probe = OpenRequests.oldestProbe();
    String harm =
        probe == null
            ? ""
            : " Until that ends, "
                + probe
                + " gets no message and its callbacks do not run, so a rank that waits for either"
                + " cannot go on.";
    String cure =
        " Use that call's non-blocking form, or set GANGWAY_THREAD_LEVEL=multiple"
            + (probe == null || Engine.isRunning() ? "." : " and GANGWAY_PROGRESS=auto.");
    String effect = ", which keeps other threads out of MPI." + harm + cure;
    Notices.print(
        who + " to call " + operation + behind + why + effect + CallSite.of(holder.thread));
    return true;
  }

  /**
   * Without an engine, nobody waits at the gate for a pending probe, and so nobody reports a call
   * that starves it. This starts a thread that does only that. Hold the gate.
   */
  public static void watchProbes() {
    if (!watchesProbes) {
      Host.daemon("gangway-watchdog", Watchdog::knock).start();
      watchesProbes = true;
    }
  }

  private static void knock() {
    while (true) {
      LockSupport.parkNanos(KNOCK_NANOS);
      if (OpenRequests.oldestProbe() != null) {
        Gate.leave(Gate.lock("the library for pending futures"));
      }
    }
  }

  @Override
  public void run() {
    long period = Math.max(1_000_000, Math.min(limitNanos / 10, 1_000_000_000));
    while (!thread.isInterrupted()) {
      LockSupport.parkNanos(period);
      Sample now = Sample.now();
      Map<Caller, Sighting> stillBlocked = new HashMap<>();
      for (Caller caller : Caller.ALL) {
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
    if (seen.reported || now.nanos - seen.seenNanos < limitNanos || Debugging.isOn()) {
      return seen;
    }
    String what = Notices.seconds(now.nanos - seen.seenNanos) + " in " + caller.describeCall();
    long faults = now.pageFaults - seen.before.pageFaults;
    long millis = now.collectorMillis - seen.before.collectorMillis;
    String report =
        "%s has been blocked for %s; since it began: %s page faults, %s ms in the collector%s"
            .formatted(caller.describeThread(), what, faults, millis, CallSite.of(caller.thread));
    if (caller.blockedCall() == call) {
      Notices.print(report);
    }
    return new Sighting(call, seen.before, seen.seenNanos, true);
  }
}
