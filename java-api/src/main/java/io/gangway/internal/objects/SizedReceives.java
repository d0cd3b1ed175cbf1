package io.gangway.internal.objects;

import io.gangway.Status;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.ArrayKind;
import io.gangway.internal.types.Span;
import org.jspecify.annotations.Nullable;

/** Receives that learn their size from a matched probe. */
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
    Object array;
    try {
      array = kind.allocate(operation, message.status().byteSize());
    } catch (OutOfMemoryError e) {
      discard(message);
      throw e;
    }
    message.receive(kind.span(array));
    return type.cast(array);
  }

  /** Receives and decodes a claimed message, which is consumed whatever happens. */
  public static <T extends @Nullable Object> @Nullable T object(
      String operation, MessageHandle message, ValueFormat<T> packing) {
    int source = message.status().source();
    if (source == Ranks.NO_RANK) {
      return null;
    }
    byte[] bytes = roomFor(operation, message, packing);
    message.receive(Span.of(bytes));
    return packing.unpack(operation, source, bytes);
  }

  /** An array for the message. If there can be none, this discards the message and throws. */
  public static byte[] roomFor(String operation, MessageHandle message, ValueFormat<?> packing) {
    Status status = message.status();
    try {
      packing.admit(operation, status.source(), ArrayKind.BYTE, status.byteSize());
      return (byte[]) ArrayKind.BYTE.allocate(operation, status.byteSize());
    } catch (RuntimeException | OutOfMemoryError e) {
      discard(message);
      throw e;
    }
  }

  /**
   * Frees the sender, who may be waiting. MPI cannot skip a message, and Open MPI writes past a
   * buffer that is too short, so all of it goes to memory outside the heap.
   */
  private static void discard(MessageHandle message) {
    try (Bundle bin = new Bundle("MPI_Mrecv", message.status().byteSize())) {
      message.receive(bin.data);
    }
  }
}
