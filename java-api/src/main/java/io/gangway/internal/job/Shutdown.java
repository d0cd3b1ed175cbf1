package io.gangway.internal.job;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Callbacks;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Poller;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.messages.Probe;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.WireType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The ways in which a rank ends: by finishing, by aborting, or by the JVM's exit. */
public final class Shutdown extends Thread implements Thread.UncaughtExceptionHandler {
  public static final String FINISHED = "MPI has finished";

  private static final int LISTED = 20;
  private static final long CANCEL_NANOS = 1_000_000_000;

  /** Time for the launcher to forward this rank's last words, which an abort may cut off. */
  private static final long FORWARDING_NANOS = 100_000_000;

  /** Requests that failed, until the program sees that. Guarded by the gate. */
  private static final Map<Request, RuntimeException> FAILED = new LinkedHashMap<>();

  private static final List<Runnable> HOOKS = new CopyOnWriteArrayList<>();

  private final Thread initialiser = Thread.currentThread();
  private final UncaughtExceptionHandler earlierHandler = initialiser.getUncaughtExceptionHandler();
  private final boolean finalizes;
  private final long timeoutNanos;
  private final @Nullable Departure departure;
  private @Nullable Watchdog watchdog;
  private volatile boolean finished;

  public Shutdown(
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

  /** Adds work for {@link #finish}, to run in reverse order while MPI still works. */
  public static void beforeFinish(Runnable hook) {
    HOOKS.add(0, hook);
  }

  public static void noteFailure(Request request, RuntimeException failure) {
    FAILED.keySet().removeIf(old -> old.collected || old.future != null);
    if (FAILED.size() < LISTED && request.follower == null) {
      FAILED.put(request, failure);
    }
  }

  /** Prints why, and ends every rank. */
  public static void abort(String reason, Throwable cause) {
    try {
      Notices.print(reason, cause);
    } finally {
      abort(1);
    }
  }

  public static void abort(int status) {
    Recorder.aborting();
    System.out.flush();
    System.err.flush();
    Engine.stop();
    // The gate may be held for ever, and ending the job matters more than taking turns.
    long deadline = System.nanoTime() + FORWARDING_NANOS;
    boolean holdsGate = false;
    while (System.nanoTime() - deadline < 0) {
      holdsGate = holdsGate || Gate.tryLock(Caller.current());
      LockSupport.parkNanos(FORWARDING_NANOS / 100);
    }
    if (!holdsGate || Gate.isOpen()) {
      JobCalls.abort(Constants.COMM_WORLD, status);
    }
    Runtime.getRuntime().halt(status);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable cause) {
    if (earlierHandler instanceof ThreadGroup) {
      abort("thread \"" + thread.getName() + "\" threw, which ends the job", cause);
    }
    try {
      earlierHandler.uncaughtException(thread, cause);
    } finally {
      abort("thread \"" + thread.getName() + "\" threw, which ends the job", cause);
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

  public void finish(Communicator world, Communicator self) {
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
    for (Runnable hook : HOOKS) {
      hook.run();
    }
    Tracing.finishing();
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
        departure.awaitOthers(self);
      }
      Poller.stop();
      PersistentRequest.closeAll();
      WireType.closeAll();
      StartupSettings.beforeFinalize();
      Tracing.beforeFinalize();
      Gate.close(FINISHED);
      if (finalizes) {
        call.checkBlocking(JobCalls::finish);
      }
    }
    Tracing.finish();
    finished = true;
    if (watchdog != null) {
      watchdog.stop();
    }
    initialiser.setUncaughtExceptionHandler(earlierHandler);
    Callbacks.runDue();
  }

  /** Polls until the open sends and collectives have finished, or the time is up. */
  private void drain() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < timeoutNanos) {
      try (Call unused = Call.openAnytime("MPI_Finalize")) {
        OpenRequests.poll(Waiter.POLLS);
        if (!Gate.isAnyoneAway() && !OpenRequests.anyOtherThan(Request.Kind.RECEIVE)) {
          return;
        }
      }
      Thread.yield();
    }
  }

  private static void abandonWhatIsLeft() {
    if (Gate.isAnyoneAway()) {
      Notices.print("cannot finish while other threads are in MPI:" + Watchdog.blockedCalls());
      abort(1);
    }
    List<Request> left = new ArrayList<>(Probe.snapshot());
    left.addAll(OpenRequests.snapshot());
    left.forEach(Request::withdrawIfReceive);
    long start = System.nanoTime();
    while (System.nanoTime() - start < CANCEL_NANOS
        && left.stream().anyMatch(open -> open.kind == Request.Kind.RECEIVE && !open.isDone())) {
      OpenRequests.poll(Waiter.POLLS);
    }
    left.removeIf(request -> request.isDone() && !request.status().isCancelled());
    if (!left.isEmpty()) {
      Notices.list("finishing with requests that never completed", left);
    }
    for (Request request : OpenRequests.snapshot()) {
      OpenRequests.abandon(request);
    }
    FAILED.forEach(
        (request, failure) -> {
          if (!request.collected && request.future == null) {
            Notices.print("nobody waited for " + request + ", which failed: " + failure);
          }
        });
  }
}
