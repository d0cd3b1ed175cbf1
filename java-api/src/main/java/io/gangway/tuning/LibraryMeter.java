package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.bridge.PerformanceCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.job.VariableQuirks;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import java.util.function.LongToIntFunction;

/** An MPI_T handle on one of the library's performance variables. */
final class LibraryMeter implements Meter {
  private final PerformanceVariable variable;
  private final long session;
  private final long handle;
  private final int count;

  LibraryMeter(Call call, PerformanceVariable variable, long session, long object) {
    this.variable = variable;
    this.session = session;
    if (variable.type() == ValueType.OTHER
        || VariableQuirks.crashesWhenBound(variable.name(), variable.tuning)) {
      throw call.refuse(
          ErrorClass.UNSUPPORTED_OPERATION,
          variable + " cannot be read: its component is not in use, or its type is unknown");
    }
    Block opened = call.out();
    Block elements = call.out();
    check(
        call,
        PerformanceCalls.open(
            session, variable.index, object, opened.address(), elements.address()));
    handle = opened.asLong();
    count = elements.asInt();
  }

  private void check(Call call, int code) {
    ToolInterface.check(call, code, variable.name());
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public void start(Call call) {
    check(call, PerformanceCalls.start(session, handle));
  }

  @Override
  public void stop(Call call) {
    check(call, PerformanceCalls.stop(session, handle));
  }

  @Override
  public Value read(Call call) {
    return fetch(call, memory -> PerformanceCalls.read(session, handle, memory));
  }

  @Override
  public void reset(Call call) {
    check(call, PerformanceCalls.reset(session, handle));
  }

  @Override
  public Value readAndReset(Call call) {
    if (variable.isAtomic() && !Quirk.READ_AND_RESET_FAILS.applies()) {
      return fetch(call, memory -> PerformanceCalls.readAndReset(session, handle, memory));
    }
    Value value = read(call);
    reset(call);
    return value;
  }

  @Override
  public void write(Call call, Value value) {
    if (VariableQuirks.crashesWhenWritten(variable.name())) {
      throw call.refuse(ErrorClass.READ_ONLY, variable + " can be reset, but not written");
    }
    Block memory = variable.type().room(call, count);
    value.store(memory.bytes());
    check(call, PerformanceCalls.write(session, handle, memory.address()));
  }

  private Value fetch(Call call, LongToIntFunction function) {
    Block memory = variable.type().room(call, count);
    check(call, function.applyAsInt(memory.address()));
    return Value.load(memory, variable.type(), count, variable.enumeration());
  }

  @Override
  public void close() {
    PerformanceCalls.close(session, handle);
  }
}
