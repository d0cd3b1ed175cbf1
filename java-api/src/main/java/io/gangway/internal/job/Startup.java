package io.gangway.internal.job;

import io.gangway.ErrorClass;
import io.gangway.ProgressMode;
import io.gangway.ThreadLevel;
import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.Loader;
import io.gangway.internal.collectives.CollectiveCheck;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Callbacks;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.GateWords;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Pace;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Poller;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.OverrunGuard;
import io.gangway.internal.quirks.GuardChoice;
import io.gangway.internal.quirks.Networks;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.FailedStart;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.TraceSettings;
import io.gangway.internal.tracing.Tracer;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.verify.Verification;
import java.util.Map;

/** Loads and initialises MPI, and starts Gangway's runtime on it. */
public final class Startup {
  private static final String OPERATION = "MPI_Init_thread";
  private static final long DEFAULT_SHUTDOWN_NANOS = 10_000_000_000L;
  private static final long PATIENCE_MILLIS = 10_000;

  private static boolean attempted;

  /** What start-up has made. */
  public record Started(
      CommHandle world,
      CommHandle self,
      ThreadLevel level,
      ProgressMode progress,
      Shutdown shutdown) {}

  private Startup() {}

  public static synchronized Started start(
      Map<String, String> settings, Map<String, String> variables) {
    if (attempted) {
      throw Errors.refuse(OPERATION, ErrorClass.OTHER, "MPI can start only once in a process");
    }
    try {
      Started job = attempt(settings, variables);
      FailedStart.forget();
      return job;
    } catch (RuntimeException | Error e) {
      FailedStart.note();
      throw e;
    }
  }

  private static Started attempt(Map<String, String> settings, Map<String, String> variables) {
    // Read every setting first: after MPI_Init, a failure would leave the other ranks waiting.
    Settings.override(settings);
    ThreadChoice threads = new ThreadChoice();
    ProgressMode progress = Settings.choice("progress", ProgressMode.AUTO);
    Pace pace = Pace.fromSettings();
    long watchdogNanos = Settings.nanos("watchdog", Long.MAX_VALUE);
    long shutdownNanos = Settings.nanos("shutdown.timeout", DEFAULT_SHUTDOWN_NANOS);
    TraceSettings trace = TraceSettings.read();
    boolean verifies = Verification.isAsked();
    Pinning.configure();
    GuardChoice guard = GuardChoice.fromSettings();
    CollectiveCheck.configure();
    Crowding.configure();
    Debugging.configure();
    StartupSettings.beforeLoad(variables);
    Vendor library = Vendor.load(Settings.text("libmpi"));
    attempted = true;
    Recorder.prepare();

    Started job;
    try (Call call = Call.openAnytime(OPERATION)) {
      boolean ours = prepare(call);
      // A profile's settings are in place by now, and may choose the network.
      Networks networks = Networks.of(library);
      if (ours) {
        call.check(init(call, threads.toAsk(networks)));
      }
      Block provided = call.out();
      call.check(JobCalls.queryThread(provided.address()));
      ThreadLevel level = threads.settle(levelOf(provided.asInt()), networks);
      boolean oneThread = level.compareTo(ThreadLevel.SERIALIZED) < 0;
      if (oneThread) {
        Callbacks.POOL.keepOnCallersThread();
        progress = progress == ProgressMode.AUTO ? ProgressMode.MANUAL : progress;
      }
      TypeHandle.bind();
      OpHandle.bind();
      OverrunGuard.start(guard, networks);
      GateWords.share();
      Outcomes.share();
      Profiler.start();
      LateFrees.start();
      Gate.open(
          level == ThreadLevel.MULTIPLE, oneThread ? Thread.currentThread() : null, watchdogNanos);
      CommHandle world = CommHandle.predefined(Constants.COMM_WORLD, "the world communicator");
      CommHandle self = CommHandle.predefined(Constants.COMM_SELF, "the self communicator");
      requireMatchingLauncher(world.size());
      Notices.setRank(world.rank());
      if (Crowding.isPolled()) {
        meetPolledRanks(call, watchdogNanos);
      }
      Counters.start(world.size());
      Poller.start();
      Verification verification = null;
      if (verifies) {
        verification = Verification.prepare(world, self);
        // Its messages are not the program's.
        Counters.reset();
      }
      if (trace != null) {
        Tracer.start(trace, world, self, progress);
      }
      if (verification != null) {
        verification.start();
      }
      if (world.rank() == 0) {
        threads.explain(level, networks);
      }
      Watchdog watchdog = watchdogNanos == Long.MAX_VALUE ? null : new Watchdog(watchdogNanos);
      Departure departure = ours ? Departure.announce(world) : null;
      Ending.prepare();
      Shutdown shutdown = new Shutdown(ours, shutdownNanos, watchdog, departure);
      job = new Started(world, self, level, progress, shutdown);
    }
    if (progress == ProgressMode.AUTO) {
      Engine.start(pace);
    }
    StartupSettings.afterInit(job.world().rank(), job.world().size());
    return job;
  }

  /** Does what must come before {@code MPI_Init_thread}, unless native code has called that. */
  private static boolean prepare(Call call) {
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
    return true;
  }

  /**
   * Ranks in different modes would hang in their first collective, where nothing tells that from a
   * late rank. Just after init, no rank is late.
   */
  private static void meetPolledRanks(Call call, long watchdogNanos) {
    String notice =
        "this rank has GANGWAY_COLLECTIVES=polled, and still waits for the others to say the"
            + " same. The job cannot start unless every rank runs on Gangway with that setting:"
            + " pass -Dgangway.collectives=polled to all, or to none.";
    long millis = Math.min(PATIENCE_MILLIS, watchdogNanos / 1_000_000);
    try (Overdue unused = new Overdue(millis, notice)) {
      call.check(CommunicatorCalls.meet(Constants.COMM_WORLD));
    }
  }

  private static void requireMatchingLauncher(int worldSize) {
    try {
      Loader.requireMatchingLauncher(worldSize);
    } catch (LoadException e) {
      Gate.close("MPI did not start");
      JobCalls.finish();
      throw Vendor.failure(e);
    }
  }

  private static int init(Call call, ThreadLevel level) {
    return Quirk.INITS_DO_NOT_MIX.applies()
        ? Mvapich2Init.at(call, level, code(level))
        : JobCalls.initThread(code(level), call.out().address());
  }

  private static int code(ThreadLevel level) {
    return Constants.number("MPI_THREAD_" + level.name());
  }

  private static ThreadLevel levelOf(int code) {
    for (ThreadLevel level : ThreadLevel.values()) {
      if (code(level) == code) {
        return level;
      }
    }
    return ThreadLevel.SINGLE;
  }
}
