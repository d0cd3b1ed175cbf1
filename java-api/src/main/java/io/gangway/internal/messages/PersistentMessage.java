package io.gangway.internal.messages;

import io.gangway.SendMode;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that is prepared once and started many times. Guarded by the gate. */
public final class PersistentMessage extends PersistentHandle {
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
      RequestState pattern,
      long handle,
      CommHandle comm,
      Span data,
      @Nullable Block stage,
      SendMode mode) {
    super(pattern, handle);
    this.comm = comm;
    this.data = data;
    this.stage = stage;
    this.mode = mode;
  }

  public static PersistentMessage ofSend(
      CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    try (Call call = Call.open(Sends.persistentName(mode))) {
      comm.checkSend(call.operation(), peer, tag);
      return of(
          new RequestState(call.operation(), RequestState.Kind.SEND), comm, data, peer, tag, mode);
    }
  }

  public static PersistentMessage ofReceive(CommHandle comm, Span data, int source, int tag) {
    try (Call call = Call.open("MPI_Recv_init")) {
      comm.checkReceive(call.operation(), source, tag);
      data.requireWritable(call.operation());
      return of(
          new RequestState(call.operation(), RequestState.Kind.RECEIVE),
          comm,
          data,
          source,
          tag,
          SendMode.STANDARD);
    }
  }

  private static PersistentMessage of(
      RequestState pattern, CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    long type = WireType.of(data, pattern.operation);
    if (peer == Ranks.NO_RANK) {
      return new PersistentMessage(pattern, 0, comm, data, null, mode);
    }
    boolean sends = pattern.kind == RequestState.Kind.SEND;
    Block stage = Staging.stageMessage(data, false);
    long address = Staging.address(data, stage);
    LongSupplier init =
        () ->
            sends
                ? PointToPointCalls.sendInit(
                    address, data.wireCount, type, peer, tag, comm.handle, mode.ordinal())
                : PointToPointCalls.receiveInit(
                    address,
                    OverrunGuard.count(data),
                    type,
                    Ranks.nativeRank(peer),
                    Ranks.nativeTag(tag),
                    comm.handle,
                    OverrunGuard.of(data));
    long result = init.getAsLong();
    if (result < 0) {
      Staging.finish(data, stage, 0);
    }
    pattern.address(comm, peer, tag, data.bytes);
    pattern.attachment = stage == null ? null : new Staged(data, stage, sends);
    PersistentMessage message =
        new PersistentMessage(
            pattern, Errors.result(result, pattern.operation), comm, data, stage, mode);
    if (mode == SendMode.BUFFERED && Quirk.BUFFERED_SENDS_DO_NOT_RESTART.applies()) {
      message.renewForEachStart(init, comm, WireType.behind(data));
    }
    return message;
  }

  boolean sends() {
    return pattern.kind == RequestState.Kind.SEND;
  }

  @Override
  protected RequestState newStart() {
    if (handle != 0) {
      SendBuffer.requireRoom(pattern.operation, comm, mode, data.bytes);
    }
    return new MessageRequest(
        pattern.operation, pattern.kind, comm, data, pattern.peer, pattern.tag);
  }

  @Override
  protected void countStart() {
    if (sends()) {
      comm.countSent(pattern.peer, data.bytes);
    }
  }
}
