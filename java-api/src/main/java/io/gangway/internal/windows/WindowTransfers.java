package io.gangway.internal.windows;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.Window;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import org.jspecify.annotations.Nullable;

/** Puts and gets. Those without a request allocate nothing. */
public final class WindowTransfers {
  private WindowTransfers() {}

  /** Starts a put or get, and returns its request if it is to have one. */
  public static @Nullable Request move(
      String operation,
      boolean gets,
      boolean async,
      Window window,
      Data origin,
      int rank,
      long displacement,
      Datatype targetType,
      long targetCount) {
    Caller caller = Gate.enter(operation);
    try {
      if (gets) {
        origin.requireWritable(operation);
      }
      requireSameSize(operation, origin, targetType, targetCount);
      if (!admits(operation, window, rank, displacement, targetType, targetCount)) {
        return async ? nothingToDo(operation) : null;
      }
      if (async
          && VendorFaults.requestsWithGapsFinishEarly()
          && !(targetType.map.gapless && origin.type.map.gapless && origin.stride == 0)) {
        window.epochs.requirePassive(operation);
        move(operation, gets, false, window, origin, rank, displacement, targetType, targetCount);
        window.flushLocal(rank);
        return nothingToDo(operation);
      }
      boolean huge = targetCount > Integer.MAX_VALUE;
      Handle target = huge ? WireType.repeated(targetType, targetCount, operation) : targetType;
      long there = target.live(operation);
      int items = huge ? 1 : (int) targetCount;
      long type = WireType.of(origin, operation);
      int count = WireType.count(origin);
      Block stage = Sends.stage(origin, !gets);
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
            ? request(operation, result, window, Data.empty(), null, origin, stage)
            : request(operation, result, window, origin, stage, Data.empty(), null);
      }
      window.origins.add(rank, origin, stage, gets);
      Activity.stir();
      return null;
    } finally {
      Gate.leave(caller);
    }
  }

  /** Libraries disagree on which side's size counts, and so may run past the other's end. */
  public static void requireSameSize(String operation, Data data, Datatype targetType, long targetCount) {
    if (targetCount != data.count || !targetType.equals(data.type)) {
      Data.requireCount(operation, targetType, targetCount);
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
  public static boolean admits(
      String operation, Window window, int rank, long displacement, Datatype type, long count) {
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

  public static Request nothingToDo(String operation) {
    Request request = new Request(operation, Request.Kind.OTHER);
    request.succeed(Status.EMPTY);
    return request;
  }

  /** The request of an access that has started. */
  public static Request request(
      String operation,
      long handle,
      Window window,
      Data source,
      @Nullable Block sourceStage,
      Data result,
      @Nullable Block resultStage) {
    Request request = new Request(operation, Request.Kind.OTHER);
    request.bytes = Math.max(source.bytes, result.bytes);
    request.attachment = new Held(window, source, sourceStage, result, resultStage);
    window.epochs.openRequests++;
    return OpenRequests.started(request, handle);
  }

  private record Held(
      Window window,
      Data source,
      @Nullable Block sourceStage,
      Data result,
      @Nullable Block resultStage)
      implements Attachment {
    @Override
    public void succeeded(Status status) {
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
