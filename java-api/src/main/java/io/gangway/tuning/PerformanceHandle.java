package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A performance variable within one session. Closing the session closes it too. */
public final class PerformanceHandle implements AutoCloseable {
  private final PerformanceSession session;
  private final PerformanceVariable variable;
  private final @Nullable Object owner;
  private final Meter meter;

  // Guarded by the gate.
  private boolean running;
  private boolean closed;

  PerformanceHandle(
      PerformanceSession session,
      PerformanceVariable variable,
      @Nullable Object owner,
      Meter meter) {
    this.session = session;
    this.variable = variable;
    this.owner = owner;
    this.meter = meter;
    running = variable.isContinuous();
  }

  /** Returns the variable that this follows. */
  public PerformanceVariable variable() {
    return variable;
  }

  /** Starts measuring, unless it runs already, and returns this ({@code MPI_T_pvar_start}). */
  public PerformanceHandle start() {
    run(
        "MPI_T_pvar_start",
        call -> {
          if (!running) {
            meter.start(call);
            running = true;
          }
        });
    return this;
  }

  /** Stops measuring and keeps the value; not for a continuous one ({@code MPI_T_pvar_stop}). */
  public void stop() {
    run(
        "MPI_T_pvar_stop",
        call -> {
          if (variable.isContinuous()) {
            throw call.refuse(
                ErrorClass.UNSUPPORTED_OPERATION, variable + " is continuous, so it cannot stop");
          }
          if (running) {
            meter.stop(call);
            running = false;
          }
        });
  }

  /** Returns the value ({@code MPI_T_pvar_read}). */
  public Value read() {
    return get("MPI_T_pvar_read", meter::read);
  }

  /** Returns the variable to its starting value ({@code MPI_T_pvar_reset}). */
  public void reset() {
    run("MPI_T_pvar_reset", call -> writable(call).reset(call));
  }

  /** Reads and resets, in one step if the variable is atomic ({@code MPI_T_pvar_readreset}). */
  public Value readAndReset() {
    return get("MPI_T_pvar_readreset", call -> writable(call).readAndReset(call));
  }

  /** Sets the value to one that was read from this variable ({@code MPI_T_pvar_write}). */
  public void write(Value value) {
    run(
        "MPI_T_pvar_write",
        call -> {
          if (value.type() != variable.type() || value.count() != meter.count()) {
            throw call.refuse(
                ErrorClass.ARGUMENT,
                variable + " takes " + meter.count() + " elements of type " + variable.type());
          }
          writable(call).write(call, value);
        });
  }

  private Meter writable(Call call) {
    if (variable.isReadOnly()) {
      throw call.refuse(ErrorClass.READ_ONLY, variable + " is read-only; subtract two readings");
    }
    return meter;
  }

  private void run(String operation, Consumer<Call> action) {
    try (Call call = Tuning.callUnless(() -> closed, "the handle on " + variable, operation)) {
      PerformanceSession.usable(call, variable, owner);
      action.accept(call);
    }
  }

  private Value get(String operation, Function<Call, Value> query) {
    Value[] result = new Value[1];
    run(operation, call -> result[0] = query.apply(call));
    return result[0];
  }

  /** Frees the handle ({@code MPI_T_pvar_handle_free}). It may be repeated. */
  @Override
  public void close() {
    try (Call call = ToolInterface.call("MPI_T_pvar_handle_free")) {
      if (!closed && !ToolInterface.isFinished(call)) {
        meter.close();
      }
      closed = true;
      session.forget(this);
    }
  }
}
