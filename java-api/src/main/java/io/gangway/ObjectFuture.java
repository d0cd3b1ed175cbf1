package io.gangway;

import io.gangway.internal.Call;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An object that is on its way. A matched probe claims its message in turn, and callback threads
 * then receive and decode it.
 */
final class ObjectFuture<T extends @Nullable Object> extends DrivenFuture<T> {
  private static final String OPERATION = "receiveObjectAsync";

  private final Probe probe;
  private final RequestFuture matched;
  private final Packing<T> packing;

  private ObjectFuture(Probe probe, Packing<T> packing) {
    this.probe = probe;
    this.matched = RequestFuture.of(probe);
    this.packing = packing;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Those stages only run their actions.
  static <T> CompletableFuture<@Nullable T> start(
      Communicator comm, Class<T> type, int source, int tag) {
    Packing<@Nullable T> packing = ObjectPacking.on(comm, type);
    try (Call unused = Call.open(OPERATION)) {
      comm.checkReceive(OPERATION, source, tag);
      if (source == Communicator.NO_RANK) {
        return CompletableFuture.<@Nullable T>completedFuture(null);
      }
      Probe probe = Probe.start(OPERATION, comm, source, tag, true);
      ObjectFuture<@Nullable T> future = new ObjectFuture<@Nullable T>(probe, packing);
      // Nothing can finish the probe while this thread has the gate, so no action runs here.
      future.matched.whenComplete((status, failure) -> future.next(failure, future::receive));
      // A future that has timed out must not take the next message with it.
      future.whenComplete((value, failure) -> probe.cancel());
      return future;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // That stage only runs its action.
  private void receive() {
    Message message = Objects.requireNonNull(probe.message);
    byte[] bytes = SizedReceives.roomFor(OPERATION, message, packing);
    int source = message.status().source();
    message
        .receiveAsync(Data.of(bytes))
        .toFuture()
        .whenComplete(
            (status, failure) ->
                next(failure, () -> complete(packing.unpack(OPERATION, source, bytes))));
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
  void drive(long timeoutNanos, boolean interruptible) {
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
