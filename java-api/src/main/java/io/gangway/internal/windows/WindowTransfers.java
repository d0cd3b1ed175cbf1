package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Activity;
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
        // This may allocate, and does no harm if the library then refuses the access.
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
        RequestState finished = kind.finished();
        move(kind.plain(), window, local, rank, displacement, targetType, targetCount);
        window.epochs.flush(true, rank);
        return finished;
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
      AccessRequest request = prepare(kind, window, rank);
      Block stage = Staging.stageMessage(local, !gets);
      long at = Staging.address(local, stage);
      long win = window.handle;
      long outcome =
          WindowCalls.access(
              kind.ordinal(), at, count, type, 0, 0, 0, rank, displacement, items, there, 0, win);
      return gets
          ? started(operation, outcome, window, rank, request, Span.empty(), null, local, stage)
          : started(operation, outcome, window, rank, request, local, stage, Span.empty(), null);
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
   * Allocates all that {@link #started} needs, so that a full heap cannot lose an access. Returns
   * its request, if it is to have one.
   */
  static @Nullable AccessRequest prepare(AccessKind kind, WindowHandle window, int rank) {
    if (!kind.hasRequest()) {
      window.pending.reserve(rank);
      return null;
    }
    OpenRequests.admit(0);
    return new AccessRequest(kind.function, window.epochs);
  }

  /**
   * Keeps an access's memory until it completes, and returns its request.
   *
   * @param outcome the request's handle, or 0, or the negated error code
   */
  static @Nullable RequestState started(
      String operation,
      long outcome,
      WindowHandle window,
      int rank,
      @Nullable AccessRequest request,
      Span source,
      @Nullable Block sourceStage,
      Span result,
      @Nullable Block resultStage) {
    if (outcome < 0) {
      Staging.finish(source, sourceStage, 0);
      Staging.finish(result, resultStage, 0);
      throw Errors.fromCode((int) -outcome, operation);
    }
    window.epochs.accessed();
    if (request == null) {
      window.pending.add(rank, source, sourceStage, false);
      window.pending.add(rank, result, resultStage, true);
      Activity.stir();
      return null;
    }
    request.keep(source, sourceStage, result, resultStage);
    OpenRequests.started(request, outcome);
    if (Quirk.ACCESS_REQUESTS_NEED_A_FLUSH.applies()) {
      window.epochs.flush(true, rank);
    }
    return request;
  }
}
