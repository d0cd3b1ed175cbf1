package io.gangway;

import io.gangway.internal.core.Ending;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Options for starting MPI. Each overrides the system property and environment variable of the same
 * setting, such as {@code gangway.progress} and {@code GANGWAY_PROGRESS}.
 */
public final class MpiBuilder {
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> variables = new LinkedHashMap<>();

  MpiBuilder() {}

  /** The MPI library's file, instead of the launcher's own ({@code GANGWAY_LIBMPI}). */
  public MpiBuilder library(Path file) {
    return set("libmpi", file);
  }

  /** The thread level to ask for ({@code GANGWAY_THREAD_LEVEL}). Default: {@code SERIALIZED}. */
  public MpiBuilder threadLevel(ThreadLevel level) {
    return set("thread.level", level);
  }

  /** When arrays are pinned ({@code GANGWAY_PINNING}). Default: {@code AUTO}. */
  public MpiBuilder pinning(ArrayPinning pinning) {
    return set("pinning", pinning);
  }

  /**
   * Whether to keep the library from writing past a receive buffer that is too short for its
   * message ({@code GANGWAY_OVERRUN_GUARD}, {@code on}, {@code off} or {@code auto}). Default: on,
   * except on RDMA networks.
   */
  public MpiBuilder overrunGuard(boolean on) {
    return set("overrun.guard", on ? "on" : "off");
  }

  /** Whether ranks compare the arguments of each collective ({@code GANGWAY_CHECK_COLLECTIVES}). */
  public MpiBuilder checkCollectives(boolean on) {
    return set("check.collectives", on ? "on" : "off");
  }

  /**
   * Whether to stop the job at its first mistake in the use of MPI ({@code GANGWAY_VERIFY}). All
   * ranks must choose the same.
   */
  public MpiBuilder verify(boolean on) {
    return set("verify", on ? "on" : "off");
  }

  /** How blocking collectives wait ({@code GANGWAY_COLLECTIVES}). Default: {@code LIBRARY}. */
  public MpiBuilder collectives(CollectiveMode mode) {
    return set("collectives", mode);
  }

  /** Who keeps messages moving ({@code GANGWAY_PROGRESS}). Default: {@code AUTO}. */
  public MpiBuilder progress(ProgressMode mode) {
    return set("progress", mode);
  }

  /** The engine's pause while work is open ({@code GANGWAY_PROGRESS_INTERVAL}). Default: 2 ms. */
  public MpiBuilder progressInterval(Duration interval) {
    return setTime("progress.interval", interval);
  }

  /** The engine's pause while idle ({@code GANGWAY_PROGRESS_HEARTBEAT}). Default: 50 ms. */
  public MpiBuilder progressHeartbeat(Duration heartbeat) {
    return setTime("progress.heartbeat", heartbeat);
  }

  /**
   * How long after a send or collective the engine turns idle ({@code GANGWAY_PROGRESS_LINGER}).
   * Default: 750 ms.
   */
  public MpiBuilder progressLinger(Duration linger) {
    return setTime("progress.linger", linger);
  }

  /**
   * The share of a core, above 0 and at most 1, that polls may take while nothing moves ({@code
   * GANGWAY_PROGRESS_BUDGET}). Default: 0.03.
   */
  public MpiBuilder progressBudget(double share) {
    return set("progress.budget", share);
  }

  /** Reports any call that blocks longer than this ({@code GANGWAY_WATCHDOG}). Default: none. */
  public MpiBuilder watchdog(Duration limit) {
    return setTime("watchdog", limit);
  }

  /**
   * How long {@link Mpi#finish} tries to deliver open sends ({@code GANGWAY_SHUTDOWN_TIMEOUT}).
   * Default: 10 s.
   */
  public MpiBuilder shutdownTimeout(Duration timeout) {
    return setTime("shutdown.timeout", timeout);
  }

  /**
   * Whether a rank of the job may stand still in a debugger, so that no wait is reported or given
   * up ({@code GANGWAY_DEBUG}). Default: on if this JVM has a JDWP agent.
   */
  public MpiBuilder debug(boolean on) {
    return set("debug", on ? "on" : "off");
  }

  /** A tuning profile to apply ({@code GANGWAY_PROFILE}). */
  public MpiBuilder profile(Path file) {
    return set("profile", file);
  }

  /** Sets one of the library's control variables before it starts. */
  public MpiBuilder variable(String name, String value) {
    variables.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
    return this;
  }

  /** A folder to record a trace into ({@code GANGWAY_TRACE}). */
  public MpiBuilder trace(Path folder) {
    return set("trace", folder);
  }

  /** How much a trace records ({@code GANGWAY_TRACE_MODE}). Default: {@code FULL}. */
  public MpiBuilder traceMode(TraceMode mode) {
    return set("trace.mode", mode);
  }

  /**
   * The size of each rank's trace file ({@code GANGWAY_TRACE_SIZE}). Default: 32 MiB, or 768 KiB
   * for {@link TraceMode#PROFILE}.
   */
  public MpiBuilder traceSize(long bytes) {
    return set("trace.size", bytes);
  }

  /** Like {@link Mpi#init}, with these options. */
  public Mpi init() {
    return Mpi.start(settings, variables);
  }

  /** Like {@link Mpi#run}, with these options. */
  public void run(Mpi.Job job) {
    Objects.requireNonNull(job, "job");
    Mpi mpi = init();
    try {
      job.run(mpi);
      mpi.finish();
    } catch (Throwable cause) {
      Ending.abort("the job threw, which ends every rank", cause);
    }
  }

  private MpiBuilder setTime(String name, Duration time) {
    return set(name, TimeUnit.NANOSECONDS.convert(time) + "ns");
  }

  private MpiBuilder set(String name, Object value) {
    settings.put(name, value.toString());
    return this;
  }
}
