package io.gangway.internal.messages;

import io.gangway.SendMode;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every way to send a point-to-point message. */
public final class Sends {
  // The functions, in the order of SendMode.
  private static final String[] BLOCKING = {"MPI_Send", "MPI_Ssend", "MPI_Bsend", "MPI_Rsend"};
  private static final String[] ASYNC = {"MPI_Isend", "MPI_Issend", "MPI_Ibsend", "MPI_Irsend"};

  private Sends() {}

  static String persistentName(SendMode mode) {
    return BLOCKING[mode.ordinal()] + "_init";
  }

  public static void send(CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    String operation = mode == SendMode.STANDARD ? "MPI_Send" : BLOCKING[mode.ordinal()];
    Observer observer = Observation.ofMessages();
    observer.sending(operation, comm, peer, tag, data);
    try {
      Caller caller = Gate.enter(operation);
      RequestState pending;
      try {
        pending = transmit(caller, operation, comm, data, peer, tag, mode);
      } finally {
        Gate.leave(caller);
        Reference.reachabilityFence(data);
      }
      if (pending != null) {
        await(caller, pending);
      }
    } catch (RuntimeException | Error e) {
      observer.failed(e);
      throw e;
    }
    observer.returned(null);
  }

  /** Returns the send's request if a short wait has not seen it through. */
  private static @Nullable RequestState transmit(
      Caller caller, String name, CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    long type = data.plainType;
    long address = data.address;
    Block stage = null;
    reserve(caller);
    if (data.copiedWhole && isUsual(comm, peer, tag, mode)) {
      type = data.type.handle;
      stage = Staging.stageWhole(data, true);
      address = stage.address();
    } else if (!isPlain(comm, data, peer, tag, mode)) {
      type = check(name, comm, data, peer, tag, mode);
      if (peer == Ranks.NO_RANK) {
        return null;
      } else if (Staging.shouldPin(data, caller)) {
        sendPinned(caller, name, comm, data, type, peer, tag, mode);
        return null;
      }
      stage = Staging.stageMessage(data, true);
      address = Staging.address(data, stage);
    }
    int polls = Profiler.begin(name, peer, tag, data.bytes);
    long result =
        PointToPointCalls.send(
            address, data.wireCount, type, peer, tag, comm.handle, comm.wireMode(mode), polls);
    Profiler.end();
    return settle(caller, name, comm, data, stage, peer, tag, result);
  }

  /** Whether the arguments are known to be valid, and the library can take them as they are. */
  private static boolean isPlain(CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    return data.plainType != 0 && isUsual(comm, peer, tag, mode);
  }

  private static boolean isUsual(CommHandle comm, int peer, int tag, SendMode mode) {
    return comm.addresses(peer, tag) && mode != SendMode.BUFFERED;
  }

  /** Checks the arguments, and returns the type to send. */
  private static long check(
      String operation, CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    comm.checkSend(operation, peer, tag);
    long type = WireType.of(data, operation);
    if (peer != Ranks.NO_RANK) {
      SendBuffer.admit(operation, comm, mode, data.bytes);
    }
    return type;
  }

  /** Gets what a blocking send needs to go on waiting, since the heap may be full by then. */
  private static void reserve(Caller caller) {
    OpenRequests.reserve(1);
    if (caller.spareSend == null) {
      caller.spareSend = new MessageRequest("MPI_Send", RequestState.Kind.SEND);
    }
  }

  /** The request that this thread's next blocking send waits for, if it has to wait. */
  static MessageRequest spare(Caller caller) {
    reserve(caller);
    return (MessageRequest) Objects.requireNonNull(caller.spareSend);
  }

