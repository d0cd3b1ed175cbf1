package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import java.nio.Buffer;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A message that a probe has taken out of matching, so that no other receive can get it: {@code
 * MPI_Message}.
 */
public final class Message {
  private io.gangway.@Nullable Message matched;
  private Guard guard = Guard.WORLD;

  /** Makes a null message, for a probe to fill. */
  public Message() {}

  /** Tells whether this is {@code MPI_MESSAGE_NULL}. */
  public boolean isNull() {
    return matched == null;
  }

  /** Tells whether the probe named {@link MPI#PROC_NULL}: {@code MPI_MESSAGE_NO_PROC}. */
  public boolean isNoProc() {
    return matched != null && matched.status().source() == Communicator.NO_RANK;
  }

  /** Waits for a message and holds it: {@code MPI_Mprobe}. */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    return hold(
        comm,
        comm.query(
            c -> Waits.uninterrupted(() -> c.matchedProbe(Codes.source(source), Codes.tag(tag)))));
  }

  /** Holds a message if one has come, and otherwise returns null: {@code MPI_Improbe}. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    Optional<io.gangway.Message> found =
        comm.query(c -> c.tryMatchedProbe(Codes.source(source), Codes.tag(tag)));
    return found.map(message -> hold(comm, message)).orElse(null);
  }

  /** Receives the held message: {@code MPI_Mrecv}. */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(receive(buf, count, type, io.gangway.Message::receive));
  }

  /** Starts receiving the held message: {@code MPI_Imrecv}. */
  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(
        guard, receive(Memory.direct(buf), count, type, io.gangway.Message::receiveAsync));
  }

  private Status hold(Comm comm, io.gangway.Message message) {
    matched = message;
    guard = comm.guard;
    return new Status(message.status());
  }

  private <R> R receive(
      @Nullable Object buf, int count, Datatype type, BiFunction<io.gangway.Message, Data, R> how)
      throws MPIException {
    R result =
        guard.get(
            () -> {
              io.gangway.Message message = matched;
              if (message == null) {
                throw Guard.isNull(ErrorClass.REQUEST, "The message");
              }
              return Memory.incoming(
                  buf, isNoProc() ? 0 : count, type, data -> how.apply(message, data));
            });
    matched = null;
    return result;
  }
}
