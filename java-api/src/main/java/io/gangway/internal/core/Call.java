package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import io.gangway.internal.settings.Debugging;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongToIntFunction;

/**
 * One MPI call off the hot path. It holds the gate, and lends native memory for the call's arrays,
 * strings and results until it is closed.
 *
 * <pre>{@code
 * try (Call call = Call.open("MPI_Comm_rank")) {
 *   return call.ask(out -> CommunicatorCalls.rank(comm.live(call), out)).asInt();
 * }
 * }</pre>
 */
public final class Call implements AutoCloseable {
  private static final long REDUCTION_PATIENCE_NANOS = 10_000_000_000L;

  private final Caller caller = Caller.current();
  private final String operation;
  private final List<Block> borrowed = new ArrayList<>();
  private final List<Runnable> endings = new ArrayList<>();

  private Call(String operation) {
    this.operation = operation;
  }

  /** Begins a call that needs MPI to be running. */
  public static Call open(String operation) {
    // The gate comes last, since a full heap must not leave it held.
    Call call = new Call(operation);
    Gate.enter(operation);
    return call;
  }

  /**
   * Like {@link #open}, for a call that neither communicates nor polls, as a reduction may make.
   */
  public static Call openLocal(String operation) {
    Caller caller = Caller.current();
    if (!Caller.IN_REDUCTION.equals(caller.barred)) {
      return open(operation);
    }
    Call call = new Call(operation);
    call.atClose(() -> caller.bar(Caller.IN_REDUCTION));
    // Outside the gate, as at MULTIPLE, the reduction may be what the gate's holder waits for.
    while (!Gate.lockWithin(caller, operation, REDUCTION_PATIENCE_NANOS, false)) {
      if (!Debugging.isOn()) {
        throw call.refuse(
            ErrorClass.OTHER,
            "another thread stays in MPI, perhaps until this reduction ends: make the call outside the reduction");
      }
    }
    caller.bar(null);
    return call;
  }

  /** Begins a call that needs only the library to be loaded. */
  public static Call openAnytime(String operation) {
    Call call = new Call(operation);
    Gate.lock(call.caller, operation);
    return call;
  }

  public String operation() {
    return operation;
  }

  /** Zeroed memory for one result of up to 8 bytes. */
  public Block out() {
    return reserve(Long.BYTES);
  }

  /** Zeroed memory of at least this size. */
  public Block reserve(int bytes) {
    Block block = BlockPool.take(bytes);
    borrowed.add(block);
    block.bytes.put(0, new byte[bytes]);
    return block;
  }

  /** The address of a C copy of the array. */
  public long ints(int... values) {
    Block block = reserve(Math.multiplyExact(values.length, Integer.BYTES));
    block.ints.put(0, values);
    return block.address();
  }

  /** The address of a C copy of the array, for {@code MPI_Aint}s, counts or pointers. */
  public long longs(long... values) {
    Block block = reserve(Math.multiplyExact(values.length, Long.BYTES));
    block.longs.put(0, values);
    return block.address();
  }

  /** The address of a C array of these handles, whose width depends on the ABI. */
  public long handles(long... values) {
    return Constants.HANDLE_BYTES == Long.BYTES
        ? longs(values)
        : ints(Arrays.stream(values).mapToInt(value -> (int) value).toArray());
  }

  /** The address of a C copy of the string. */
  public long text(String value) {
    if (value.indexOf('\0') >= 0) {
      throw refuse(ErrorClass.ARGUMENT, "MPI cannot take a string that contains a NUL character");
    }
    byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
    Block block = reserve(encoded.length + 1);
    block.bytes.put(0, encoded);
    return block.address();
  }

  /** Like {@link #text(String)}, for a string that must have from 1 to {@code most} bytes. */
  public long text(String what, String value, int most, ErrorClass kind) {
    int length = value.getBytes(StandardCharsets.UTF_8).length;
    if (length == 0 || length > most) {
      throw refuse(kind, what + " has " + length + " bytes, and must have 1 to " + most);
    }
    return text(value);
  }

  /** The address of a C copy of a name for a communicator, datatype or window. */
  public long name(String name) {
    return text("the name", name, Constants.number("MPI_MAX_OBJECT_NAME") - 1, ErrorClass.ARGUMENT);
  }

  /** The object's handle, which stays valid outside the gate until this call is closed. */
  public long use(Handle object) {
    long handle = object.live(this);
    object.retain();
    endings.add(object::release);
    return handle;
  }

  /** Runs the action when this call is closed, still under the gate. */
  public void atClose(Runnable action) {
    endings.add(action);
  }

  /** Checks a shim function that writes up to 8 bytes to an address, and returns that memory. */
  public Block ask(LongToIntFunction function) {
    Block result = out();
    check(function.applyAsInt(result.address()));
    return result;
  }

  /** Like {@link #ask}, for a string within a limit such as {@code MPI_MAX_OBJECT_NAME}. */
  public String askText(String limit, LongToIntFunction function) {
    Block result = reserve(Constants.number(limit) + 1);
    check(function.applyAsInt(result.address()));
    return result.asText();
  }

  public void check(int code) {
    Errors.check(code, operation);
  }

  /**
   * Runs a shim function that may wait for other ranks, and checks its error code. At {@code
   * MULTIPLE} it runs outside the gate, so work out its arguments beforehand.
   */
  public void checkBlocking(IntSupplier function) {
    int code;
    int holds = Gate.beginBlocking(caller, operation, Caller.NONE, -1);
    try {
      code = function.getAsInt();
    } finally {
      Gate.endBlocking(caller, holds);
    }
    check(code);
  }

  /** The exception for an argument that Gangway does not pass to MPI. */
  public MpiException refuse(ErrorClass errorClass, String reason) {
    return Errors.refuse(operation, errorClass, reason);
  }

  @Override
  public void close() {
    try {
      for (int i = endings.size() - 1; i >= 0; i--) {
        endings.get(i).run();
      }
      for (int i = 0; i < borrowed.size(); i++) {
        BlockPool.give(borrowed.get(i));
      }
    } finally {
      Gate.leave(caller);
    }
  }
}
