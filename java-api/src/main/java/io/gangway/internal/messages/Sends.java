package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tracing.TracedCalls;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Every way to send a point-to-point message. */
public final class Sends {
  private Sends() {}

  public static void send(Communicator comm, Data data, int peer, int tag, SendMode mode) {
    if (Tracing.intercepts()) {
      TracedCalls.send(comm, data, peer, tag, mode);
      return;
    }
    String operation = mode.blockingName;
    Request pending;
    Caller caller = Gate.enter(operation);
    try {
      long handle = comm.checkSend(operation, peer, tag);
      long type = WireType.of(data, operation);
      if (peer == Communicator.NO_RANK) {
        return;
      }
      SendBuffer.requireRoom(operation, comm, mode, data.bytes);
      if (Staging.shouldPin(data, caller)) {
        sendPinned(caller, comm, data, type, peer, tag, mode);
        return;
      }
      Block stage = stage(data, true);
      long result =
          PointToPointCalls.send(
              Staging.address(data, stage),
              WireType.count(data),
              type,
              peer,
              tag,
              handle,
              mode.ordinal(),
              Waiter.POLLS);
      if (result == 0) {
        Staging.finish(data, stage, 0);
        comm.countSent(peer, data.bytes);
        Activity.stir();
        return;
      }
      pending = Waiter.current().spare(operation, Request.Kind.SEND);
      describe(pending, comm, data, stage, peer, tag, result);
      OpenRequests.add(pending, result);
      comm.countSent(peer, data.bytes);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(data);
    }
    // A send cannot be withdrawn, so an interrupt must not end the wait.
    Completion.await(pending, Waiter.FOREVER, false);
    pending.collect();
  }

  private static void sendPinned(
      Caller caller, Communicator comm, Data data, long type, int peer, int tag, SendMode mode) {
    caller.block(mode.blockingName, peer, tag, data.bytes);
    Gate.addAway(1);
    long result =
        PointToPointCalls.sendPinned(
            data.memory.owner(),
            data.offset,
            WireType.count(data),
            type,
            peer,
            tag,
            comm.handle,
            mode.ordinal(),
            Waiter.POLLS,
            Pinning.sharesGate());
    Gate.addAway(-1);
    caller.unblock();
    Activity.stir();
    Errors.result(result, mode.blockingName);
    comm.countSent(peer, data.bytes);
  }

  public static Request sendAsync(Communicator comm, Data data, int peer, int tag, SendMode mode) {
    Caller caller = Gate.enter(mode.asyncName);
    try {
      Request request = new Request(mode.asyncName, Request.Kind.SEND);
      start(request, comm, data, peer, tag, mode, false);
      OpenRequests.handOut(request);
      return request;
    } finally {
      Gate.leave(caller);
    }
  }

  /** Starts a send as the given request, from a copy of the data if asked to. Hold the gate. */
  public static void start(
      Request request,
      Communicator comm,
      Data data,
      int peer,
      int tag,
      SendMode mode,
      boolean copy) {
    long handle = comm.checkSend(request.operation, peer, tag);
    // A copy has no gaps for a wire type to describe.
    boolean compacted = copy && WireType.describesStrides(data);
    long type =
        compacted ? data.type.live(request.operation) : WireType.of(data, request.operation);
    if (peer == Communicator.NO_RANK) {
      request.succeed(Status.EMPTY);
      return;
    }
    SendBuffer.requireRoom(request.operation, comm, mode, data.bytes);
    long began = Tracing.starting(request);
    Block stage = copy ? Staging.stage(data, true) : stage(data, true);
    long result =
        PointToPointCalls.startSend(
            Staging.address(data, stage),
            compacted ? (int) data.count : WireType.count(data),
            type,
            peer,
            tag,
            handle,
            mode.ordinal());
    describe(request, comm, data, stage, peer, tag, result);
    Tracing.started(request, began);
    OpenRequests.add(request, result);
    comm.countSent(peer, data.bytes);
  }

  /** The block through which a point-to-point message must pass, or null. */
  public static @Nullable Block stage(Data data, boolean fill) {
    return Staging.isDirect(data) || WireType.describesStrides(data)
        ? null
        : Staging.stage(data, fill);
  }

  /** Ties a message to its request, or throws if the shim's result is an error. */
  public static void describe(
      Request request,
      Communicator comm,
      Data data,
      @Nullable Block stage,
      int peer,
      int tag,
      long result) {
    if (result < 0) {
      Staging.finish(data, stage, 0);
      throw Errors.fromCode((int) -result, request.operation);
    }
    request.address(comm, peer, tag, data.bytes);
    request.data = data;
    request.stage = stage;
  }
}
