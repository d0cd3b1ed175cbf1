package io.gangway.internal.windows;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Datatype.Category;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.Window;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.collectives.CollectiveCall;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Staging;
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
  public static @Nullable Request accumulate(
      String operation,
      boolean async,
      Window window,
      Data origin,
      @Nullable Data result,
      int rank,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op) {
    List<Datatype> reordered = null;
    Caller caller = Gate.enter(operation);
    try {
      boolean onlyReads = op.equals(Op.NO_OP);
      if (onlyReads && result == null) {
        throw Errors.refuse(operation, ErrorClass.OP, op + " needs a result: use getAccumulate()");
      }
      Datatype element = elementOf(operation, targetType);
      long how = op.liveForAccumulate(targetType, result != null, operation);
      long there = targetType.live(operation);
      Data source = onlyReads ? Data.empty() : origin;
      Data old = result == null ? Data.empty() : result;
      long type = onlyReads ? element.handle : match(operation, origin, targetType, targetCount);
      long oldType = result == null ? 0 : match(operation, old, targetType, targetCount);
      old.requireWritable(operation);
      int count = CollectiveCall.narrow(operation, source.count);
      int oldCount = CollectiveCall.narrow(operation, old.count);
      int items = CollectiveCall.narrow(operation, targetCount);
      AccumulationQuirks.requireCurable(operation, op, element);
      if (!WindowTransfers.admits(operation, window, rank, displacement, targetType, items)) {
        return async ? WindowTransfers.nothingToDo(operation) : null;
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
      long win = window.handle;
      long outcome =
          result == null
              ? WindowCalls.accumulate(
                  async, from, count, type, rank, displacement, items, there, how, win)
              : WindowCalls.getAccumulate(
                  async,
                  from,
                  count,
                  type,
                  Staging.address(old, oldStage),
                  oldCount,
                  oldType,
                  rank,
                  displacement,
                  items,
                  there,
                  how,
                  win);
      if (outcome > 0) {
        window.epochs.accessed();
        return WindowTransfers.request(
            operation, outcome, window, source, sourceStage, old, oldStage);
      }
      hold(outcome == 0, window, rank, source, sourceStage, false);
      if (result != null) {
        hold(outcome == 0, window, rank, old, oldStage, true);
      }
      Errors.result(outcome, operation);
      return null;
    } finally {
      Gate.leave(caller);
      if (reordered != null) {
        reordered.forEach(Datatype::close);
      }
    }
  }

  private static long reorder(
      List<Datatype> made, int[] order, Datatype type, int count, Datatype element) {
    Datatype reordered = AccumulationQuirks.inOrder(order, type, count, element);
    made.add(reordered);
    return reordered.handle;
  }

  public static void fetchAndOp(
      Window window, Data origin, Data result, int rank, long displacement, Op op) {
    String operation = "MPI_Fetch_and_op";
    Caller caller = Gate.enter(operation);
    try {
      Data source = op.equals(Op.NO_OP) ? result : origin;
      long type = single(operation, source, result);
      long how = op.liveForAccumulate(result.type, true, operation);
      AccumulationQuirks.requireCurable(operation, op, result.type);
      if (WindowTransfers.admits(operation, window, rank, displacement, result.type, 1)) {
        Block sourceStage = stageSource(source, result);
        Block resultStage = Staging.stageIfNeeded(result, false);
        long from = Staging.address(source, sourceStage);
        long to = Staging.address(result, resultStage);
        int code = WindowCalls.fetchAndOp(from, to, type, rank, displacement, how, window.handle);
        hold(code == 0, window, rank, source, sourceStage, false);
        hold(code == 0, window, rank, result, resultStage, true);
        Errors.check(code, operation);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  public static void compareAndSwap(
      Window window, Data origin, Data expected, Data result, int rank, long displacement) {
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
        if (faulty && rank != window.rank() && window.flavor() == Window.Flavor.ALLOCATED) {
          throw Errors.refuse(
              operation, ErrorClass.UNSUPPORTED_OPERATION, VendorFaults.NO_ALLOCATED_LONG_SWAP);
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
        hold(code == 0, window, rank, origin, originStage, false);
        hold(code == 0, window, rank, expected, expectedStage, false);
        hold(code == 0, window, rank, result, resultStage, true);
        Errors.check(code, operation);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** MPI forbids a source that is also the result, so such a one is copied. */
  private static @Nullable Block stageSource(Data source, Data result) {
    return Staging.mayOverlap(source, result)
        ? Staging.stage(source, true)
        : Staging.stageIfNeeded(source, true);
  }

  /** Keeps an access's memory until it completes, or gives it up if the access did not start. */
  private static void hold(
      boolean started, Window window, int rank, Data data, @Nullable Block stage, boolean result) {
    if (started) {
      window.epochs.accessed();
      window.origins.add(rank, data, stage, result);
      Activity.stir();
    } else {
      Staging.finish(data, stage, 0);
    }
  }

  /** The handle of the data's type, if the data has the same elements as the target. */
  private static long match(String operation, Data data, Datatype targetType, long targetCount) {
    WindowTransfers.requireSameSize(operation, data, targetType, targetCount);
    if (!elementOf(operation, data.type).equals(elementOf(operation, targetType))) {
      throw Errors.refuse(
          operation, ErrorClass.TYPE, data + " has other elements than the target's " + targetType);
    }
    return data.type.live(operation);
  }

  private static Datatype elementOf(String operation, Datatype type) {
    Datatype element = type.element;
    if (element == null) {
      throw Errors.refuse(operation, ErrorClass.TYPE, type + " mixes elements of several types");
    }
    return element;
  }

  /** The handle of the type, if both are one item of the same predefined type. */
  private static long single(String operation, Data source, Data result) {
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
