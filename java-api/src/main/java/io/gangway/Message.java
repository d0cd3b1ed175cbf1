package io.gangway;

import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.objects.ItemCall;
import io.gangway.internal.objects.SizedReceives;
import io.gangway.internal.objects.ValueFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has claimed ({@code MPI_Message}). No other receive can take it,
 * so receive it exactly once.
 */
public final class Message {
  private final MessageHandle message;

  Message(MessageHandle message) {
    this.message = message;
  }

  /** The message's source, tag and size. */
  public Status status() {
    return message.status();
  }

  /**
   * Receives the message ({@code MPI_Mrecv}). If the data is too short this throws, and the message
   * can still be received.
   */
  public Status receive(Data data) {
    return message.receive(data.span);
  }

  /** Starts receiving the message ({@code MPI_Imrecv}). */
  public Request receiveAsync(Data data) {
    return new Request(message.receiveAsync(data.span));
  }

  /** Receives the message as {@link SelfSizing#receiveArray} does ({@code MPI_Mrecv}). */
  public <A> A receiveArray(Class<A> type) {
    return SizedReceives.array("receiveArray", message, type);
  }

  /** Receives the message as {@link SelfSizing#receiveString} does ({@code MPI_Mrecv}). */
  public String receiveString() {
    return ValueFormat.text(SizedReceives.array("receiveString", message, byte[].class));
  }

  /** Receives the message as {@link ObjectMessages#receiveObject} does ({@code MPI_Mrecv}). */
  public <T> @Nullable T receiveObject(Class<T> type) {
    return CodecFormat.<T>on("receiveObject", message.communicator, type).receive(message);
  }

  /** Receives the message as {@link RecordMessages#receiveRecords} does ({@code MPI_Mrecv}). */
  public <R extends Record> List<R> receiveRecords(Class<R> type) {
    return new ItemCall<R>("receiveRecords", message.communicator, type).receive(message);
  }

  /** Receives the message as {@link RowMessages#receiveRows} does ({@code MPI_Mrecv}). */
  public <E> E[] receiveRows(Class<E[]> type) {
    ItemCall<E> call = new ItemCall<>("receiveRows", message.communicator, type.getComponentType());
    return call.arrayOf(call.receive(message));
  }
}
