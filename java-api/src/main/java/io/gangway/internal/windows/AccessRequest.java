package io.gangway.internal.windows;

import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import org.jspecify.annotations.Nullable;

/** The request of a one-sided access. It keeps the local memory until the access completes. */
final class AccessRequest extends RequestState {
  private final WindowEpochs epochs;
  private Span source = Span.empty();
  private Span result = Span.empty();
  private @Nullable Block sourceStage;
  private @Nullable Block resultStage;

  AccessRequest(String operation, WindowEpochs epochs) {
    super(operation, Kind.OTHER);
    this.epochs = epochs;
  }

  /** Takes over the memory of an access that has started. */
  void keep(Span read, @Nullable Block readStage, Span written, @Nullable Block writtenStage) {
    source = read;
    sourceStage = readStage;
    result = written;
    resultStage = writtenStage;
    bytes = Math.max(read.bytes, written.bytes);
    epochs.openRequests++;
  }

  @Override
  protected long take(long size, long envelope, boolean cancelled) {
    if (resultStage != null) {
      Staging.copyOut(result, resultStage, 0, result.bytes);
    }
    return 0;
  }

  @Override
  protected void release() {
    Staging.finish(source, sourceStage, 0);
    Staging.finish(result, resultStage, 0);
    source = result = Span.empty();
    sourceStage = resultStage = null;
    epochs.openRequests--;
  }
}
