package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.TypeContents.Combiner;
import io.gangway.Window.Flavor;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Touch;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.DerivedTypes;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.ReductionFaults;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeHandle.Category;
import io.gangway.internal.types.WireType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The accesses that update a window's elements atomically. */
public final class WindowAtomics {
  /** Shorter runs never reach a library's vector instructions. */
  private static final int VECTOR_BYTES = 16;

  private WindowAtomics() {}

  /**
   * Starts an accumulation, and returns its request if it is to have one.
   *
   * @param old where the values from before go; empty unless the kind fetches them
   */
  public static @Nullable RequestState accumulate(
      AccessKind kind,
      WindowHandle window,
      Span origin,
      Span old,
      int rank,
      long at,
      TypeHandle targetType,
      long targetCount,
      OpHandle op) {
    String operation = kind.function;
    Separation separation = null;
    Caller caller = Gate.enter(operation);
    try {
      boolean onlyReads = op.equals(OpHandle.NO_OP);
      if (onlyReads && !kind.fetches) {
        throw Errors.refuse(operation, ErrorClass.OP, op + " needs a result: use getAccumulate()");
      }
      if (kind == AccessKind.FETCH_AND_OP) {
        requireSingle(operation, onlyReads ? old : origin, old);
      }
      TypeHandle element = elementOf(operation, targetType);
      long how = op.liveForAccumulate(targetType, kind.fetches, operation);
      long there = targetType.live(operation);
      Span source = onlyReads ? Span.empty() : origin;
      long type = onlyReads ? element.handle : match(operation, origin, targetType, targetCount);
      long oldType = kind.fetches ? match(operation, old, targetType, targetCount) : 0;
      old.requireWritable(operation);
      int count = WireType.narrow(operation, source.count);
      int oldCount = WireType.narrow(operation, old.count);
      int items = WireType.narrow(operation, targetCount);
      // An accumulation cannot take a lambda in place of a faulty operation, as a reduction does.
      boolean faulty = !ReductionFaults.sound(op, element).isPredefined();
      if (faulty && !op.equals(OpHandle.SUM)) {
        throw Errors.refuse(
            operation,
            ErrorClass.UNSUPPORTED_OPERATION,
            "%s compares %s as signed in %s: use a signed type, or compareAndSwap in a loop"
                .formatted(Vendor.load(), element, op));
      }
      if (!WindowTransfers.admits(operation, window, rank, at, targetType, items)) {
        return kind.finished();
      }
      if (kind.hasRequest() && Quirk.ACCESS_REQUESTS_CRASH.applies()) {
        window.epochs.requirePassive(operation);
        RequestState finished = kind.finished();
        accumulate(kind.plain(), window, origin, old, rank, at, targetType, targetCount, op);
        window.epochs.flush(true, rank);
        return finished;
      }
      if (Observation.VERIFIES) {
        Touch.Mode mode = onlyReads ? Touch.Mode.ATOMIC_READ : Touch.Mode.ATOMIC_WRITE;
        String by = onlyReads ? "" : op.toString();
        Touch touch = WindowTransfers.touch(mode, window, at, targetType, targetCount, by);
        Observation.observer().accessing(operation, window, rank, touch, source, old);
      }
      if (faulty && source.bytes >= VECTOR_BYTES) {
        separation = new Separation(element, targetType, items);
        there = separation.reorder(targetType, items);
        type = separation.reorder(source.type, count);
        oldType = kind.fetches ? separation.reorder(old.type, oldCount) : 0;
        items = count = oldCount = 1;
      }
      AccessRequest request = WindowTransfers.prepare(kind, window, rank);
      Block sourceStage = stageSource(source, old);
      Block oldStage = kind.fetches ? Staging.stageIfNeeded(old, false) : null;
      long from = Staging.address(source, sourceStage);
      long to = kind.fetches ? Staging.address(old, oldStage) : 0;
      int which = kind.ordinal();
      long win = window.handle;
      long outcome =
          WindowCalls.access(
              which, from, count, type, to, oldCount, oldType, rank, at, items, there, how, win);
      return WindowTransfers.started(
          operation, outcome, window, rank, request, source, sourceStage, old, oldStage);
    } finally {
      if (separation != null) {
        separation.types.forEach(TypeHandle::close);
      }
      Gate.leave(caller);
    }
  }

