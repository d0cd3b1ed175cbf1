package io.gangway.internal.messages;

import static io.gangway.bridge.PointToPointCalls.RECEIVED;
import static io.gangway.bridge.PointToPointCalls.isReceived;

import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.lang.ref.Reference;
import java.util.Objects;

/** A send and a receive in one call. */
public final class Exchanges {
  private static final String EXCHANGE = "MPI_Sendrecv";

  private Exchanges() {}

  /** Sends and receives at once. The two may share memory: then the send goes from a copy. */
  public static Status exchange(
      CommHandle comm, Span out, int peer, int sendTag, Span in, int source, int tag) {
    // Refuse before either half has started.
    comm.checkReceive(EXCHANGE, source, tag);
    Observer observer = Observation.ofMessages();
    observer.exchanging(EXCHANGE, comm, peer, sendTag, out, source, tag, in);
    Status status;
    try {
      status = swap(comm, out, peer, sendTag, in, source, tag);
    } catch (RuntimeException | Error e) {
      observer.failed(e);
      throw e;
    }
    observer.returned(status);
    return status;
  }

  private static Status swap(
      CommHandle comm, Span out, int peer, int sendTag, Span in, int source, int tag) {
    RequestState send;
    MessageRequest receive = null;
    Caller caller = Gate.enter(EXCHANGE);
    try {
      boolean receives = Receives.admits(EXCHANGE, comm, in, source, tag);
      Receives.reserve(caller);
      OpenRequests.reserve(2);
      boolean copy = Staging.mayOverlap(out, in);
      int mode = comm.wireMode(SendMode.STANDARD);
      send = Sends.startHalf(caller, EXCHANGE, comm, out, peer, sendTag, copy, mode);
      boolean flat =
          in.copiedWhole ? comm.addresses(source, tag) : Receives.isPlain(comm, in, source, tag);
      if (flat && send == null && !Profiler.ON) {
        // With the send out of the way, the message mostly comes within the shim's own polls.
        Block stage = in.copiedWhole ? Staging.stageWhole(in, false) : null;
        long result =
            PointToPointCalls.receive(
                Staging.address(in, stage),
                in.wireCount,
                in.type.handle,
                source,
                tag,
                comm.handle,
                OverrunGuard.ofPlain(),
                Crowding.polls());
        if (isReceived(result)) {
          return Receives.received(EXCHANGE, comm, in, stage, source, tag, result - RECEIVED);
        }
        receive = Receives.takeSpare(caller).reuse(EXCHANGE, comm, in, source, tag);
        OpenRequests.add(receive, receive.keep(stage, result));
      } else if (receives) {
        receive = Receives.takeSpare(caller).reuse(EXCHANGE, comm, in, source, tag);
        OpenRequests.add(receive, Receives.post(receive, comm, in));
      }
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(out);
      Reference.reachabilityFence(in);
    }
    if (receive != null) {
      receive.awaitEnd(false);
    }
    if (send != null) {
      Sends.await(caller, send);
    }
    return receive == null
        ? Statuses.FROM_NO_RANK
        : Objects.requireNonNull(Receives.awaitPending(caller, receive));
  }
}
