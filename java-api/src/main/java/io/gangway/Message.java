package io.gangway;

import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.objects.SizedReceives;
import io.gangway.internal.objects.ValueFormat;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has claimed ({@code MPI_Message}). No other receive can take it,
 * so receive it exactly once.
 */
public final class Message {
  private final Communicator communicator;
  private final Status status;
  private final int traceId;

  /** The library's handle until the message is received, then 0. Guarded by the gate. */
  private long handle;

  public Message(Communicator communicator, long handle, Status status) {
    this.communicator = communicator;
    this.handle = handle;
    this.status = status;
    this.traceId = handle == 0 ? 0 : Tracing.matched(communicator, status);
  }

  /** The message that {@link Outcomes#probed} describes. */
  public static Message justMatched(Communicator communicator) {
    communicator.retain();
    Message message = new Message(communicator, Outcomes.handle(), Outcomes.probed());
    UnreceivedMessages.claimed(message);
    return message;
  }

  /** The message's source, tag and size. */
  public Status status() {
    return status;
  }

  /**
   * Receives the message ({@code MPI_Mrecv}). If the data is too short this throws, and the message
   * can still be received.
   */
  public Status receive(Data data) {
    Request request = start("MPI_Mrecv", data);
    Completion.await(request, Waiter.FOREVER, false);
    return request.collect();
  }

  /** Starts receiving the message ({@code MPI_Imrecv}). */
  public Request receiveAsync(Data data) {
    return start("MPI_Imrecv", data);
  }

  /** Receives the message as {@link SelfSizing#receiveArray} does ({@code MPI_Mrecv}). */
  public <A> A receiveArray(Class<A> type) {
    return SizedReceives.array("receiveArray", this, type);
  }

  /** Receives the message as {@link SelfSizing#receiveString} does ({@code MPI_Mrecv}). */
  public String receiveString() {
    return ValueFormat.text(SizedReceives.array("receiveString", this, byte[].class));
  }

  /** Receives the message as {@link ObjectMessages#receiveObject} does ({@code MPI_Mrecv}). */
  public <T> @Nullable T receiveObject(Class<T> type) {
    return SizedReceives.object("receiveObject", this, CodecFormat.<T>on(communicator, type));
  }

  private Request start(String operation, Data data) {
    try (Call call = Call.open(operation)) {
      Request request = new Request(operation, Request.Kind.RECEIVE);
      if (status.source() == Communicator.NO_RANK) {
        request.succeed(status);
        return request;
      }
      if (handle == 0) {
        throw call.refuse(ErrorClass.REQUEST, "the " + status + " has been received already");
      }
      if (status.byteSize() > data.bytes) {
        throw call.refuse(ErrorClass.TRUNCATE, "the " + status + " does not fit " + data);
      }
      data.requireWritable(operation);
      long type = WireType.of(data, operation);
      Block stage = Sends.stage(data, false);
      long result =
          PointToPointCalls.startMatchedReceive(
              Staging.address(data, stage), WireType.count(data), type, handle);
      handle = 0;
      UnreceivedMessages.received(this);
      // A matched message cannot be put back.
      request.cancelAsked = true;
      request.traceId = traceId;
      Sends.describe(request, communicator, data, stage, status.source(), status.tag(), result);
      OpenRequests.started(request, result);
      // This may free the communicator, which must know by then that a request is open.
      communicator.release();
      return request;
    }
  }
}
