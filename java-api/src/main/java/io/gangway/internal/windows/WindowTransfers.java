package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Touch;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Footprint;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts and gets. Those without a request allocate nothing. */
public final class WindowTransfers {
  private WindowTransfers() {}

  /** Starts a put or get without a request, whose target has the local data's items. */
  public static void move(
      boolean gets, WindowHandle window, Span local, int rank, long displacement) {
    String operation = gets ? "MPI_Get" : "MPI_Put";
    Caller caller = Gate.enter(operation);
    try {
      if (!Observation.VERIFIES
          && local.plainType != 0
          && (!gets || local.writable)
          && window.regions.holds(rank, displacement, local.bytes)
          && window.epochs.hasBegun(rank)) {
        window.pending.add(rank, local, null, gets);
        Errors.check(
            WindowCalls.move(
                gets,
                local.address,
                local.wireCount,
                local.plainType,
                rank,
                displacement,
                window.handle),
            operation);
        Activity.stir();
      } else {
        AccessKind kind = gets ? AccessKind.GET : AccessKind.PUT;
        move(kind, window, local, rank, displacement, local.type, local.count);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** Starts any put or get, and returns its request if it is to have one. */
  public static @Nullable RequestState move(
      AccessKind kind,
      WindowHandle window,
      Span local,
      int rank,
      long displacement,
      TypeHandle targetType,
      long targetCount) {
    String operation = kind.function;
    boolean gets = kind.fetches;
    try (Caller unused = Gate.enter(operation)) {
      if (gets) {
        local.requireWritable(operation);
      }
      requireSameSize(operation, local, targetType, targetCount);
      if (!admits(operation, window, rank, displacement, targetType, targetCount)) {
        return kind.finished();
      }
      if (kind.hasRequest() && isRequestFaulty(local, targetType)) {
        window.epochs.requirePassive(operation);
        move(kind.plain(), window, local, rank, displacement, targetType, targetCount);
        window.epochs.flush(true, rank);
        return kind.finished();
      }
      if (Observation.VERIFIES) {
        Touch.Mode reads = kind.hasRequest() ? Touch.Mode.BRIEF_READ : Touch.Mode.READ;
        Touch.Mode mode = gets ? reads : Touch.Mode.WRITE;
        Touch touch = touch(mode, window, displacement, targetType, targetCount, "");
        Span none = Span.empty();
        Observation.observer()
            .accessing(operation, window, rank, touch, gets ? none : local, gets ? local : none);
      }
      boolean huge = targetCount > Integer.MAX_VALUE;
      Handle target = huge ? WireType.repeated(targetType, targetCount, operation) : targetType;
      long there = target.live(operation);
      int items = huge ? 1 : (int) targetCount;
      long type = WireType.of(local, operation);
      int count = local.wireCount;
      Block stage = Staging.stageMessage(local, !gets);
      long at = Staging.address(local, stage);
      long win = window.handle;
      RequestState request =
          gets
              ? keep(kind, window, rank, Span.empty(), null, local, stage)
              : keep(kind, window, rank, local, stage, Span.empty(), null);
      long outcome =
          WindowCalls.access(
              kind.ordinal(), at, count, type, 0, 0, 0, rank, displacement, items, there, 0, win);
      return started(operation, outcome, window, rank, request, gets ? stage : null);
    }
  }

  private static boolean isRequestFaulty(Span local, TypeHandle targetType) {
    return Quirk.ACCESS_REQUESTS_CRASH.applies()
        || (Quirk.ACCESSES_WITH_GAPS_FINISH_EARLY.applies()
            && !(targetType.map.gapless && local.type.map.gapless && local.stride == 0));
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
      String operation, WindowHandle window, int rank, long at, TypeHandle type, long count) {
    if (!window.isReal(operation, rank)) {
      return false;
    }
    try {
      window.epochs.requireAccess(operation, rank);
      if (count == 0 || type.size() == 0) {
        return false;
      }
      window.regions.check(operation, rank, at, type, count);
      return true;
    } catch (MpiException refusal) {
      Observation.observer().refusedAccess(refusal);
      throw refusal;
    }
  }

  /** Describes an admitted access for verifying. */
  static Touch touch(
      Touch.Mode mode, WindowHandle window, long at, TypeHandle type, long count, String op) {
    String element = String.valueOf(type.element);
    return new Touch(mode, at, Footprint.of(type, count), element, op, window.epochs.isFenced());
  }

  /**
   * Keeps an access's memory until it completes, and returns its request if it is to have one. This
   * allocates, and so comes before the library starts.
   */
  static @Nullable RequestState keep(
      AccessKind kind,
      WindowHandle window,
      int rank,
      Span source,
      @Nullable Block sourceStage,
      Span result,
      @Nullable Block resultStage) {
    if (!kind.hasRequest()) {
      window.pending.add(rank, source, sourceStage, false);
      window.pending.add(rank, result, resultStage, true);
      return null;
    }
    OpenRequests.admit(0);
    RequestState request = new RequestState(kind.function, RequestState.Kind.OTHER);
    request.bytes = Math.max(source.bytes, result.bytes);
    request.attachment =
        new Attachment() {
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
        };
    window.epochs.openRequests++;
    return request;
  }

  /**
   * Takes the library's answer to an access that {@link #keep} has prepared, and returns the
   * request.
   *
   * @param outcome the request's handle, or 0, or the negated error code
   */
  static @Nullable RequestState started(
      String operation,
      long outcome,
      WindowHandle window,
      int rank,
      @Nullable RequestState request,
      @Nullable Block resultStage) {
    if (outcome < 0) {
      if (request != null) {
        Objects.requireNonNull(request.attachment).release();
      } else if (resultStage != null) {
        window.pending.dropLatestResult(rank);
      }
      throw Errors.fromCode((int) -outcome, operation);
    }
    window.epochs.accessed();
    if (request == null) {
      Activity.stir();
      return null;
    }
    OpenRequests.started(request, outcome);
    if (Quirk.ACCESS_REQUESTS_NEED_A_FLUSH.applies()) {
      window.epochs.flush(true, rank);
    }
    return request;
  }
}
