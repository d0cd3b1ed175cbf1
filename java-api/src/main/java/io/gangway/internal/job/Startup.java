package io.gangway.internal.job;

import io.gangway.Communicator;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Library;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Progress;
import io.gangway.ProgressMode;
import io.gangway.ThreadLevel;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.Loader;
import io.gangway.internal.collectives.CollectiveCheck;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Callbacks;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Pace;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Poller;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.OverrunGuard;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.FailedStart;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.trace.TraceSettings;
import io.gangway.internal.tracing.Tracing;
import java.util.Map;

/** Loads and initialises MPI, and starts Gangway's runtime on it. */
public final class Startup {
  private static final String OPERATION = "MPI_Init_thread";
  private static final long DEFAULT_SHUTDOWN_NANOS = 10_000_000_000L;

  private static boolean attempted;

  private Startup() {}

  public static synchronized Mpi start(Map<String, String> settings, Map<String, String> variables) {
    if (attempted) {
      throw Errors.refuse(OPERATION, ErrorClass.OTHER, "MPI can start only once in a process");
    }
    try {
      Mpi mpi = attempt(settings, variables);
      FailedStart.forget();
      return mpi;
    } catch (RuntimeException | Error e) {
      FailedStart.note();
      throw e;
    }
  }

  private static Mpi attempt(Map<String, String> settings, Map<String, String> variables) {
    // Read every setting first: after MPI_Init, a failure would leave the other ranks waiting.
    Settings.override(settings);
    ThreadLevel wanted = Settings.choice("thread.level", ThreadLevel.SERIALIZED);
    ProgressMode progress = Settings.choice("progress", ProgressMode.AUTO);
    Pace pace = Pace.fromSettings();
    long watchdogNanos = Settings.nanos("watchdog", Long.MAX_VALUE);
    long shutdownNanos = Settings.nanos("shutdown.timeout", DEFAULT_SHUTDOWN_NANOS);
    TraceSettings trace = TraceSettings.read();
    Pinning.configure();
    OverrunGuard.configure();
    CollectiveCheck.configure();
    StartupSettings.beforeLoad(Settings.text("profile"), variables);
    Library.load(Settings.text("libmpi"));
    attempted = true;

    Mpi mpi;
    try (Call call = Call.openAnytime(OPERATION)) {
      boolean ours = initialise(call, wanted);
      Block provided = call.out();
      call.check(JobCalls.queryThread(provided.address()));
      ThreadLevel granted = ThreadLevel.ofCode(provided.asInt());
      ThreadLevel level = granted.compareTo(wanted) < 0 ? granted : wanted;
      boolean oneThread = level.compareTo(ThreadLevel.SERIALIZED) < 0;
      if (oneThread) {
        Callbacks.keepOnCallersThread();
        progress = progress == ProgressMode.AUTO ? ProgressMode.MANUAL : progress;
      }
      Datatype.bind();
      Op.bind();
      OverrunGuard.start();
      Gate.open(
          level == ThreadLevel.MULTIPLE, oneThread ? Thread.currentThread() : null, watchdogNanos);
      Communicator world = Communicator.predefined(Constants.COMM_WORLD, "the world communicator");
      Communicator self = Communicator.predefined(Constants.COMM_SELF, "the self communicator");
      requireMatchingLauncher(world.size());
      Notices.setRank(world.rank());
      Counters.start(world.size());
      Tracing.start(trace, world, self, progress);
      if (level != wanted && world.rank() == 0) {
        noteLowerLevel(wanted, level, oneThread);
      }
      if (progress != ProgressMode.OFF) {
        Poller.start(self);
      }
      Watchdog watchdog = watchdogNanos == Long.MAX_VALUE ? null : new Watchdog(watchdogNanos);
      Departure departure = ours ? Departure.announce(world) : null;
      Shutdown shutdown = new Shutdown(ours, shutdownNanos, watchdog, departure);
      mpi = new Mpi(world, self, level, new Progress(progress), shutdown);
    }
    if (progress == ProgressMode.AUTO) {
      Engine.start(pace);
    }
    StartupSettings.afterInit(mpi.world().rank());
    return mpi;
  }

  /** Initialises MPI unless native code has done so, and tells whether it did. */
  private static boolean initialise(Call call, ThreadLevel wanted) {
    Block flag = call.out();
    call.check(JobCalls.finalized(flag.address()));
    if (flag.asInt() != 0) {
      throw call.refuse(ErrorClass.OTHER, "native code in this process has finalized MPI");
    }
    call.check(JobCalls.initialized(flag.address()));
    if (flag.asInt() != 0) {
      return false;
    }
    StartupSettings.beforeInit();
    for (String warning : Loader.warningsBeforeInit(Settings.variablesUsed())) {
      Notices.print(warning);
    }
    call.check(JobCalls.initThread(wanted.code(), call.out().address()));
    return true;
  }

  private static void requireMatchingLauncher(int worldSize) {
    try {
      Loader.requireMatchingLauncher(worldSize);
    } catch (LoadException e) {
      Gate.close("MPI did not start");
      JobCalls.finish();
      throw Library.failure(e);
    }
  }

  private static void noteLowerLevel(ThreadLevel wanted, ThreadLevel level, boolean oneThread) {
    Notices.print(
        "asked for thread level "
            + wanted
            + ", but the MPI library grants only "
            + level
            + (oneThread
                ? ". Only the initialising thread may call MPI, and no progress engine runs:"
                    + " messages move during waits and Progress.step()."
                : ". A blocking collective keeps this rank's other threads out of MPI."));
  }
}
