package io.gangway.internal.objects;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.OutcomeFuture;
import io.gangway.internal.core.RequestFuture;
import io.gangway.internal.core.Scope;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.messages.BytesReceive;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An object that is on its way. Whoever polls receives its bytes, and a callback thread decodes
 * them. Either the program ends the future and it takes no message, or it gets its object.
 */
public final class ObjectFuture<T extends @Nullable Object> extends OutcomeFuture<T> {
  private static final String OPERATION = "receiveObjectAsync";

  private final BytesReceive receive;
  private final RequestFuture arrived;
  private final CodecFormat<T> format;

  private ObjectFuture(BytesReceive receive, CodecFormat<T> format) {
    super(receive);
    this.receive = receive;
    this.arrived = RequestFuture.of(receive);
    this.format = format;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // That stage only runs its action.
  public static <T> CompletableFuture<@Nullable T> start(
      CommHandle comm, Class<T> type, int source, int tag) {
    CodecFormat<@Nullable T> format = CodecFormat.on(OPERATION, comm, type);
    BytesReceive receive = new BytesReceive(OPERATION, comm, format.maxBytes());
    try (Call unused = Call.open(OPERATION)) {
      comm.checkReceive(OPERATION, source, tag);
      if (source == Ranks.NO_RANK) {
        return CompletableFuture.<@Nullable T>completedFuture(null);
      }
      if (!Engine.isRunning()) {
        Watchdog.watchProbes();
      }
      ObjectFuture<@Nullable T> future = new ObjectFuture<@Nullable T>(receive, format);
      future.arrived.whenComplete((status, failure) -> future.decode(failure));
      Scope.capture(future);
      // This comes last, so that a full heap leaves no receive without its future.
      receive.start(comm, source, tag);
      return future;
    }
  }

  private void decode(@Nullable Throwable failure) {
    if (receive.isGivenUp()) {
      return;
    } else if (failure != null) {
      // If the engine has failed, the receive is still open.
      boolean unused = receive.giveUp();
      settleExceptionally(failure);
      return;
    }
    try {
      settle(object());
    } catch (Throwable e) {
      settleExceptionally(e);
    }
  }

  private T object() {
    byte[] bytes = receive.takeBytes();
    // Trying again without the gate either finds room, or frees the sender and throws the reason.
    return format.unpack(
        receive.peer,
        bytes != null ? bytes : format.receiveBytes(Objects.requireNonNull(receive.message)));
  }

  @Override
  protected boolean mayEndEarly() {
    if (!receive.giveUp()) {
      return false;
    }
    arrived.complete(Statuses.CANCELLED);
    receive.withdrawSoon();
    return true;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    boolean cancelled = super.cancel(false);
    if (!isDone() && getNumberOfDependents() == 0) {
      receive.forsaken = true;
    }
    return cancelled;
  }

  /** Handing a small object to a callback thread and back costs far more than decoding it. */
  private boolean decodesHere() {
    return format.decodesQuickly(receive.bytes)
        && getNumberOfDependents() == 0
        && Caller.current().holds() == 0;
  }

  @Override
  public void drive(long timeoutNanos, boolean interruptible) {
    long start = System.nanoTime();
    if (!isDone()) {
      arrived.drive(timeoutNanos, interruptible, this::decodesHere);
    }
    super.drive(timeoutNanos - (System.nanoTime() - start), interruptible);
  }
}
