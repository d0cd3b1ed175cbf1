package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeHandle.Category;
import io.gangway.internal.types.WireType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The accesses that update a window's elements atomically. */
public final class WindowAtomics {
  private WindowAtomics() {}

  /**
   * Starts an accumulation, and returns its request if it is to have one.
   *
   * @param result where the old values go, or null if they are not wanted
   */
  public static @Nullable RequestState accumulate(
      AccessKind kind,
      WindowHandle window,
      Span origin,
      @Nullable Span result,
      int rank,
      long displacement,
      TypeHandle targetType,
      long targetCount,
      OpHandle op) {
    String operation = kind.function;
    List<TypeHandle> reordered = null;
    Caller caller = Gate.enter(operation);
    try {
      boolean onlyReads = op.equals(OpHandle.NO_OP);
      if (onlyReads && result == null) {
        throw Errors.refuse(operation, ErrorClass.OP, op + " needs a result: use getAccumulate()");
      }
      TypeHandle element = elementOf(operation, targetType);
      long how = op.liveForAccumulate(targetType, result != null, operation);
      long there = targetType.live(operation);
      Span source = onlyReads ? Span.empty() : origin;
      Span old = result == null ? Span.empty() : result;
      long type = onlyReads ? element.handle : match(operation, origin, targetType, targetCount);
      long oldType = result == null ? 0 : match(operation, old, targetType, targetCount);
      old.requireWritable(operation);
      int count = WireType.narrow(operation, source.count);
      int oldCount = WireType.narrow(operation, old.count);
      int items = WireType.narrow(operation, targetCount);
      AccumulationQuirks.requireCurable(operation, op, element);
      if (!WindowTransfers.admits(operation, window, rank, displacement, targetType, items)) {
        return kind.finished();
      }
      if (AccumulationQuirks.mustSeparate(op, element, source.bytes)) {
        int[] order = AccumulationQuirks.separatingOrder(targetType, items, element);
        reordered = new ArrayList<>();
        there = reorder(reordered, order, targetType, items, element);
        type = reorder(reordered, order, source.type, count, element);
        oldType = result == null ? 0 : reorder(reordered, order, old.type, oldCount, element);
        items = 1;
        count = 1;
        oldCount = 1;
      }
      Block sourceStage = stageSource(source, old);
      Block oldStage = result == null ? null : Staging.stageIfNeeded(old, false);
      long from = Staging.address(source, sourceStage);
      long to = result == null ? 0 : Staging.address(old, oldStage);
      long outcome =
          WindowCalls.access(
              kind.ordinal(),
              from,
              count,
              type,
              to,
              oldCount,
              oldType,
              rank,
              displacement,
              items,
              there,
              how,
              window.handle);
      return WindowTransfers.started(
          operation, outcome, window, rank, source, sourceStage, old, oldStage);
    } finally {
      Gate.leave(caller);
      if (reordered != null) {
        reordered.forEach(TypeHandle::close);
      }
    }
  }

  private static long reorder(
      List<TypeHandle> made, int[] order, TypeHandle type, int count, TypeHandle element) {
    TypeHandle reordered = AccumulationQuirks.inOrder(order, type, count, element);
    made.add(reordered);
    return reordered.handle;
  }

  public static void fetchAndOp(
      WindowHandle window, Span origin, Span result, int rank, long displacement, OpHandle op) {
    String operation = "MPI_Fetch_and_op";
    Caller caller = Gate.enter(operation);
    try {
      Span source = op.equals(OpHandle.NO_OP) ? result : origin;
      long type = single(operation, source, result);
      long how = op.liveForAccumulate(result.type, true, operation);
      AccumulationQuirks.requireCurable(operation, op, result.type);
      if (WindowTransfers.admits(operation, window, rank, displacement, result.type, 1)) {
        Block sourceStage = stageSource(source, result);
        Block resultStage = Staging.stageIfNeeded(result, false);
        long from = Staging.address(source, sourceStage);
        long to = Staging.address(result, resultStage);
        int code = WindowCalls.fetchAndOp(from, to, type, rank, displacement, how, window.handle);
        WindowTransfers.started(
            operation, -code, window, rank, source, sourceStage, result, resultStage);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  public static void compareAndSwap(
      WindowHandle window, Span origin, Span expected, Span result, int rank, long displacement) {
    String operation = "MPI_Compare_and_swap";
    Caller caller = Gate.enter(operation);
    try {
      single(operation, expected, result);
      long type = single(operation, origin, result);
      Category kind = result.type.category;
      if (kind != Category.INTEGER && kind != Category.BOOLEAN && kind != Category.UNTYPED) {
        throw Errors.refuse(
            operation, ErrorClass.TYPE, "it takes integers, booleans or bytes, not " + result.type);
      }
      if (WindowTransfers.admits(operation, window, rank, displacement, result.type, 1)) {
        boolean faulty = window.swapsOwnLongs && result.bytes == Long.BYTES;
        if (faulty && rank != window.rank() && window.flavor() == Flavor.ALLOCATED) {
          throw Errors.refuse(
              operation,
              ErrorClass.UNSUPPORTED_OPERATION,
              "Open MPI 4 crashes the target when 8 bytes of an allocated window are swapped on one"
                  + " host: swap an int, use Window.create or allocateShared, or set OMPI_MCA_osc=sm");
        }
        Block originStage = stageSource(origin, result);
        Block expectedStage = stageSource(expected, result);
        Block resultStage = Staging.stageIfNeeded(result, false);
        long value = Staging.address(origin, originStage);
        long awaited = Staging.address(expected, expectedStage);
        long old = Staging.address(result, resultStage);
        int code = 0;
        if (faulty && rank == window.rank()) {
          WindowCalls.compareAndSwapHere(
              value, awaited, old, window.regions.ownAddress(displacement));
        } else {
          code =
              WindowCalls.compareAndSwap(
                  value, awaited, old, type, rank, displacement, window.handle);
        }
        window.pending.add(rank, expected, expectedStage, false);
        WindowTransfers.started(
            operation, -code, window, rank, origin, originStage, result, resultStage);
      }
    } finally {
      Gate.leave(caller);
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
    TypeHandle element = type.element;
    if (element == null) {
      throw Errors.refuse(operation, ErrorClass.TYPE, type + " mixes elements of several types");
    }
    return element;
  }

  /** The handle of the type, if both are one item of the same predefined type. */
  private static long single(String operation, Span source, Span result) {
    result.requireWritable(operation);
    if (source.count != 1 || result.count != 1) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, "it takes one item each, not " + source + " and " + result);
    }
    if (!source.type.equals(result.type) || !result.type.isPredefined()) {
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          "it takes one predefined type, not " + source.type + " and " + result.type);
    }
    return result.type.live(operation);
  }
}
