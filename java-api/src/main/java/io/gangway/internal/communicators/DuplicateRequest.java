package io.gangway.internal.communicators;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.judge.Plan;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.CallSite;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A duplicate that is being made. The library may write its handle at any time until then. */
public final class DuplicateRequest extends RequestState {
  private static final long PATIENCE_NANOS = 10_000_000_000L;

  private final CommHandle original;
  private final Block result = BlockPool.take(Long.BYTES);

  /** Published by the request's completion. */
  private @Nullable CommHandle made;

  private DuplicateRequest(String operation, CommHandle original) {
    super(operation, Kind.OTHER);
    this.original = original;
    communicator = original;
    original.retain();
  }

  public static DuplicateRequest start(
      CommHandle original, String operation, Map<String, String> hints) {
    try (Call call = Call.open(operation)) {
      original.awaitDuplicate(operation);
      long info = Hints.of(call, hints);
      long comm = original.live(call);
      boolean hinted = SystemCalls.hasSymbol(call.text("MPI_Comm_idup_with_info"));
      long taken = hinted ? info : Constants.INFO_NULL;
      if (Observation.VERIFIES) {
        Observation.observer()
            .joining(operation, original, Plan.of(operation), false, List.of(), List.of());
      }
      OpenRequests.admit(0);
      DuplicateRequest request = new DuplicateRequest(operation, original);
      request.result.longs.put(0, 0);
      long started = CommunicatorCalls.duplicateAsync(comm, taken, request.result.address());
      if (started < 0) {
        request.release();
      }
      OpenRequests.started(request, Errors.result(started, operation));
      if (Quirk.OPEN_DUPLICATES_MIX_UP_COLLECTIVES.applies()) {
        original.duplicating = request;
      }
      return request;
    }
  }

  /** Waits outside the gate until this has finished, and says why if that takes long. */
  void awaitBefore(String next) {
    Gate.leave(Caller.current());
    try {
      if (!Completion.await(this, PATIENCE_NANOS, false) && !Debugging.isOn()) {
        Notices.print(
            next
                + " has waited "
                + Notices.seconds(PATIENCE_NANOS)
                + " for the other ranks to start an earlier duplicateAsync of "
                + original
                + ", since this library cannot overlap the two. If they are waiting for this rank,"
                + " make this call later, or on another communicator."
                + CallSite.of(Thread.currentThread()));
      }
      if (!isDone()) {
        Completion.await(this, Waiter.FOREVER, false);
      }
    } finally {
      Gate.lock(next);
    }
    // Another thread may have finished MPI meanwhile.
    Gate.leave(Gate.enter(next));
  }

  /** The duplicate, once this has succeeded. */
  public CommHandle made() {
    return Objects.requireNonNull(made);
  }

  @Override
  protected long take(long size, long envelope, boolean cancelled) {
    try (Call call = Call.openAnytime(operation)) {
      made = CommHandle.adopt(call, result.asLong(), Provenance.DUPLICATED, original);
      return 0;
    }
  }

  @Override
  protected void release() {
    BlockPool.give(result);
    original.duplicating = null;
    original.release();
  }
}
