package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.bridge.PerformanceCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.tools.Control;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.Reading;
import io.gangway.internal.tools.ToolInterface;
import java.util.Arrays;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** A performance variable within one session. Closing the session closes it too. */
public final class PerformanceHandle implements AutoCloseable {
  private final PerformanceSession session;
  private final PerformanceVariable variable;
  private final @Nullable Object owner;
  private final @Nullable OwnCounter own;
  private final Lifetime lifetime;

  // The library's handle and its number of elements, unless the variable is Gangway's.
  private final long handle;
  private final int count;

  /** Guarded by the gate. */
  private boolean running;

  // For Gangway's own: what has been counted here, and the running totals when last seen.
  private long[] counted = {};
  private long[] lastTotals = {};

  PerformanceHandle(
      PerformanceSession session, PerformanceVariable variable, @Nullable Object owner) {
    this.session = session;
    this.variable = variable;
    this.owner = owner;
    own = variable.own;
    running = variable.isContinuous();
    try (Call call = session.lifetime.call("MPI_T_pvar_handle_alloc")) {
      long object = ownerAddress(call);
      Block elements = call.out();
      handle = own == null ? open(call, object, elements.address()) : 0;
      count = elements.asInt();
      lifetime = session.lifetime.child("the handle on " + variable, this::free);
      session.handles.add(this);
    }
  }

  private long open(Call call, long object, long elements) {
    if (variable.type() == ValueType.OTHER || crashesWhenBound()) {
      throw call.refuse(
          ErrorClass.UNSUPPORTED_OPERATION,
          variable + " cannot be read: its component is not in use, or its type is unknown");
    }
    int index = variable.reply.index();
    LongToIntFunction open =
        out -> PerformanceCalls.open(session.address, index, object, out, elements);
    return ToolInterface.ask(call, variable.name(), open);
  }

  /** PSM2 starts only under the cm layer, and the layers that lose withdraw their variables. */
  private boolean crashesWhenBound() {
    return Quirk.PSM2_VARIABLES_CRASH.applies()
        && variable.name().startsWith("mtl_psm2_")
        && (Control.find(session.lifetime, "pml_ob1_priority").isPresent()
            || Control.find(session.lifetime, "pml_cm_priority").isEmpty());
  }

  /** Returns the variable that this follows. */
  public PerformanceVariable variable() {
    return variable;
  }

  /** Starts measuring, unless it runs already, and returns this ({@code MPI_T_pvar_start}). */
  public PerformanceHandle start() {
    try (Call call = lifetime.call("MPI_T_pvar_start")) {
      update(call);
      if (own == null && !running) {
        check(call, PerformanceCalls.start(session.address, handle));
      }
      running = true;
      return this;
    }
  }

  /** Stops measuring and keeps the value; not for a continuous one ({@code MPI_T_pvar_stop}). */
  public void stop() {
    try (Call call = lifetime.call("MPI_T_pvar_stop")) {
      update(call);
      if (variable.isContinuous()) {
        throw call.refuse(
            ErrorClass.UNSUPPORTED_OPERATION, variable + " is continuous, so it cannot stop");
      }
      if (own == null && running) {
        check(call, PerformanceCalls.stop(session.address, handle));
      }
      running = false;
    }
  }

  /** Returns the value ({@code MPI_T_pvar_read}). */
  public Value read() {
    try (Call call = lifetime.call("MPI_T_pvar_read")) {
      update(call);
      return fetch(call, memory -> PerformanceCalls.read(session.address, handle, memory));
    }
  }

  /** Returns the variable to its starting value ({@code MPI_T_pvar_reset}). */
  public void reset() {
    try (Call call = lifetime.call("MPI_T_pvar_reset")) {
      update(call);
      requireWritable(call);
      clear(call);
    }
  }

  /** Reads and resets, in one step if the variable is atomic ({@code MPI_T_pvar_readreset}). */
  public Value readAndReset() {
    try (Call call = lifetime.call("MPI_T_pvar_readreset")) {
      update(call);
      requireWritable(call);
      if (own == null && variable.isAtomic() && !Quirk.READ_AND_RESET_FAILS.applies()) {
        return fetch(
            call, memory -> PerformanceCalls.readAndReset(session.address, handle, memory));
      }
      Value value = fetch(call, memory -> PerformanceCalls.read(session.address, handle, memory));
      clear(call);
      return value;
    }
  }

  /** Sets the value to one that was read from this variable ({@code MPI_T_pvar_write}). */
  public void write(Value value) {
    try (Call call = lifetime.call("MPI_T_pvar_write")) {
      update(call);
      int elements = own == null ? count : counted.length;
      if (value.type() != variable.type() || value.count() != elements) {
        String reason = variable + " takes " + elements + " elements of type " + variable.type();
        throw call.refuse(ErrorClass.ARGUMENT, reason);
      }
      requireWritable(call);
      if (own != null) {
        counted = own.counts(value);
      } else if (Quirk.RDMA_VARIABLES_CRASH.applies() && variable.name().startsWith("osc_rdma_")) {
        throw call.refuse(ErrorClass.READ_ONLY, variable + " can be reset, but not written");
      } else {
        long copy = value.reading.store(call, count);
        check(call, PerformanceCalls.write(session.address, handle, copy));
      }
    }
  }

  /** Frees the handle ({@code MPI_T_pvar_handle_free}). It may be repeated. */
  @Override
  public void close() {
    try (Call unused = Call.openAnytime("MPI_T_pvar_handle_free")) {
      lifetime.close("MPI_T_pvar_handle_free");
      session.handles.remove(this);
    }
  }

  private void free() {
    if (own == null) {
      PerformanceCalls.close(session.address, handle);
    }
  }

  /** Returns the address of the owner's handle, if the library can still be asked about it. */
  private long ownerAddress(Call call) {
    if (own == null && ToolInterface.isFinished(call)) {
      throw call.refuse(ErrorClass.OTHER, "MPI has finished, and " + variable + " with it");
    }
    return variable.reply.objectAddress(call, owner);
  }

  /** Checks that the variable is still there, and counts what Gangway's own has gained. */
  private void update(Call call) {
    ownerAddress(call);
    long[] totals = own == null ? lastTotals : own.totals().get();
    // The world's size is not known before init.
    counted = Arrays.copyOf(counted, totals.length);
    long[] earlier = Arrays.copyOf(lastTotals, totals.length);
    for (int i = 0; running && i < totals.length; i++) {
      counted[i] += totals[i] - earlier[i];
    }
    lastTotals = totals;
  }

  private void requireWritable(Call call) {
    if (variable.isReadOnly()) {
      throw call.refuse(ErrorClass.READ_ONLY, variable + " is read-only; subtract two readings");
    }
  }

  private Value fetch(Call call, LongToIntFunction function) {
    return own != null
        ? own.value(counted)
        : new Value(Reading.fetch(call, variable.reply, count, variable.enumeration(), function));
  }

  private void clear(Call call) {
    Arrays.fill(counted, 0);
    if (own == null) {
      check(call, PerformanceCalls.reset(session.address, handle));
    }
  }

  private void check(Call call, int code) {
    ToolInterface.check(call, code, variable.name());
  }
}
