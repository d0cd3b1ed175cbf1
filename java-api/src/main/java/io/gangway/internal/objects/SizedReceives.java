package io.gangway.internal.objects;

import io.gangway.Status;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.types.ArrayKind;
import org.jspecify.annotations.Nullable;

/** Receives of arrays, which learn their size from a matched probe. */
public final class SizedReceives {
  private SizedReceives() {}

  /** Receives the next message as an array. One that is no such array stays where it is. */
  public static <A> A array(String operation, CommHandle comm, Class<A> type, int source, int tag) {
    ArrayKind kind = ArrayKind.ofType(operation, type);
    while (true) {
      Status seen = Probing.await(operation, comm, source, tag, false).status();
      kind.length(operation, seen.byteSize());
      MessageHandle claimed = claim(operation, comm, seen);
      if (claimed != null) {
        return array(operation, claimed, type);
      }
    }
  }

  /** The message that a probe saw, unless another thread has taken it since. */
  private static @Nullable MessageHandle claim(String operation, CommHandle comm, Status seen) {
    try (Call unused = Call.open(operation)) {
      MessageHandle next =
          Probing.find("MPI_Iprobe", comm, seen.source(), seen.tag(), false, false);
      return next != null && next.status().equals(seen)
          ? Probing.find("MPI_Improbe", comm, seen.source(), seen.tag(), true, false)
          : null;
    }
  }

  /** Receives a claimed message as an array. One that is no such array can still be received. */
  public static <A> A array(String operation, MessageHandle message, Class<A> type) {
    ArrayKind kind = ArrayKind.ofType(operation, type);
    try {
      Object array = kind.allocate(operation, message.status().byteSize());
      message.fill(kind.span(array));
      return type.cast(array);
    } catch (OutOfMemoryError e) {
      discard(message);
      throw e;
    }
  }

  /**
   * Frees the sender, who may be waiting. MPI cannot skip a message, and Open MPI writes past a
   * buffer that is too short, so all of it goes to memory outside the heap.
   */
  public static void discard(MessageHandle message) {
    try (Parcel bin = new Parcel("MPI_Mrecv", message.status().byteSize())) {
      message.fill(bin.data);
    }
  }
}
