package io.gangway.tuning;

import io.gangway.bridge.PerformanceCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.memory.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of performance variables that start, stop and reset apart from those of any other session
 * ({@code MPI_T_pvar_session_create}). Any thread may use it.
 */
public final class PerformanceSession implements AutoCloseable {
  private final Tuning tuning;
  final long address;

  // Guarded by the gate.
  final List<PerformanceHandle> handles = new ArrayList<>();
  private boolean closed;

  PerformanceSession(Call call, Tuning tuning) {
    this.tuning = tuning;
    Block created = call.out();
    ToolInterface.check(call, PerformanceCalls.createSession(created.address()), "a new session");
    address = created.asLong();
  }

  /**
   * Adds a variable of the whole process ({@code MPI_T_pvar_handle_alloc}). Unless it is
   * continuous, it is stopped until {@link PerformanceHandle#start}.
   */
  public PerformanceHandle bind(PerformanceVariable variable) {
    return open(variable, null);
  }

  /** Adds a variable of one communicator, window or other object of the variable's binding. */
  public PerformanceHandle bind(PerformanceVariable variable, Object owner) {
    return open(variable, Objects.requireNonNull(owner));
  }

  PerformanceHandle open(PerformanceVariable variable, @Nullable Object owner) {
    try (Call call = call("MPI_T_pvar_handle_alloc")) {
      PerformanceHandle handle = new PerformanceHandle(call, this, variable, owner);
      handles.add(handle);
      return handle;
    }
  }

  /** Starts every variable of the session ({@code MPI_T_pvar_start}). */
  public void start() {
    try (Call unused = call("MPI_T_pvar_start")) {
      handles.forEach(PerformanceHandle::start);
    }
  }

  /** Stops every variable that is not continuous ({@code MPI_T_pvar_stop}). */
  public void stop() {
    try (Call unused = call("MPI_T_pvar_stop")) {
      handles.stream().filter(h -> !h.variable().isContinuous()).forEach(PerformanceHandle::stop);
    }
  }

  /** Resets every variable that is not read-only ({@code MPI_T_pvar_reset}). */
  public void reset() {
    try (Call unused = call("MPI_T_pvar_reset")) {
      handles.stream().filter(h -> !h.variable().isReadOnly()).forEach(PerformanceHandle::reset);
    }
  }

  private Call call(String operation) {
    return Tuning.callUnless(() -> closed, "the performance session", operation);
  }

  /** Frees the session and its handles ({@code MPI_T_pvar_session_free}). It may be repeated. */
  @Override
  public void close() {
    try (Call call = ToolInterface.call("MPI_T_pvar_session_free")) {
      if (!closed) {
        closed = true;
        List.copyOf(handles).forEach(PerformanceHandle::close);
        tuning.forget(this);
        // Freeing would call into components that MPI_Finalize has unloaded.
        if (!ToolInterface.isFinished(call)) {
          PerformanceCalls.freeSession(address);
        }
      }
    }
  }
}
