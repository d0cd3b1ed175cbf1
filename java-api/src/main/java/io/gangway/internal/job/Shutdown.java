package io.gangway.internal.job;

import io.gangway.ErrorClass;
import io.gangway.bridge.JobCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Backoff;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Callbacks;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.Poller;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.messages.BatchHandle;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import io.gangway.internal.trace.PeruseRing;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.types.WireType;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The ways in which a rank ends: by finishing, by aborting, or by the JVM's exit. */
public final class Shutdown extends Thread implements Thread.UncaughtExceptionHandler {
  private static final String OPERATION = "MPI_Finalize";
  private static final long CANCEL_NANOS = 1_000_000_000;

  /** How long an exit waits for a shutdown hook of the program's to begin finishing. */
  private static final long HOOK_NANOS = 200_000_000;

  private final Thread initialiser = Thread.currentThread();
  private final UncaughtExceptionHandler earlierHandler = initialiser.getUncaughtExceptionHandler();
  private final Caller initialisersCalls = Caller.current();
  private final ReentrantLock finishing = new ReentrantLock();
  private final boolean finalizes;
  private final long timeoutNanos;
  private final @Nullable Departure departure;
  private @Nullable Watchdog watchdog;
  private volatile boolean finished;

  Shutdown(
      boolean finalizes,
      long timeoutNanos,
      @Nullable Watchdog watchdog,
      @Nullable Departure departure) {
    super("gangway-exit");
    this.finalizes = finalizes;
    this.timeoutNanos = timeoutNanos;
    this.watchdog = watchdog;
    this.departure = departure;
    initialiser.setUncaughtExceptionHandler(this);
    Runtime.getRuntime().addShutdownHook(this);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable cause) {
    Ending.dropBallast();
    try {
      if (!(earlierHandler instanceof ThreadGroup)) {
        earlierHandler.uncaughtException(thread, cause);
      }
    } finally {
      Ending.abort("thread \"" + thread.getName() + "\" threw, which ends the job", cause);
    }
  }

  /** The JVM's shutdown hook, as on {@code SIGTERM} or {@code System.exit}. It never calls MPI. */
  @Override
  public void run() {
    long start = System.nanoTime();
    while (!finished && mayYetFinish(System.nanoTime() - start)) {
      LockSupport.parkNanos(HOOK_NANOS / 100);
    }
    if (!finished) {
      Engine.stop();
      String blocked = Watchdog.blockedCalls();
      Notices.print(
          "exiting before Mpi.finish()" + (blocked.isEmpty() ? ", outside MPI" : ":" + blocked));
    }
  }

  /** The program's own hooks run beside this one. A blocked job must be reported without delay. */
  private boolean mayYetFinish(long waitedNanos) {
    return initialisersCalls.blockedCall() == 0
        && waitedNanos < HOOK_NANOS + (finishing.isLocked() ? timeoutNanos : 0);
  }

  public boolean isFinished() {
    return finished;
  }

  public void finish(CommHandle world, CommHandle self) {
    if (finished || finishing.isHeldByCurrentThread()) {
      return;
    }
    requireFinisher();
    finishing.lock();
    try {
      if (!finished) {
        end(world, self);
      }
    } finally {
      finishing.unlock();
    }
    Callbacks.POOL.runDue();
  }

  private void requireFinisher() {
    Caller caller = Caller.current();
    boolean allowed = Gate.admits(caller);
    if (caller.holds() > 0 || (!allowed && initialiser.equals(Thread.currentThread()))) {
      throw Errors.refuse(OPERATION, ErrorClass.OTHER, "MPI cannot finish inside a callback");
    }
    if (!allowed) {
      String only = "only thread \"" + initialiser.getName() + "\" may finish MPI";
      String cure = ": finish there, or set GANGWAY_THREAD_LEVEL=serialized";
      throw Errors.refuse(
          OPERATION, ErrorClass.OTHER, "below thread level SERIALIZED, " + only + cure);
    }
  }

  private void end(CommHandle world, CommHandle self) {
    Ending.runHooks();
    Observation.observer().finishing();
    Engine.stop();
    drain();
    try (Call call = Call.openAnytime(OPERATION)) {
      Throwable engineFailure = Gate.takeBackgroundFailure();
      if (engineFailure != null) {
        Notices.print("the progress engine failed", engineFailure);
      }
      if (finalizes) {
        UnreceivedMessages.beforeFinishing(world, self);
      }
      abandonWhatIsLeft();
      if (SendBuffer.isAttached() && watchdog == null) {
        // Detaching waits for the receivers, and cannot be given a time limit.
        watchdog = new Watchdog(timeoutNanos);
      }
      SendBuffer.detachAll(call);
      if (departure != null) {
        departure.awaitOthers();
      }
      Poller.stop();
      LateFrees.stop();
      BatchHandle.closeAll();
      PersistentHandle.closeAll();
      WireType.closeAll();
      StartupSettings.beforeFinalize();
      PeruseRing.stop();
      Gate.close(Ending.FINISHED);
      if (finalizes) {
        call.checkBlocking(JobCalls::finish);
      }
    }
    Recorder.finish();
    finished = true;
    if (watchdog != null) {
      watchdog.stop();
    }
    initialiser.setUncaughtExceptionHandler(earlierHandler);
  }

  /** Polls until all but the receives to be cancelled have finished, or the time is up. */
  private void drain() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < timeoutNanos || Debugging.isOn()) {
      try (Call unused = Call.openAnytime(OPERATION)) {
        OpenRequests.poll(Backoff.watch(start) ? 1 : Waiter.POLLS);
        OpenRequests.sweep();
        if (!Gate.isAnyoneAway()
            && OpenRequests.snapshot().stream().allMatch(open -> receives(open) && !open.freed)) {
          return;
        }
      }
      Backoff.rest(start, Waiter.FOREVER);
    }
  }

  private static void abandonWhatIsLeft() {
    if (Gate.isAnyoneAway()) {
      Notices.print("cannot finish while other threads are in MPI:" + Watchdog.blockedCalls());
      Ending.abort(1);
    }
    List<RequestState> left = OpenRequests.snapshot();
    left.forEach(RequestState::withdrawIfReceive);
    long start = System.nanoTime();
    while (left.stream().anyMatch(open -> receives(open) && !open.isDone())
        && (System.nanoTime() - start < CANCEL_NANOS || Debugging.isOn())) {
      OpenRequests.poll(Waiter.POLLS);
      OpenRequests.sweep();
      Backoff.rest(start, CANCEL_NANOS);
    }
    left.removeIf(request -> request.isDone() && !request.isCancelled());
    if (!left.isEmpty()) {
      Notices.list("finishing with requests that never completed", left);
    }
    if (left.stream().anyMatch(open -> receives(open) && open.freed)) {
      Notices.print(
          "a freed receive got no message in time, and a sender that comes later may hang: cancel"
              + " a receive that is not needed, or else raise GANGWAY_SHUTDOWN_TIMEOUT");
    }
    for (RequestState request : OpenRequests.snapshot()) {
      OpenRequests.abandon(request);
    }
    Ending.reportUnseenFailures();
  }

  private static boolean receives(RequestState request) {
    return request.kind == RequestState.Kind.RECEIVE;
  }
}
