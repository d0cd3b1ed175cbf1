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
import io.gangway.internal.trace.PeruseRing;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.tracing.Tracer;
import io.gangway.internal.types.WireType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which a rank ends: by finishing, by aborting, or by the JVM's exit. */
public final class Shutdown extends Thread implements Thread.UncaughtExceptionHandler {
  private static final long CANCEL_NANOS = 1_000_000_000;

  private final Thread initialiser = Thread.currentThread();
  private final UncaughtExceptionHandler earlierHandler = initialiser.getUncaughtExceptionHandler();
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
    if (!finished) {
      Engine.stop();
      String blocked = Watchdog.blockedCalls();
      Notices.print(
          "exiting before Mpi.finish()" + (blocked.isEmpty() ? ", outside MPI" : ":" + blocked));
    }
  }

  public boolean isFinished() {
    return finished;
  }

  public void finish(CommHandle world, CommHandle self) {
    String operation = "MPI_Finalize";
    if (finished) {
      return;
    }
    if (!initialiser.equals(Thread.currentThread()) || Caller.current().holds() > 0) {
      throw Errors.refuse(
          operation,
          ErrorClass.OTHER,
          "only thread \"" + initialiser.getName() + "\" may finish MPI, and not from a callback");
    }
    Ending.runHooks();
    Tracer.finishing();
    Engine.stop();
    drain();
    try (Call call = Call.openAnytime(operation)) {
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
    Callbacks.POOL.runDue();
  }

  /** Polls until the open sends and collectives have finished, or the time is up. */
  private void drain() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < timeoutNanos) {
      try (Call unused = Call.openAnytime("MPI_Finalize")) {
        OpenRequests.poll(Backoff.watch(start) ? 1 : Waiter.POLLS);
        OpenRequests.sweep();
        if (!Gate.isAnyoneAway() && OpenRequests.snapshot().stream().allMatch(Shutdown::receives)) {
          return;
        }
      }
      Backoff.rest(start, timeoutNanos);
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
    while (System.nanoTime() - start < CANCEL_NANOS
        && left.stream().anyMatch(open -> receives(open) && !open.isDone())) {
      OpenRequests.poll(Waiter.POLLS);
      OpenRequests.sweep();
    }
    left.removeIf(request -> request.isDone() && !request.isCancelled());
    if (!left.isEmpty()) {
      Notices.list("finishing with requests that never completed", left);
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
