package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.MpiException;
import io.gangway.SendMode;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Comm}'s sends, receives and probes. Those on the hot path spell their try out, to spare
 * the guard's lambda and check.
 */
final class PointToPoint {
  private PointToPoint() {}

  static void send(
      Comm comm, SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    try {
      Data data = Memory.outgoing(buf, Memory.countFor(dest, count), type);
      int peer = Codes.destination(dest);
      if (mode != SendMode.BUFFERED || !SendBuffer.sendWithout(comm.live(), data, peer, tag)) {
        comm.live().send(data, peer, tag, mode);
      }
    } catch (MpiException e) {
      throw comm.guard.raise(e);
    }
  }

  static Request startSend(
      Comm comm, SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    try {
      Data data = Memory.pending(buf, count, type, dest);
      int peer = Codes.destination(dest);
      if (mode == SendMode.BUFFERED && SendBuffer.sendWithout(comm.live(), data, peer, tag)) {
        // The copy is on its way, so the caller's request is one that is done at once.
        return new Request(comm.guard, comm.live().sendAsync(data, Communicator.NO_RANK, tag));
      }
      return new Request(comm.guard, comm.live().sendAsync(data, peer, tag, mode));
    } catch (MpiException e) {
      throw comm.guard.raise(e);
    }
  }

  static Prequest prepareSend(
      Comm comm, SendMode mode, @Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    int peer = Codes.destination(dest);
    return new Prequest(
        comm.guard,
        comm.query(c -> c.sendInit(Memory.pending(buf, count, type, dest), peer, tag, mode)));
  }

  static Status receive(
      Comm comm, @Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      return new Status(
          Memory.incoming(
              buf,
              Memory.countFor(source, count),
              type,
              data -> Waits.receive(comm.live(), data, Codes.source(source), Codes.tag(tag))));
    } catch (MpiException e) {
      throw comm.guard.raise(e);
    }
  }

  static Request startReceive(
      Comm comm, @Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      Data data = Memory.pending(buf, count, type, source);
      return new Request(
          comm.guard, comm.live().receiveAsync(data, Codes.source(source), Codes.tag(tag)));
    } catch (MpiException e) {
      throw comm.guard.raise(e);
    }
  }

  static Prequest prepareReceive(
      Comm comm, @Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    int peer = Codes.source(source);
    return new Prequest(
        comm.guard,
        comm.query(
            c -> c.receiveInit(Memory.pending(buf, count, type, source), peer, Codes.tag(tag))));
  }

  static Status exchange(
      Comm comm, Items send, int dest, int sendTag, Items receive, int source, int receiveTag)
      throws MPIException {
    int to = Codes.destination(dest);
    int from = Codes.source(source);
    return comm.query(
        c -> {
          Data out =
              Memory.outgoing(send.buffer(), Memory.countFor(dest, send.count()), send.type());
          return new Status(
              Memory.incoming(
                  receive.buffer(),
                  Memory.countFor(source, receive.count()),
                  receive.type(),
                  in -> c.sendReceive(out, to, sendTag, in, from, Codes.tag(receiveTag))));
        });
  }

  static @Nullable Status tryProbe(Comm comm, int source, int tag) throws MPIException {
    return comm.query(c -> c.tryProbe(Codes.source(source), Codes.tag(tag)))
        .map(Status::new)
        .orElse(null);
  }

  static Status probe(Comm comm, int source, int tag) throws MPIException {
    return new Status(
        comm.query(c -> Waits.uninterrupted(() -> c.probe(Codes.source(source), Codes.tag(tag)))));
  }
}