  public static void compareAndSwap(
      WindowHandle window, Span origin, Span expected, Span result, int rank, long at) {
    String operation = "MPI_Compare_and_swap";
    try (Caller unused = Gate.enter(operation)) {
      requireSingle(operation, expected, result);
      requireSingle(operation, origin, result);
      long type = result.type.live(operation);
      Category kind = result.type.category;
      if (kind != Category.INTEGER && kind != Category.BOOLEAN && kind != Category.UNTYPED) {
        throw Errors.refuse(
            operation, ErrorClass.TYPE, "it takes integers, booleans or bytes, not " + result.type);
      }
      if (!WindowTransfers.admits(operation, window, rank, at, result.type, 1)) {
        return;
      }
      boolean faulty = window.swapsOwnLongs && result.bytes == Long.BYTES;
      if (faulty && rank != window.rank && window.flavor == Flavor.ALLOCATED) {
        throw Errors.refuse(
            operation,
            ErrorClass.UNSUPPORTED_OPERATION,
            "Open MPI 4 crashes the target when 8 bytes of an allocated window are swapped on one"
                + " host: swap an int, use Window.create or allocateShared, or set OMPI_MCA_osc=sm");
      }
      if (Observation.VERIFIES) {
        Touch touch =
            WindowTransfers.touch(Touch.Mode.ATOMIC_WRITE, window, at, result.type, 1, "");
        Observation.observer().accessing(operation, window, rank, touch, origin, result);
      }
      expected.memory.requireOpen();
      window.pending.reserve(rank);
      Block originStage = stageSource(origin, result);
      Block expectedStage = stageSource(expected, result);
      Block resultStage = Staging.stageIfNeeded(result, false);
      long value = Staging.address(origin, originStage);
      long awaited = Staging.address(expected, expectedStage);
      long old = Staging.address(result, resultStage);
      int code = 0;
      if (faulty && rank == window.rank) {
        long target = window.addresses.getOrDefault(rank, 0L) + at * window.regions.units[rank];
        WindowCalls.compareAndSwapHere(value, awaited, old, target);
      } else {
        code = WindowCalls.compareAndSwap(value, awaited, old, type, rank, at, window.handle);
      }
      window.pending.add(rank, expected, expectedStage, false);
      WindowTransfers.started(
          operation, -code, window, rank, null, origin, originStage, result, resultStage);
    }
  }

  /** MPI forbids a source that is also the result, so such a one is copied. */
  private static @Nullable Block stageSource(Span source, Span result) {
    return Staging.mayOverlap(source, result)
        ? Staging.stage(source, true)
        : Staging.stageIfNeeded(source, true);
  }

  /** The handle of the data's type, if the data has the same elements as the target. */
  private static long match(String operation, Span data, TypeHandle targetType, long targetCount) {
    WindowTransfers.requireSameSize(operation, data, targetType, targetCount);
    if (!elementOf(operation, data.type).equals(elementOf(operation, targetType))) {
      throw Errors.refuse(
          operation, ErrorClass.TYPE, data + " has other elements than the target's " + targetType);
    }
    return data.type.live(operation);
  }

  private static TypeHandle elementOf(String operation, TypeHandle type) {
    if (type.element == null) {
      throw Errors.refuse(operation, ErrorClass.TYPE, type + " mixes elements of several types");
    }
    return type.element;
  }

  /** Throws unless both are one item of the same predefined type. */
  private static void requireSingle(String operation, Span source, Span result) {
    result.requireWritable(operation);
    if (source.count != 1 || result.count != 1) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, "it takes one item each, not " + source + " and " + result);
    }
    if (!source.type.equals(result.type) || !result.type.isPredefined()) {
      String types = source.type + " and " + result.type;
      throw Errors.refuse(operation, ErrorClass.TYPE, "it takes one predefined type, not " + types);
    }
  }

  /**
   * Cures a sum that the library gets wrong where the target's elements are adjacent, by an order
   * in which neighbours do not follow each other.
   */
  private static final class Separation {
    final List<TypeHandle> types = new ArrayList<>();
    private final TypeHandle element;
    private final int[] order;

    Separation(TypeHandle element, TypeHandle targetType, int targetCount) {
      this.element = element;
      long[] offsets = offsets(targetType, targetCount);
      IntPredicate even = i -> Math.floorDiv(offsets[i], element.size()) % 2 == 0;
      IntStream first = IntStream.range(0, offsets.length).filter(even);
      IntStream second = IntStream.range(0, offsets.length).filter(even.negate());
      order = IntStream.concat(first, second).toArray();
    }

    /** The handle of a type whose one item is the elements of these items, in that order. */
    long reorder(TypeHandle type, int count) {
      long[] offsets = offsets(type, count);
      long[] places = Arrays.stream(order).mapToLong(i -> offsets[i]).toArray();
      TypeHandle made =
          DerivedTypes.indexed(Combiner.HINDEXED_BLOCK, element, new int[] {1}, places);
      types.add(made);
      return made.handle;
    }

    private long[] offsets(TypeHandle type, int count) {
      LongStream.Builder offsets = LongStream.builder();
      type.map.walk(
          0,
          count * type.size(),
          (offset, position, bytes) -> {
            for (long at = 0; at < bytes; at += element.size()) {
              offsets.add(offset + at);
            }
          });
      return offsets.build().toArray();
    }
  }
}
