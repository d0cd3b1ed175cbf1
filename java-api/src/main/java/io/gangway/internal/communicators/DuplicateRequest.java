package io.gangway.internal.communicators;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A duplicate that is being made. The library may write its handle at any time until then. */
public final class DuplicateRequest extends RequestState {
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
      long info = Hints.of(call, hints);
      long comm = original.live(call);
      boolean hinted = SystemCalls.hasSymbol(call.text("MPI_Comm_idup_with_info"));
      long taken = hinted ? info : Constants.INFO_NULL;
      OpenRequests.admit(0);
      DuplicateRequest request = new DuplicateRequest(operation, original);
      request.result.longs.put(0, 0);
      long started = CommunicatorCalls.duplicateAsync(comm, taken, request.result.address());
      if (started < 0) {
        request.release();
      }
      OpenRequests.started(request, Errors.result(started, operation));
      return request;
    }
  }

  /** The duplicate, once this has succeeded. */
  public CommHandle made() {
    return Objects.requireNonNull(made);
  }

  @Override
  protected long take(long size, long envelope, boolean cancelled) {
    try (Call call = Call.openAnytime(operation)) {
      made = CommHandle.adopt(call, result.asLong(), Provenance.DERIVED, original);
      return 0;
    }
  }

  @Override
  protected void release() {
    BlockPool.give(result);
    original.release();
  }
}
