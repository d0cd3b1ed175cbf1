package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Link;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.util.function.Consumer;

/** A message that a probe has found. It is made before the probe, so that none can be lost. */
public final class MessageHandle {
  /**
   * Those that a matched probe took, whose senders may be waiting. It is here so that a claim loads
   * no class, which a full heap would prevent. Guarded by the gate.
   */
  static final Link<MessageHandle> CLAIMED = new Link<>(null);

  public final CommHandle communicator;

  /** The place among the messages that are claimed and not yet received. */
  private final Link<MessageHandle> unreceived = new Link<>(this);

  private int source = Ranks.NO_RANK;
  private int tag = Ranks.ANY_TAG;
  private long bytes;
  private int traceId;

  /** The library's handle from the claim until the receive, and else 0. Guarded by the gate. */
  private long handle;

  MessageHandle(CommHandle communicator) {
    this.communicator = communicator;
  }

  MessageHandle describe(int from, int withTag, long size) {
    source = from;
    tag = withTag;
    bytes = size;
    return this;
  }

  /**
   * Describes the next message that fits, if one comes within these polls. A match also takes it
   * out of every other receive's reach. Hold the gate.
   */
  boolean look(String operation, int from, int withTag, boolean match, int polls) {
    if (!Probe.look(operation, communicator, from, withTag, match, polls)) {
      return false;
    }
    long envelope = Outcomes.envelope();
    describe(Outcomes.source(envelope), Outcomes.tag(envelope), Outcomes.bytes());
    if (match) {
      handle = Outcomes.handle();
      communicator.retain();
      unreceived.join(CLAIMED);
      traceId = Observation.observer().matched(this, communicator, source, tag, bytes);
    }
    return true;
  }

  public Status status() {
    return Statuses.of(source, tag, bytes, 1);
  }

  public Status receive(Span data) {
    return Receives.status(fill(data));
  }

  /** Like {@link #receive}, and makes no status. */
  public RequestState fill(Span data) {
    RequestState request = start("MPI_Mrecv", data);
    request.awaitEnd(Observation.ON);
    request.check();
    return request;
  }

  public RequestState receiveAsync(Span data) {
    return start("MPI_Imrecv", data);
  }

  private RequestState start(String operation, Span data) {
    try (Call call = Call.open(operation)) {
      MessageRequest request =
          MessageRequest.of(operation, RequestState.Kind.RECEIVE, communicator, data, source, tag);
      if (source == Ranks.NO_RANK) {
        request.succeed(Statuses.FROM_NO_RANK);
        return request;
      }
      if (handle == 0) {
        throw call.refuse(ErrorClass.REQUEST, "the " + status() + " has been received already");
      }
      if (bytes > data.bytes) {
        throw call.refuse(ErrorClass.TRUNCATE, "the " + status() + " does not fit " + data);
      }
      data.requireWritable(operation);
      OpenRequests.admit(0);
      OpenRequests.started(request, post(request, data));
      // This may free the communicator, which must know by then that a request is open.
      communicator.release();
      return request;
    }
  }

  /**
   * Starts a receive into data of just the right size, for Gangway itself: it joins no scope,
   * whichever thread this is. Hold the gate.
   */
  void receiveFor(Consumer<RequestState> follower, Span data) {
    MessageRequest request =
        MessageRequest.of("MPI_Imrecv", RequestState.Kind.RECEIVE, communicator, data, source, tag);
    request.follower = follower;
    OpenRequests.reserve(1);
    OpenRequests.add(request, post(request, data));
    communicator.release();
  }

  private long post(MessageRequest request, Span data) {
    long type = WireType.of(data, request.operation);
    Block stage = Staging.stageMessage(data, false);
    long result =
        PointToPointCalls.startMatchedReceive(
            Staging.address(data, stage), data.wireCount, type, handle);
    handle = 0;
    unreceived.leave();
    // A matched message cannot be put back.
    request.cancelAsked = true;
    request.traceId = traceId;
    Observation.observer().receivingMatched(this, request, data);
    return request.keep(stage, result);
  }
}
