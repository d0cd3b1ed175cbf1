package io.gangway.internal.messages;

import io.gangway.SendMode;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.RequestState.Kind;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import org.jspecify.annotations.Nullable;

/**
 * A send or receive that is prepared once and started many times. Guarded by the gate.
 *
 * <p>Open MPI keeps its quickest path for {@code MPI_Isend}, and {@code MPI_Start} takes up to
 * twice as long for a short send. So for those the shim keeps only the arguments, as a recipe,
 * unless a profiler is to see the program's own calls. A receive would lose by that.
 */
public final class PersistentMessage extends PersistentHandle {
  /** A longer send may gain from what a library prepares, such as registered memory. */
  private static final long RECIPE_BYTES = 4096;

  final CommHandle comm;
  final Span data;
  final @Nullable Block stage;
  final SendMode mode;

  private record Staged(Span data, Block stage, boolean sends) implements Attachment {
    @Override
    public void refill() {
      if (sends) {
        Staging.copyIn(data, stage);
      }
    }

    @Override
    public void succeeded(long received) {
      Staging.copyOut(data, stage, 0, received);
    }

    @Override
    public void release() {
      BlockPool.give(stage);
    }
  }

  private PersistentMessage(
      RequestState pattern, CommHandle comm, Span data, @Nullable Block stage, SendMode mode) {
    super(pattern, 0);
    this.comm = comm;
    this.data = data;
    this.stage = stage;
    this.mode = mode;
  }

  /** Prepares a send in this mode, or a receive, whose mode is the standard one. */
  public static PersistentMessage of(
      boolean sends, CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    String operation = sends ? Sends.persistentName(mode) : "MPI_Recv_init";
    try (Caller unused = Gate.enter(operation)) {
      if (sends) {
        comm.checkSend(operation, peer, tag);
      } else {
        comm.checkReceive(operation, peer, tag);
        data.requireWritable(operation);
      }
      long type = WireType.of(data, operation);
      RequestState pattern = new RequestState(operation, sends ? Kind.SEND : Kind.RECEIVE);
      if (peer == Ranks.NO_RANK) {
        return new PersistentMessage(pattern, comm, data, null, mode);
      }
      Block stage = Staging.stageMessage(data, false);
      pattern.address(comm, peer, tag, data.bytes);
      pattern.attachment = stage == null ? null : new Staged(data, stage, sends);
      PersistentMessage message = new PersistentMessage(pattern, comm, data, stage, mode);
      boolean renews = mode == SendMode.BUFFERED && Quirk.BUFFERED_SENDS_DO_NOT_RESTART.applies();
      message.renewsLate = AnySource.isUnsafe(comm, peer);
      message.recipe =
          sends
              && (data.plainType != 0 || data.copiedWhole)
              && data.bytes <= RECIPE_BYTES
              && mode == SendMode.STANDARD
              && comm.addresses(peer, tag)
              && !Profiler.ON;
      message.init(
          () -> message.make(type), renews || message.renewsLate, comm, WireType.behind(data));
      return message;
    }
  }

  private long make(long type) {
    long address = Staging.address(data, stage);
    int peer = AnySource.nativeSource(pattern.operation, comm, pattern.peer, pattern.tag);
    int tag = Ranks.nativeTag(pattern.tag);
    if (recipe) {
      return RequestCalls.recipe(
          address, data.wireCount, type, peer, tag, comm.handle, comm.wireMode(mode));
    }
    return sends()
        ? PointToPointCalls.sendInit(
            address, data.wireCount, type, peer, tag, comm.handle, comm.wireMode(mode))
        : PointToPointCalls.receiveInit(
            address, OverrunGuard.count(data), type, peer, tag, comm.handle, OverrunGuard.of(data));
  }

  boolean sends() {
    return pattern.kind == Kind.SEND;
  }

  @Override
  protected RequestState newStart() {
    if (handle != 0) {
      SendBuffer.admit(pattern.operation, comm, mode, data.bytes);
    }
    return MessageRequest.of(
        pattern.operation, pattern.kind, comm, data, pattern.peer, pattern.tag);
  }

  @Override
  protected void countStart() {
    if (sends()) {
      comm.countSent(pattern.peer, data.bytes);
    }
  }
}
