package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tracing.Tracing;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The request of {@link Constructors#duplicateAsync()}, which also gives the new communicator. */
public final class Duplication extends Request {
  /** Published by the request's completion. */
  private @Nullable Communicator made;

  private Duplication(String operation) {
    super(operation, Kind.OTHER);
  }

  public static Duplication start(Communicator original, String operation, Map<String, String> hints) {
    // The duplicate gets the attributes as they are now, and callbacks may not run under the gate.
    Attributes copied = new Attributes(original);
    try {
      original.attributes().copyTo(copied);
      return start(original, operation, hints, copied);
    } catch (RuntimeException e) {
      copied.deleteAllThen(() -> {});
      throw e;
    }
  }

  private static Duplication start(
      Communicator original, String operation, Map<String, String> hints, Attributes copied) {
    try (Call call = Call.open(operation);
        Hints info = Hints.of(call, hints)) {
      long comm = original.live(call);
      long taken =
          SystemCalls.hasSymbol(call.text("MPI_Comm_idup_with_info"))
              ? info.handle()
              : Constants.INFO_NULL;
      Block result = BlockPool.take(Long.BYTES);
      result.longs().put(0, 0);
      Tracing.startingCollective();
      long started = CommunicatorCalls.duplicateAsync(comm, taken, result.address());
      if (started < 0) {
        BlockPool.give(result);
      }
      Errors.result(started, operation);
      Duplication request = new Duplication(operation);
      request.communicator = original;
      request.attachment = request.new Result(original, result, copied);
      original.retain();
      OpenRequests.started(request, started);
      return request;
    }
  }

  /** Waits until the duplicate is ready, and returns it. Each call returns the same one. */
  public Communicator communicator() {
    await();
    return Objects.requireNonNull(made);
  }

  /** The place to which the library may write the handle at any time until it has finished. */
  private final class Result implements Attachment {
    private final Communicator original;
    private final Block slot;
    private final Attributes copied;

    Result(Communicator original, Block slot, Attributes copied) {
      this.original = original;
      this.slot = slot;
      this.copied = copied;
    }

    @Override
    public void succeeded(Status status) {
      try (Call call = Call.openAnytime(operation)) {
        Communicator duplicate = Communicator.adopt(call, slot.asLong(), Provenance.DERIVED, original);
        duplicate.attributes().takeOver(copied);
        made = duplicate;
      }
    }

    @Override
    public void release() {
      BlockPool.give(slot);
      original.release();
    }
  }
}
