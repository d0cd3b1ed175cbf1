package io.gangway.internal.objects;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.DrivenFuture;
import io.gangway.internal.core.RequestFuture;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probe;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An object that is on its way. A matched probe claims its message in turn, and callback threads
 * then receive and decode it.
 */
public final class ObjectFuture<T extends @Nullable Object> extends DrivenFuture<T> {
  private static final String OPERATION = "receiveObjectAsync";

  private final Probe probe;
  private final RequestFuture matched;
  private final CodecFormat<T> format;

  private ObjectFuture(Probe probe, CodecFormat<T> format) {
    this.probe = probe;
    this.matched = RequestFuture.of(probe);
    this.format = format;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Those stages only run their actions.
  public static <T> CompletableFuture<@Nullable T> start(
      CommHandle comm, Class<T> type, int source, int tag) {
    CodecFormat<@Nullable T> format = CodecFormat.on(OPERATION, comm, type);
    try (Call unused = Call.open(OPERATION)) {
      comm.checkReceive(OPERATION, source, tag);
      if (source == Ranks.NO_RANK) {
        return CompletableFuture.<@Nullable T>completedFuture(null);
      }
      Probe probe = Probe.start(OPERATION, comm, source, tag, true);
      ObjectFuture<@Nullable T> future = new ObjectFuture<@Nullable T>(probe, format);
      // Nothing can finish the probe while this thread has the gate, so no action runs here.
      future.matched.whenComplete((status, failure) -> future.next(failure, future::receive));
      // A future that has timed out must not take the next message with it.
      future.whenComplete((value, failure) -> probe.cancel());
      return future;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // That stage only runs its action.
  private void receive() {
    MessageHandle message = Objects.requireNonNull(probe.message);
    byte[] bytes = format.roomFor(message);
    int source = message.status().source();
    RequestState request = message.receiveAsync(Span.of(bytes));
    // A short message is there already, and need not wait for the engine's next step.
    Completion.await(request, 0, false);
    RequestFuture.of(request)
        .whenComplete(
            (status, failure) -> next(failure, () -> complete(format.unpack(source, bytes))));
  }

  /** Takes the next step unless the last has failed. Any failure ends the future. */
  private void next(@Nullable Throwable failure, Runnable step) {
    if (failure != null) {
      completeExceptionally(failure);
      return;
    }
    try {
      step.run();
    } catch (Throwable e) {
      completeExceptionally(e);
    }
  }

  @Override
  public void drive(long timeoutNanos, boolean interruptible) {
    long start = System.nanoTime();
    if (!isDone()) {
      matched.drive(timeoutNanos, interruptible);
    }
    super.drive(timeoutNanos - (System.nanoTime() - start), interruptible);
  }

  /** Succeeds only while no message has been claimed, so that none is lost. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return matched.cancel(false) ? super.cancel(false) : isCancelled();
  }
}
