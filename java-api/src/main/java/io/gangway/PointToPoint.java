package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.Exchanges;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.MessageRequest;
import io.gangway.internal.messages.PersistentMessage;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import java.util.Optional;

/**
 * A {@link Communicator}'s messages from one rank to another. Threads that are blocked in these
 * calls never hold each other up. An interrupt ends a blocked receive or probe, but not a send.
 */
public sealed interface PointToPoint permits Communicator {
  /** An instance method would cost each call a search through the interfaces of its receiver. */
  private static CommHandle comm(PointToPoint self) {
    return ((Communicator) self).comm;
  }

  /** Sends, and returns when the data may be changed again ({@code MPI_Send}). */
  default void send(Data data, int destination, int tag) {
    Sends.send(comm(this), data.span, destination, tag, SendMode.STANDARD);
  }

  /** Sends in a mode ({@code MPI_Ssend}, {@code MPI_Bsend}, {@code MPI_Rsend}). */
  default void send(Data data, int destination, int tag, SendMode mode) {
    Sends.send(comm(this), data.span, destination, tag, mode);
  }

  /** Starts a send ({@code MPI_Isend}). */
  default Request sendAsync(Data data, int destination, int tag) {
    return sendAsync(data, destination, tag, SendMode.STANDARD);
  }

  /** Starts a send in a mode ({@code MPI_Issend}, {@code MPI_Ibsend}, {@code MPI_Irsend}). */
  default Request sendAsync(Data data, int destination, int tag, SendMode mode) {
    MessageRequest state = Sends.request(comm(this), data.span, destination, tag, mode);
    // Nothing is allocated after the start, so a full heap cannot lose the request.
    Request request = new Request(state);
    Sends.start(state, comm(this), data.span, mode);
    return request;
  }

  /** Prepares a send that can be started many times ({@code MPI_Send_init}). */
  default PersistentRequest sendInit(Data data, int destination, int tag) {
    return sendInit(data, destination, tag, SendMode.STANDARD);
  }

  /**
   * Prepares a send in a mode ({@code MPI_Ssend_init}, {@code MPI_Bsend_init}, {@code
   * MPI_Rsend_init}).
   */
  default PersistentRequest sendInit(Data data, int destination, int tag, SendMode mode) {
    return new PersistentRequest(
        PersistentMessage.of(true, comm(this), data.span, destination, tag, mode));
  }

  /**
   * Receives a message ({@code MPI_Recv}). A shorter one leaves the rest of the data as it was; a
   * longer one throws with class {@link ErrorClass#TRUNCATE}.
   *
   * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
   * @param tag a tag or {@link Communicator#ANY_TAG}
   */
  default Status receive(Data data, int source, int tag) {
    return Receives.receive(comm(this), data.span, source, tag);
  }

  /** Starts a receive ({@code MPI_Irecv}). */
  default Request receiveAsync(Data data, int source, int tag) {
    MessageRequest state = Receives.request(comm(this), data.span, source, tag);
    Request request = new Request(state);
    Receives.start(state, comm(this), data.span);
    return request;
  }

  /** Prepares a receive that can be started many times ({@code MPI_Recv_init}). */
  default PersistentRequest receiveInit(Data data, int source, int tag) {
    return new PersistentRequest(
        PersistentMessage.of(false, comm(this), data.span, source, tag, SendMode.STANDARD));
  }

  /** Sends and receives at once, so that a ring of ranks cannot deadlock ({@code MPI_Sendrecv}). */
  default Status sendReceive(
      Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
    return Exchanges.exchange(
        comm(this), send.span, destination, sendTag, receive.span, source, receiveTag);
  }

  /** Sends the data and replaces it with what is received ({@code MPI_Sendrecv_replace}). */
  default Status sendReceive(Data data, int destination, int sendTag, int source, int receiveTag) {
    return sendReceive(data, destination, sendTag, data, source, receiveTag);
  }

  /** Waits for a message and describes it without receiving it ({@code MPI_Probe}). */
  default Status probe(int source, int tag) {
    return Probing.await("MPI_Probe", comm(this), source, tag, false).status();
  }

  /** Describes a message if one has arrived ({@code MPI_Iprobe}). */
  default Optional<Status> tryProbe(int source, int tag) {
    return Optional.ofNullable(Probing.find("MPI_Iprobe", comm(this), source, tag, false, false))
        .map(MessageHandle::status);
  }

  /** Waits for a message and claims it, so that no other thread gets it ({@code MPI_Mprobe}). */
  default Message matchedProbe(int source, int tag) {
    return new Message(Probing.await("MPI_Mprobe", comm(this), source, tag, true));
  }

  /** Claims a message if one has arrived ({@code MPI_Improbe}). */
  default Optional<Message> tryMatchedProbe(int source, int tag) {
    return Optional.ofNullable(Probing.find("MPI_Improbe", comm(this), source, tag, true, false))
        .map(Message::new);
  }
}
