package io.gangway.internal.verify;

import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.OtherThreads;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Event;
import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Wait;
import io.gangway.internal.judge.Link;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The thread that flushes this rank's events, and tells the judge when only a message can wake the
 * rank: each of the program's threads is then in an MPI wait with no time limit, or has used no CPU
 * time while it waits for another thread.
 */
final class Stillness implements Runnable {
  private static final long FLUSH_NANOS = 10_000_000;
  private static final int FLUSHES_PER_LOOK = 20;

  /** A thread that has just been woken still looks asleep, so one look is not enough. */
  private static final int LOOKS = 4;

  private static final int LOOKS_BEFORE_HINT = 50;

  /** Equal pictures with no event between them mean that nothing has happened. */
  private record Picture(Event.Stuck report, Map<Thread, Long> sleepers) {}

  private final Ledger ledger;
  private final Link link;
  private final Collection<Verifier> verifiers;
  private @Nullable Picture last;
  private int looks;
  private long quietSince;
  private int quietLooks;
  private boolean hinted;

  Stillness(Ledger ledger, Collection<Verifier> verifiers) {
    this.ledger = ledger;
    this.link = ledger.link;
    this.verifiers = verifiers;
  }

  @Override
  public void run() {
    for (long round = 1; link.isHeard(); round++) {
      Host.pause(FLUSH_NANOS);
      try {
        if (round % FLUSHES_PER_LOOK == 0) {
          look();
        }
        link.flush();
      } catch (OutOfMemoryError e) {
        // The program may yet free some memory.
        last = null;
      }
    }
  }

  private void look() {
    long events = link.events();
    quietLooks = events == quietSince ? quietLooks + 1 : 0;
    quietSince = events;
    verifiers.removeIf(verifier -> !verifier.thread.isAlive());
    Picture now = quietLooks == 0 ? null : picture();
    looks = now != null && now.equals(last) ? looks + 1 : 1;
    last = now;
    if (now != null && looks == LOOKS && link.tellUnlessAfter(events, now.report)) {
      // That event is no sign of life.
      quietSince = events + 1;
    }
  }

  /** Returns null if something other than a message may wake the rank. */
  private @Nullable Picture picture() {
    Set<Thread> waiting = new HashSet<>();
    List<Wait> waits = new ArrayList<>();
    for (Verifier verifier : verifiers) {
      Wait wait = verifier.currentWait();
      if (wait != null) {
        waiting.add(verifier.thread);
        waits.add(wait);
      }
    }
    hint(waits);
    List<RequestState> futures = ledger.withFutures();
    if (futures.size() != OpenRequests.FUTURES.get()) {
      return null;
    }
    for (RequestState request : futures) {
      List<Need> needs = new ArrayList<>();
      if (!ledger.addNeeds(request, needs) || needs.isEmpty()) {
        return null;
      }
      waits.add(new Wait(new Event.Place("a future", needs.get(0).place().site()), false, needs));
    }
    if (waits.isEmpty()) {
      return null;
    }
    ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
    Map<Thread, Long> sleepers = new HashMap<>();
    for (Map.Entry<Thread, StackTraceElement[]> each : Thread.getAllStackTraces().entrySet()) {
      Thread thread = each.getKey();
      if (!waiting.contains(thread) && !isSpare(thread, each.getValue())) {
        Thread.State state = thread.getState();
        if (state != Thread.State.WAITING && state != Thread.State.BLOCKED) {
          return null;
        }
        sleepers.put(thread, clocks.getThreadCpuTime(thread.getId()));
      }
    }
    return new Picture(new Event.Stuck(waits, ledger.claimIds()), sleepers);
  }

  /** Whether the thread is not the program's, or belongs to a pool and has no task. */
  private static boolean isSpare(Thread thread, StackTraceElement[] stack) {
    if (thread.getName().equals("gangway-callback")) {
      return has(stack, "Callbacks$Worker.awaitCall");
    }
    return OtherThreads.isService(thread)
        || thread.getName().equals("gangway-test-control")
        || (thread.getState() == Thread.State.TIMED_WAITING
            && (has(stack, "ForkJoinPool.awaitWork") || has(stack, "ThreadPoolExecutor.getTask"))
            && !has(stack, "DelayedWorkQueue"));
  }

  private static boolean has(StackTraceElement[] stack, String method) {
    return Arrays.stream(stack)
        .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).contains(method));
  }

  /** A wait that verifying itself brings about must not hang in silence where no proof is found. */
  private void hint(List<Wait> waits) {
    if (hinted || quietLooks < LOOKS_BEFORE_HINT || Debugging.isOn()) {
      return;
    }
    for (Wait wait : waits) {
      for (Need need : wait.needs()) {
        if (!hinted && (need.role() == Event.Role.SEND || need.role() == Event.Role.COLLECTIVE)) {
          hinted = true;
          Notices.print(
              need.place().function()
                  + " at "
                  + need.place().site()
                  + " has waited 10 s. With GANGWAY_VERIFY, a send waits for its receive and a"
                  + " collective for all its ranks. If they are only late, all is well. If this"
                  + " never ends, the program relies on buffering, and a thread that still runs"
                  + " keeps that from being proven: use sendAsync or sendReceive.");
        }
      }
    }
  }
}
