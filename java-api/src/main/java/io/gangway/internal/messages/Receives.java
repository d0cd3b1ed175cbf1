package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.job.Shutdown;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tracing.TracedCalls;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Every way to receive a point-to-point message. */
public final class Receives {
  private static final String RECEIVE = "MPI_Recv";
  private static final String RECEIVE_ASYNC = "MPI_Irecv";

  private Receives() {}

  public static Status receive(Communicator comm, Data data, int source, int tag) {
    if (Tracing.intercepts()) {
      return TracedCalls.receive(comm, data, source, tag);
    }
    Status status;
    do {
      status = receiveOrAwaitArrival(comm, data, source, tag);
    } while (status == null);
    return status;
  }

  /** Returns null if it has only waited for a message to arrive, which others may yet take. */
  private static @Nullable Status receiveOrAwaitArrival(
      Communicator comm, Data data, int source, int tag) {
    Request pending;
    Caller caller = Gate.enter(RECEIVE);
    try {
      long handle = comm.checkReceive(RECEIVE, source, tag);
      data.requireWritable(RECEIVE);
      long type = WireType.of(data, RECEIVE);
      if (source == Communicator.NO_RANK) {
        return Status.FROM_NO_RANK;
      }
      // An array is pinned only once its message is there, so an idle receive pins nothing.
      boolean pins = Staging.shouldPin(data, caller);
      boolean probes = pins || OverrunGuard.prefersProbe(data);
      if (probes && !Probe.look(RECEIVE, comm, source, tag, false, Waiter.POLLS)) {
        pending = Waiter.current().spareProbe(RECEIVE, comm, source, tag).standInFor(data);
      } else {
        boolean fits = probes && Outcomes.bytes() <= data.bytes;
        int from = probes ? Outcomes.source(Outcomes.envelope()) : source;
        int with = probes ? Outcomes.tag(Outcomes.envelope()) : tag;
        if (pins && fits) {
          return receivePinned(caller, comm, data, type, from, with);
        }
        Block stage = Sends.stage(data, false);
        long result =
            PointToPointCalls.receive(
                Staging.address(data, stage),
                OverrunGuard.count(data),
                type,
                Communicator.nativeRank(from),
                Communicator.nativeTag(with),
                handle,
                fits ? OverrunGuard.UNGUARDED : OverrunGuard.of(data),
                Waiter.POLLS,
                Outcomes.ONE_ADDRESS);
        if (result == 0) {
          return received(comm, data, stage);
        }
        pending = Waiter.current().spare(RECEIVE, Request.Kind.RECEIVE);
        Sends.describe(pending, comm, data, stage, from, with, result);
        OpenRequests.add(pending, result);
      }
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(data);
    }
    Status status = awaitOrWithdraw(pending);
    if (pending instanceof Probe probe) {
      Request posted = probe.takePosted();
      return posted == null ? null : awaitOrWithdraw(posted);
    }
    return status;
  }

  /** Posts the receive of a blocking call that has so far only probed. Hold the gate. */
  public static Request postInstead(Communicator comm, Data data, int source, int tag) {
    Request request = new Request(RECEIVE, Request.Kind.RECEIVE);
    OpenRequests.add(request, post(request, comm, data, source, tag));
    return request;
  }

  private static Status received(Communicator comm, Data data, @Nullable Block stage) {
    long bytes = Outcomes.bytes();
    long envelope = Outcomes.envelope();
    boolean fits = bytes <= data.bytes;
    Staging.finish(data, stage, fits ? bytes : 0);
    if (!fits) {
      throw OverrunGuard.tooLong(RECEIVE, data);
    }
    return comm.received(envelope, bytes, data);
  }

