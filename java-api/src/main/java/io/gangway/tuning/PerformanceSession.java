package io.gangway.tuning;

import io.gangway.bridge.PerformanceCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.ToolInterface;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A set of performance variables that start, stop and reset apart from those of any other session
 * ({@code MPI_T_pvar_session_create}). Any thread may use it.
 */
public final class PerformanceSession implements AutoCloseable {
  final long address;
  final Lifetime lifetime;

  /** Guarded by the gate. */
  final List<PerformanceHandle> handles = new ArrayList<>();

  PerformanceSession(Lifetime tuning) {
    try (Call call = tuning.call("MPI_T_pvar_session_create")) {
      address = ToolInterface.ask(call, "a new session", PerformanceCalls::createSession);
      lifetime =
          tuning.child("the performance session", () -> PerformanceCalls.freeSession(address));
    }
  }

  /**
   * Adds a variable of the whole process ({@code MPI_T_pvar_handle_alloc}). Unless it is
   * continuous, it is stopped until {@link PerformanceHandle#start}.
   */
  public PerformanceHandle bind(PerformanceVariable variable) {
    return new PerformanceHandle(this, variable, null);
  }

  /** Adds a variable of one communicator, window or other object of the variable's binding. */
  public PerformanceHandle bind(PerformanceVariable variable, Object owner) {
    return new PerformanceHandle(this, variable, Objects.requireNonNull(owner));
  }

  /** Starts every variable of the session ({@code MPI_T_pvar_start}). */
  public void start() {
    try (Call unused = lifetime.call("MPI_T_pvar_start")) {
      handles.forEach(PerformanceHandle::start);
    }
  }

  /** Stops every variable that is not continuous ({@code MPI_T_pvar_stop}). */
  public void stop() {
    try (Call unused = lifetime.call("MPI_T_pvar_stop")) {
      handles.stream().filter(h -> !h.variable().isContinuous()).forEach(PerformanceHandle::stop);
    }
  }

  /** Resets every variable that is not read-only ({@code MPI_T_pvar_reset}). */
  public void reset() {
    try (Call unused = lifetime.call("MPI_T_pvar_reset")) {
      handles.stream().filter(h -> !h.variable().isReadOnly()).forEach(PerformanceHandle::reset);
    }
  }

  /** Frees the session and its handles ({@code MPI_T_pvar_session_free}). It may be repeated. */
  @Override
  public void close() {
    lifetime.close("MPI_T_pvar_session_free");
  }
}
