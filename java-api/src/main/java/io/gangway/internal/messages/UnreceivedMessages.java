package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Message;
import io.gangway.PersistentRequest;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Notices;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reports and discards messages that the program has left where they would do harm. */
public final class UnreceivedMessages {
  /** Those that a matched probe took, whose senders may be waiting. Guarded by the gate. */
  private static final Set<Message> CLAIMED = new LinkedHashSet<>();

  private UnreceivedMessages() {}

  public static void claimed(Message message) {
    CLAIMED.add(message);
  }

  public static void received(Message message) {
    CLAIMED.remove(message);
  }

  /** Discards what the library could not cope with when it frees the communicator. */
  public static void beforeClosing(Communicator comm) {
    if (comm.origin == Provenance.BORROWED || !VendorFaults.failsToFreeWithMessages()) {
      return;
    }
    try (Call call = Call.openAnytime("MPI_Comm_free")) {
      boolean mayYetReceive = comm.isInUse() || PersistentRequest.anyOpenOn(comm);
      if (Gate.isOpen() && Gate.admits(Caller.current()) && !comm.isClosed() && !mayYetReceive) {
        discard("closing " + comm, arrived(call, comm));
      }
    }
  }

  /** Discards the claimed messages, and what the library could not cope with at its end. */
  public static void beforeFinishing(Communicator... predefined) {
    try (Call call = Call.openAnytime("MPI_Finalize")) {
      List<Message> left = new ArrayList<>(CLAIMED);
      for (Communicator comm : predefined) {
        if (VendorFaults.failsToFreeWithMessages()) {
          left.addAll(arrived(call, comm));
        }
      }
      discard("finishing", left);
    }
  }

  private static List<Message> arrived(Call call, Communicator comm) {
    List<Message> found = new ArrayList<>();
    while (Probe.look(
        call.operation(), comm, Communicator.ANY_SOURCE, Communicator.ANY_TAG, true, 1)) {
      found.add(Message.justMatched(comm));
    }
    return found;
  }

  /** Starts the receives, and waits for none: their senders may be busy, or gone. */
  private static void discard(String occasion, List<Message> messages) {
    if (messages.isEmpty()) {
      return;
    }
    Notices.list(
        occasion + " with messages that were never received",
        messages.stream().map(Message::status).toList());
    for (Message message : messages) {
      message.receiveAsync(Data.allocate(Datatype.BYTE, message.status().byteSize()));
    }
  }
}
