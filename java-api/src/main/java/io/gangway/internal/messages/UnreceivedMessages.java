package io.gangway.internal.messages;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Link;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Notices;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.util.ArrayList;
import java.util.List;

/** Reports and discards messages that the program has left where they would do harm. */
public final class UnreceivedMessages {
  /** Those that a matched probe took, whose senders may be waiting. Guarded by the gate. */
  static final Link<MessageHandle> CLAIMED = new Link<>(null);

  private UnreceivedMessages() {}

  /** Closes a communicator, and what messages have left on it. */
  public static void close(CommHandle comm) {
    beforeClosing(comm);
    comm.closeHandle("MPI_Comm_free");
    SendBuffer.detachLater(comm);
  }

  /** Discards what the library could not cope with when it frees the communicator. */
  private static void beforeClosing(CommHandle comm) {
    if (comm.provenance == Provenance.BORROWED || !Quirk.FREE_WITH_MESSAGES_FAILS.applies()) {
      return;
    }
    try (Call call = Call.openAnytime("MPI_Comm_free")) {
      boolean mayYetReceive = comm.isInUse() || PersistentHandle.anyOpenOn(comm);
      if (Gate.isOpen() && Gate.admits(Caller.current()) && !comm.isClosed() && !mayYetReceive) {
        discard("closing " + comm, arrived(call, comm));
      }
    }
  }

  /** Discards the claimed messages, and what the library could not cope with at its end. */
  public static void beforeFinishing(CommHandle... predefined) {
    try (Call call = Call.openAnytime("MPI_Finalize")) {
      List<MessageHandle> left = CLAIMED.owners();
      for (CommHandle comm : predefined) {
        if (Quirk.FREE_WITH_MESSAGES_FAILS.applies()) {
          left.addAll(arrived(call, comm));
        }
      }
      discard("finishing", left);
    }
  }

  private static List<MessageHandle> arrived(Call call, CommHandle comm) {
    List<MessageHandle> found = new ArrayList<>();
    MessageHandle next = new MessageHandle(comm);
    while (next.look(call.operation(), Ranks.ANY_SOURCE, Ranks.ANY_TAG, true, 1)) {
      found.add(next);
      next = new MessageHandle(comm);
    }
    return found;
  }

  /** Starts the receives, and waits for none: their senders may be busy, or gone. */
  private static void discard(String occasion, List<MessageHandle> messages) {
    if (messages.isEmpty()) {
      return;
    }
    Notices.list(
        occasion + " with messages that were never received",
        messages.stream().map(MessageHandle::status).toList());
    for (MessageHandle message : messages) {
      message.receiveAsync(Span.allocate(TypeHandle.BYTE, message.status().byteSize()));
    }
  }
}
