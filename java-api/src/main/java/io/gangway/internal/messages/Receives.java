package io.gangway.internal.messages;

import static io.gangway.bridge.PointToPointCalls.RECEIVED;
import static io.gangway.bridge.PointToPointCalls.isReceived;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every way to receive a point-to-point message. */
public final class Receives {
  private static final String RECEIVE = "MPI_Recv";

  private Receives() {}

  public static Status receive(CommHandle comm, Span data, int source, int tag) {
    Observer observer = Observation.ofMessages();
    observer.receiving(RECEIVE, comm, source, tag, data);
    Status status;
    ArenaHold hold = null;
    try {
      // While this only probes, nothing is staged, and another thread may post the receive.
      hold = data.hold();
      do {
        status = receiveOrAwaitArrival(comm, data, source, tag);
      } while (status == null);
    } catch (RuntimeException | Error e) {
      observer.failed(e);
      throw e;
    } finally {
      ArenaHold.release(hold);
    }
    observer.returned(status);
    return status;
  }

  /** Returns null if it has only waited for a message to arrive, which others may yet take. */
  private static @Nullable Status receiveOrAwaitArrival(
      CommHandle comm, Span data, int source, int tag) {
    RequestState pending;
    Caller caller = Gate.enter(RECEIVE);
    try {
      reserve(caller);
      boolean plain = isPlain(comm, data, source, tag);
      if (!plain && !admits(RECEIVE, comm, data, source, tag)) {
        return Statuses.FROM_NO_RANK;
      }
      long type = plain ? data.plainType : WireType.of(data, RECEIVE);
      // An array is pinned only once its message is there, so an idle receive pins nothing.
      boolean pins = !plain && Staging.shouldPin(data, caller);
      // A thread outside the gate could poll between a probe and the receive.
      boolean races = !plain && AnySource.isUnsafe(comm, source) && Gate.isAnyoneAway();
      boolean probes = pins || races || OverrunGuard.prefersProbe(data);
      boolean seen = probes && Probe.look(RECEIVE, comm, source, tag, false, Crowding.polls());
      if (probes && !seen && (races || !Profiler.blocks())) {
        pending = Probe.standIn(caller, RECEIVE, comm, data, source, tag);
      } else {
        boolean fits = seen && Outcomes.bytes() <= data.bytes;
        int from = seen ? Outcomes.source(Outcomes.envelope()) : source;
        int with = seen ? Outcomes.tag(Outcomes.envelope()) : tag;
        if (pins && fits) {
          return receivePinned(caller, comm, data, type, from, with);
        }
        int sender = plain ? from : AnySource.nativeSource(RECEIVE, comm, from, with);
        // If that has named the source, its probe has left the envelope that the receive omits.
        Block stage = plain ? null : Staging.stageMessage(data, false);
        long result =
            PointToPointCalls.receive(
                Staging.address(data, stage),
                OverrunGuard.count(data),
                type,
                sender,
                Ranks.nativeTag(with),
                comm.handle,
                fits ? OverrunGuard.UNGUARDED : OverrunGuard.of(data),
                Profiler.begin(RECEIVE, from, with, data.bytes));
        Profiler.end();
        if (isReceived(result)) {
          return received(RECEIVE, comm, data, stage, from, with, result - RECEIVED);
        }
        MessageRequest spare = takeSpare(caller).reuse(RECEIVE, comm, data, from, with);
        OpenRequests.add(spare, spare.keep(stage, result));
        pending = spare;
      }
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(data);
    }
    return awaitPending(caller, pending);
  }

  /** Gets what a blocking receive needs to go on waiting, since the heap may be full by then. */
  static void reserve(Caller caller) {
    OpenRequests.reserve(1);
    if (caller.spareReceive == null) {
      caller.spareReceive = new MessageRequest(RECEIVE, RequestState.Kind.RECEIVE);
    }
  }

  static MessageRequest takeSpare(Caller caller) {
    MessageRequest spare = (MessageRequest) Objects.requireNonNull(caller.spareReceive);
    caller.spareReceive = null;
    return spare;
  }

  static @Nullable Status awaitPending(Caller caller, RequestState pending) {
    awaitOrWithdraw(pending);
    if (pending instanceof Probe probe) {
      caller.spareProbe = probe;
      RequestState posted = probe.takePosted();
      return posted == null ? null : awaitPending(caller, posted);
    }
    caller.spareReceive = pending;
    return status(pending);
  }

  /** The status of a blocking receive that has its message. */
  static Status status(RequestState received) {
    try {
      return received.status();
    } catch (OutOfMemoryError e) {
      throw Statuses.NO_ROOM;
    }
  }

