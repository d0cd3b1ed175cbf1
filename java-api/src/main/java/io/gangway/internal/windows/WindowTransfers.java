package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import org.jspecify.annotations.Nullable;

/** Puts and gets. Those without a request allocate nothing. */
public final class WindowTransfers {
  private WindowTransfers() {}

  /** Starts a put or get, and returns its request if it is to have one. */
  public static @Nullable RequestState move(
      String operation,
      boolean gets,
      boolean async,
      WindowHandle window,
      Span origin,
      int rank,
      long displacement,
      TypeHandle targetType,
      long targetCount) {
    Caller caller = Gate.enter(operation);
    try {
      if (gets) {
        origin.requireWritable(operation);
      }
      requireSameSize(operation, origin, targetType, targetCount);
      if (!admits(operation, window, rank, displacement, targetType, targetCount)) {
        return async ? RequestState.finished(operation) : null;
      }
      if (async
          && Quirk.ACCESSES_WITH_GAPS_FINISH_EARLY.applies()
          && !(targetType.map.gapless && origin.type.map.gapless && origin.stride == 0)) {
        window.epochs.requirePassive(operation);
        move(operation, gets, false, window, origin, rank, displacement, targetType, targetCount);
        window.epochs.flush("MPI_Win_flush_local", true, rank);
        return RequestState.finished(operation);
      }
      boolean huge = targetCount > Integer.MAX_VALUE;
      Handle target = huge ? WireType.repeated(targetType, targetCount, operation) : targetType;
      long there = target.live(operation);
      int items = huge ? 1 : (int) targetCount;
      long type = WireType.of(origin, operation);
      int count = WireType.count(origin);
      Block stage = Staging.stageMessage(origin, !gets);
      long address = Staging.address(origin, stage);
      long win = window.handle;
      long result =
          async
              ? WindowCalls.startMove(
                  gets, address, count, type, rank, displacement, items, there, win)
              : -WindowCalls.move(
                  gets, address, count, type, rank, displacement, items, there, win);
      if (result < 0) {
        Staging.finish(origin, stage, 0);
        throw Errors.fromCode((int) -result, operation);
      }
      window.epochs.accessed();
      if (async) {
        return gets
            ? request(operation, result, window, Span.empty(), null, origin, stage)
            : request(operation, result, window, origin, stage, Span.empty(), null);
      }
      window.origins.add(rank, origin, stage, gets);
      Activity.stir();
      return null;
    } finally {
      Gate.leave(caller);
    }
  }

  /** Libraries disagree on which side's size counts, and so may run past the other's end. */
  static void requireSameSize(
      String operation, Span data, TypeHandle targetType, long targetCount) {
    if (targetCount != data.count || !targetType.equals(data.type)) {
      Span.requireCount(operation, targetType, targetCount);
      long bytes = targetCount * targetType.size();
      if (bytes != data.bytes) {
        throw Errors.refuse(
            operation,
            ErrorClass.COUNT,
            data + " has " + data.bytes + " bytes, but the target's items have " + bytes);
      }
    }
  }

  /** Whether there is anything to access, if the window allows the access. */
  static boolean admits(
      String operation,
      WindowHandle window,
      int rank,
      long displacement,
      TypeHandle type,
      long count) {
    if (!window.epochs.isReal(operation, rank)) {
      return false;
    }
    window.epochs.requireAccess(operation, rank);
    if (count == 0 || type.size() == 0) {
      return false;
    }
    window.targets.check(operation, rank, displacement, type, count);
    return true;
  }

  /** The request of an access that has started. */
  static RequestState request(
      String operation,
      long handle,
      WindowHandle window,
      Span source,
      @Nullable Block sourceStage,
      Span result,
      @Nullable Block resultStage) {
    RequestState request = new RequestState(operation, RequestState.Kind.OTHER);
    request.bytes = Math.max(source.bytes, result.bytes);
    request.attachment = new Held(window, source, sourceStage, result, resultStage);
    window.epochs.openRequests++;
    return OpenRequests.started(request, handle);
  }

  private record Held(
      WindowHandle window,
      Span source,
      @Nullable Block sourceStage,
      Span result,
      @Nullable Block resultStage)
      implements Attachment {
    @Override
    public void succeeded(long received) {
      if (resultStage != null) {
        Staging.copyOut(result, resultStage, 0, result.bytes);
      }
    }

    @Override
    public void release() {
      Staging.finish(source, sourceStage, 0);
      Staging.finish(result, resultStage, 0);
      window.epochs.openRequests--;
    }
  }
}