  /** Receives the message that a probe has just seen. */
  private static Status receivePinned(
      Caller caller, Communicator comm, Data data, long type, int source, int tag) {
    caller.block(RECEIVE, source, tag, data.bytes);
    Gate.addAway(1);
    long result =
        PointToPointCalls.receivePinned(
            data.memory.owner(),
            data.offset,
            WireType.count(data),
            type,
            source,
            tag,
            comm.handle,
            Waiter.POLLS,
            Pinning.sharesGate(),
            Outcomes.ONE_ADDRESS);
    Gate.addAway(-1);
    caller.unblock();
    Activity.stir();
    Errors.result(result, RECEIVE);
    return received(comm, data, null);
  }

  /**
   * Waits for a blocking call's receive. An interrupt withdraws it, unless a message came first.
   */
  public static Status awaitOrWithdraw(Request request) {
    try {
      Completion.await(request, Waiter.FOREVER, true);
    } catch (MpiException e) {
      try (Call unused = Call.openAnytime(request.operation)) {
        request.withdrawIfReceive();
      }
      Completion.await(request, Waiter.FOREVER, false);
      if (request.status().isCancelled()) {
        throw e;
      }
    }
    Status status = request.collect();
    if (status.isCancelled()) {
      throw Errors.refuse(request.operation, ErrorClass.OTHER, Shutdown.FINISHED);
    }
    return status;
  }

  public static Request receiveAsync(Communicator comm, Data data, int source, int tag) {
    Caller caller = Gate.enter(RECEIVE_ASYNC);
    try {
      Request request = new Request(RECEIVE_ASYNC, Request.Kind.RECEIVE);
      start(request, comm, data, source, tag);
      OpenRequests.handOut(request);
      return request;
    } finally {
      Gate.leave(caller);
    }
  }

  /** Starts a receive as the given request. Hold the gate. */
  public static void start(Request request, Communicator comm, Data data, int source, int tag) {
    comm.checkReceive(request.operation, source, tag);
    data.requireWritable(request.operation);
    if (source == Communicator.NO_RANK) {
      data.type.live(request.operation);
      request.succeed(Status.FROM_NO_RANK);
      return;
    }
    long began = Tracing.starting(request);
    long result = post(request, comm, data, source, tag);
    Tracing.started(request, began);
    OpenRequests.add(request, result);
  }

  private static long post(Request request, Communicator comm, Data data, int source, int tag) {
    long type = WireType.of(data, request.operation);
    Block stage = Sends.stage(data, false);
    long result =
        PointToPointCalls.startReceive(
            Staging.address(data, stage),
            OverrunGuard.count(data),
            type,
            Communicator.nativeRank(source),
            Communicator.nativeTag(tag),
            comm.handle,
            OverrunGuard.of(data));
    Sends.describe(request, comm, data, stage, source, tag, result);
    return result;
  }

  /** Sends and receives at once. The two may share memory: then the send goes from a copy. */
  public static Status exchange(
      Communicator comm, Data out, int peer, int sendTag, Data in, int source, int receiveTag) {
    if (Tracing.intercepts()) {
      return TracedCalls.exchange(comm, out, peer, sendTag, in, source, receiveTag);
    }
    String operation = "MPI_Sendrecv";
    Waiter waiter = Waiter.current();
    Request send;
    Request receive;
    Caller caller = Gate.enter(operation);
    try {
      // Refuse before either half has started.
      comm.checkReceive(operation, source, receiveTag);
      in.requireWritable(operation);
      in.type.live(operation);
      send = waiter.spare(operation, Request.Kind.SEND);
      Sends.start(send, comm, out, peer, sendTag, SendMode.STANDARD, Staging.mayOverlap(out, in));
      receive = waiter.spare(operation, Request.Kind.RECEIVE);
      start(receive, comm, in, source, receiveTag);
    } finally {
      Gate.leave(caller);
    }
    waiter.two[0] = receive;
    waiter.two[1] = send;
    Completion.untilAllDone(waiter.two, Waiter.FOREVER, false);
    send.collect();
    return awaitOrWithdraw(receive);
  }
}