  /** Posts the receive of a blocking call that has so far only probed. Hold the gate. */
  static RequestState postInstead(CommHandle comm, Span data, int source, int tag) {
    MessageRequest request =
        MessageRequest.of(RECEIVE, RequestState.Kind.RECEIVE, comm, data, source, tag);
    OpenRequests.reserve(1);
    OpenRequests.add(request, post(request, comm, data));
    return request;
  }

  static Status received(
      String operation,
      CommHandle comm,
      Span data,
      @Nullable Block stage,
      int source,
      int tag,
      long bytes) {
    long envelope = (source | tag) < 0 ? Outcomes.envelope() : Outcomes.envelope(source, tag);
    boolean fits = bytes <= data.bytes;
    Staging.finish(data, stage, fits ? bytes : 0);
    if (!fits) {
      throw OverrunGuard.tooLong(operation, data);
    }
    comm.countReceived(Outcomes.source(envelope), bytes);
    try {
      return data.status(envelope, bytes);
    } catch (OutOfMemoryError e) {
      throw Statuses.NO_ROOM;
    }
  }

  /** Receives the message that a probe has just seen. */
  private static Status receivePinned(
      Caller caller, CommHandle comm, Span data, long type, int source, int tag) {
    Object array = data.memory.owner();
    boolean shares = Pinning.sharesGate();
    int polls = Profiler.pinnedPolls();
    Gate.beginPinned(caller, RECEIVE, source, tag, data.bytes, shares);
    long result =
        PointToPointCalls.receivePinned(
            array, data.offset, data.wireCount, type, source, tag, comm.handle, polls, shares);
    Gate.endPinned(caller, shares);
    Errors.result(result, RECEIVE);
    return received(RECEIVE, comm, data, null, source, tag, Outcomes.bytes());
  }

  /** Waits for a blocking receive. An interrupt withdraws it, unless a message came first. */
  static void awaitOrWithdraw(RequestState request) {
    try {
      Completion.awaitPart(request);
    } catch (MpiException | OutOfMemoryError e) {
      try (Caller unused = Gate.lock(request.operation)) {
        request.withdrawIfReceive();
      } catch (OutOfMemoryError again) {
        // This comes after the cancelling, which needs no memory.
      }
      request.awaitEnd(false);
      if (request.isCancelled()) {
        throw e;
      }
    }
    if (request.failure() != null) {
      request.collect();
    } else if (request.isCancelled()) {
      // Either closing the communicator or finishing has withdrawn it.
      Objects.requireNonNull(request.communicator).live(request.operation);
      throw Errors.refuse(request.operation, ErrorClass.OTHER, Ending.FINISHED);
    }
  }

  /** A request for {@link #start}. */
  public static MessageRequest request(CommHandle comm, Span data, int source, int tag) {
    return MessageRequest.of("MPI_Irecv", RequestState.Kind.RECEIVE, comm, data, source, tag);
  }

  /** Starts the receive that a new request describes. */
  public static void start(MessageRequest request, CommHandle comm, Span data) {
    int source = request.peer;
    int tag = request.tag;
    Caller caller = Gate.enter(request.operation);
    try {
      if (isPlain(comm, data, source, tag)) {
        OpenRequests.admit(0);
        long result =
            PointToPointCalls.startReceive(
                data.address,
                data.wireCount,
                data.plainType,
                source,
                tag,
                comm.handle,
                OverrunGuard.ofPlain());
        OpenRequests.started(request, request.keep(null, result));
      } else if (admits(request.operation, comm, data, source, tag)) {
        OpenRequests.admit(0);
        OpenRequests.started(request, post(request, comm, data));
      } else {
        request.succeed(Statuses.FROM_NO_RANK);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** Whether the arguments are known to be valid, and the library can take them as they are. */
  static boolean isPlain(CommHandle comm, Span data, int source, int tag) {
    return data.plainType != 0 && data.writable && comm.addresses(source, tag);
  }

  /** Whether there is anything to receive, if the arguments are valid. */
  static boolean admits(String operation, CommHandle comm, Span data, int source, int tag) {
    comm.checkReceive(operation, source, tag);
    data.requireWritable(operation);
    data.type.live(operation);
    return source != Ranks.NO_RANK;
  }

  static long post(MessageRequest request, CommHandle comm, Span data) {
    long type = WireType.of(data, request.operation);
    int sender = AnySource.nativeSource(request.operation, comm, request.peer, request.tag);
    Block stage = Staging.stageMessage(data, false);
    return request.keep(
        stage,
        PointToPointCalls.startReceive(
            Staging.address(data, stage),
            OverrunGuard.count(data),
            type,
            sender,
            Ranks.nativeTag(request.tag),
            comm.handle,
            OverrunGuard.of(data)));
  }
}