  private static @Nullable RequestState settle(
      Caller caller,
      String operation,
      CommHandle comm,
      Span data,
      @Nullable Block stage,
      int peer,
      int tag,
      long result) {
    MessageRequest pending = null;
    if (result == 0) {
      Staging.finish(data, stage, 0);
      Activity.stir();
    } else {
      pending = (MessageRequest) Objects.requireNonNull(caller.spareSend);
      pending.reuse(operation, comm, data, peer, tag).keep(stage, result);
      caller.spareSend = null;
      OpenRequests.add(pending, result);
    }
    comm.countSent(peer, data.bytes);
    return pending;
  }

  /** A send cannot be withdrawn, so an interrupt must not end the wait. */
  static void await(Caller caller, RequestState pending) {
    pending.awaitUninterruptibly();
    caller.spareSend = pending;
  }

  private static void sendPinned(
      Caller caller,
      String name,
      CommHandle comm,
      Span data,
      long type,
      int peer,
      int tag,
      SendMode mode) {
    Object array = data.memory.owner();
    int count = data.wireCount;
    boolean shares = Pinning.sharesGate();
    int polls = Profiler.pinnedPolls();
    Gate.beginPinned(caller, name, peer, tag, data.bytes, shares);
    long result =
        PointToPointCalls.sendPinned(
            array,
            data.offset,
            count,
            type,
            peer,
            tag,
            comm.handle,
            comm.wireMode(mode),
            polls,
            shares);
    Gate.endPinned(caller, shares);
    Errors.result(result, name);
    comm.countSent(peer, data.bytes);
  }

  /**
   * Starts the sending half of an exchange, from a copy if asked to. Returns the request to {@link
   * #await}, if there is one. Hold the gate.
   *
   * @param mode the library's code for the mode
   */
  static @Nullable RequestState startHalf(
      Caller caller,
      String name,
      CommHandle comm,
      Span data,
      int peer,
      int tag,
      boolean copy,
      int mode) {
    long handle = comm.checkSend(name, peer, tag);
    // A copy has no gaps for a wire type to describe.
    boolean compacted = copy && WireType.describesStrides(data);
    long type = compacted ? data.type.live(name) : WireType.of(data, name);
    if (peer == Ranks.NO_RANK) {
      return null;
    }
    reserve(caller);
    int count = compacted ? (int) data.count : data.wireCount;
    Block stage = copy ? Staging.stage(data, true) : Staging.stageMessage(data, true);
    long address = Staging.address(data, stage);
    long result = PointToPointCalls.startSend(address, count, type, peer, tag, handle, mode);
    return settle(caller, name, comm, data, stage, peer, tag, result);
  }

  /** A request for {@link #start}. */
  public static MessageRequest request(
      CommHandle comm, Span data, int peer, int tag, SendMode mode) {
    String operation = mode == SendMode.STANDARD ? "MPI_Isend" : ASYNC[mode.ordinal()];
    return MessageRequest.of(operation, RequestState.Kind.SEND, comm, data, peer, tag);
  }

  /** Starts the send that a new request describes. */
  public static void start(MessageRequest request, CommHandle comm, Span data, SendMode mode) {
    start(request, comm, data, mode, comm.wireMode(mode));
  }

  static void start(
      MessageRequest request, CommHandle comm, Span data, SendMode mode, int wireMode) {
    int peer = request.peer;
    int tag = request.tag;
    Caller caller = Gate.enter(request.operation);
    try {
      long type = data.plainType;
      long address = data.address;
      Block stage = null;
      if (isPlain(comm, data, peer, tag, mode)) {
        OpenRequests.admit(0);
      } else {
        type = check(request.operation, comm, data, peer, tag, mode);
        if (peer == Ranks.NO_RANK) {
          request.finish();
          return;
        }
        OpenRequests.admit(Staging.isDirect(data) ? 0 : data.bytes);
        stage = Staging.stageOpenSend(data);
        address = Staging.address(data, stage);
      }
      long result =
          PointToPointCalls.startSend(
              address, data.wireCount, type, peer, tag, comm.handle, wireMode);
      OpenRequests.started(request, request.keep(stage, result));
      comm.countSent(peer, data.bytes);
    } finally {
      Gate.leave(caller);
    }
  }
}
