package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.ReductionCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One reduction whose operation is a lambda. MPI's callback carries no context but the datatype, so
 * each reduction gets a duplicate of its type, whose handle identifies it. Two native operations
 * then serve all lambdas, and a failure finds the very call that it belongs to.
 */
public final class JavaReduction {
  private static final long PIECE_BYTES = 1 << 18;
  private static final long ITEM_LIMIT_BYTES = 1 << 29;

  /** By type handle. At {@code MULTIPLE}, callbacks come from outside the gate. */
  private static final Map<Long, JavaReduction> RUNNING = new ConcurrentHashMap<>();

  /** Each thread's copies of the operands. The collector frees them, so a lambda may keep them. */
  private static final ThreadLocal<@Nullable ByteBuffer> COPIES = new ThreadLocal<>();

  // Guarded by the gate.
  private static final Map<TypeHandle, Long> SPARE_DUPLICATES = new HashMap<>();
  private static final long[] OPERATIONS = new long[2];

  /** The duplicate, which the MPI call must be given. */
  public final long typeHandle;

  private final OpHandle.RunReducer reducer;
  private final TypeHandle type;
  private final String operation;
  private long lostBefore = ReductionCalls.lostCalls();
  private volatile @Nullable Throwable failure;

  private JavaReduction(OpHandle.RunReducer reducer, TypeHandle type, String operation) {
    this.reducer = reducer;
    this.type = type;
    this.operation = operation;
    Long spare = SPARE_DUPLICATES.remove(type);
    typeHandle =
        spare != null ? spare : make(operation, out -> WireTypeCalls.duplicate(type.handle, out));
  }

  private static long make(String operation, LongToIntFunction constructor) {
    try (Call call = Call.open(operation)) {
      return call.ask(constructor).asLong();
    }
  }

  /** The native operation for a lambda on this type. Hold the gate. */
  static long operation(OpHandle op, TypeHandle type, String operation) {
    if (span(type.map, 1) > ITEM_LIMIT_BYTES) {
      throw Errors.refuse(
          operation, ErrorClass.TYPE, "a Java reduction cannot take items that span over 512 MiB");
    }
    int index = op.commutes ? 1 : 0;
    if (OPERATIONS[index] == 0) {
      ReductionCalls.handleWith(JavaReduction::called);
      OPERATIONS[index] = make("MPI_Op_create", out -> ReductionCalls.create(index == 1, out));
    }
    return OPERATIONS[index];
  }

  /** Null unless the operation is a lambda. Hold the gate, and call {@link #end} later. */
  public static @Nullable JavaReduction begin(
      @Nullable OpHandle op, TypeHandle type, String operation) {
    if (op == null || op.reducer == null) {
      return null;
    }
    JavaReduction reduction = new JavaReduction(op.reducer.function(), type, operation);
    RUNNING.put(reduction.typeHandle, reduction);
    Pinning.addJavaReductions(1);
    return reduction;
  }

  /** What the lambda has thrown since this was last asked, if anything. */
  public @Nullable RuntimeException takeFailure() {
    Throwable thrown = failure;
    failure = null;
    long lost = ReductionCalls.lostCalls() - lostBefore;
    lostBefore += lost;
    if (thrown instanceof RuntimeException unchecked) {
      return unchecked;
    }
    if (thrown == null && lost == 0) {
      return null;
    }
    String reason = thrown == null ? "could not be called from MPI's thread" : "threw " + thrown;
    return Errors.refuse(operation, ErrorClass.OP, "the Java reduction " + reason, thrown);
  }

  /** MPI is done with this reduction. Returns as {@link #takeFailure} does. Hold the gate. */
  public @Nullable RuntimeException end() {
    RUNNING.remove(typeHandle);
    Pinning.addJavaReductions(-1);
    if (!type.isPredefined() || SPARE_DUPLICATES.putIfAbsent(type, typeHandle) != null) {
      WireTypeCalls.free(typeHandle);
    }
    return takeFailure();
  }

  static void closeAll() {
    SPARE_DUPLICATES.values().forEach(WireTypeCalls::free);
    SPARE_DUPLICATES.clear();
  }

  private static boolean called(long input, long inOut, long count, long typeHandle) {
    JavaReduction reduction = RUNNING.get(typeHandle);
    if (reduction != null && reduction.failure == null) {
      Caller caller = Caller.current();
      String before = caller.bar(Caller.IN_REDUCTION);
      try {
        reduction.combine(input, inOut, count);
      } catch (Throwable e) {
        reduction.failure = e;
      } finally {
        caller.bar(before);
      }
    }
    return reduction != null;
  }

  private void combine(long input, long inOut, long count) {
    TypeMap map = type.map;
    long most = map.extent > 0 ? Math.max(1, PIECE_BYTES / map.extent) : 1;
    for (long done = 0; done < count && map.size > 0; done += most) {
      long offset = done * map.extent;
      combinePiece(input + offset, inOut + offset, (int) Math.min(most, count - done));
    }
  }

  private void combinePiece(long input, long inOut, int count) {
    TypeMap map = type.map;
    int bytes = (int) span(map, count);
    int second = (bytes + Long.BYTES - 1) & -Long.BYTES;
    ByteBuffer copies = COPIES.get();
    if (copies == null || copies.capacity() < 2 * second) {
      copies = NativeMemory.buffer(2 * second);
    }
    // The lambda may reduce locally with another, which then needs copies of its own.
    COPIES.set(null);
    int origin = (int) Math.max(0, -map.first);
    long inputCopy = MemoryCalls.addressOf(copies) + origin;
    long inOutCopy = inputCopy + second;
    long covered = map.highest(count) - map.first;
    MemoryCalls.copy(input + map.first, inputCopy + map.first, covered);
    MemoryCalls.copy(inOut + map.first, inOutCopy + map.first, covered);
    ByteBuffer lower = copies.slice(0, bytes).order(ByteOrder.nativeOrder());
    ByteBuffer upper = copies.slice(second, bytes).order(ByteOrder.nativeOrder());
    reducer.combine(lower.position(origin), upper.position(origin), count, type);
    // The gaps may be the program's own memory.
    TypeMap.Runs copyBack =
        (at, position, length) -> MemoryCalls.copy(inOutCopy + at, inOut + at, length);
    map.walk(0, count * map.size, copyBack);
    COPIES.set(copies);
  }

  /** The bytes of a lambda's buffer, which also holds the origin and the last item's padding. */
  private static long span(TypeMap map, int count) {
    long end = Math.max(map.highest(count), Math.min(count * map.extent, 2 * PIECE_BYTES));
    return Math.max(0, end) + Math.max(0, -map.first);
  }
}
