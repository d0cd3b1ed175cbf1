package io.gangway.internal.messages;

import io.gangway.bridge.LayerCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Notices;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.util.ArrayList;
import java.util.List;

/** Reports and discards messages that the program has left where they would do harm. */
public final class UnreceivedMessages {
  private static final String FREE = "MPI_Comm_free";

  /** Ample time for a message that a rank has sent to itself, even through a network card. */
  private static final long LOOPBACK_NANOS = 20_000_000;

  private UnreceivedMessages() {}

  /** Closes a communicator, and what messages have left on it. */
  public static void close(CommHandle comm) {
    // No message may slip in between the search and the closing.
    try (Call call = Call.openAnytime(FREE)) {
      if (Gate.isOpen()
          && Gate.admits(Caller.current())
          && !comm.isClosed()
          && comm.provenance != Provenance.BORROWED
          && !PersistentHandle.anyOpenOn(comm)) {
        endOwnMessages(call, comm);
        if (Quirk.FREE_WITH_MESSAGES_FAILS.applies()
            || (Quirk.UCX_KEEPS_OLD_MESSAGES.applies() && LayerCalls.usesUcx())) {
          comm.beforeFree = () -> discardAll(comm);
        }
      }
      comm.closeHandle(FREE);
    }
    SendBuffer.detachLater(comm);
  }

  /** Ends what could only wait for ever, since this rank can no longer start the other half. */
  private static void endOwnMessages(Call call, CommHandle comm) {
    for (Probe probe : PendingProbes.ALL.snapshot()) {
      if (comm.equals(probe.communicator)) {
        probe.postReceive();
      }
    }
    List<RequestState> own = OpenRequests.snapshot();
    own.removeIf(request -> !isWithItself(request, comm));
    long start = System.nanoTime();
    int idle = 0;
    for (RequestState request : own) {
      while (!request.isDone()
          && (idle < Waiter.POLLS || System.nanoTime() - start < LOOPBACK_NANOS)) {
        idle = OpenRequests.poll(1) > 0 ? 0 : idle + 1;
      }
    }
    if (!own.stream().allMatch(RequestState::isDone)) {
      own.forEach(RequestState::withdrawIfReceive);
      discard("closing " + comm, arrived(call, comm, comm.rank()));
    }
  }

  private static boolean isWithItself(RequestState request, CommHandle comm) {
    return comm.equals(request.communicator)
        && (request.kind == RequestState.Kind.SEND || request.kind == RequestState.Kind.RECEIVE)
        && !comm.inter
        && (request.peer == comm.rank() || comm.size() == 1);
  }

  /** Discards what the library could not cope with when it frees the communicator. */
  private static void discardAll(CommHandle comm) {
    try (Call call = Call.openAnytime(FREE)) {
      discard("closing " + comm, arrived(call, comm, Ranks.ANY_SOURCE));
    }
  }

  /** Discards the claimed messages, and what the library could not cope with at its end. */
  public static void beforeFinishing(CommHandle... predefined) {
    try (Call call = Call.openAnytime("MPI_Finalize")) {
      List<MessageHandle> left = MessageHandle.CLAIMED.owners();
      for (CommHandle comm : predefined) {
        if (Quirk.FREE_WITH_MESSAGES_FAILS.applies()) {
          left.addAll(arrived(call, comm, Ranks.ANY_SOURCE));
        }
      }
      discard("finishing", left);
    }
  }

  private static List<MessageHandle> arrived(Call call, CommHandle comm, int source) {
    List<MessageHandle> found = new ArrayList<>();
    MessageHandle next = new MessageHandle(comm);
    while (next.look(call.operation(), source, Ranks.ANY_TAG, true, 1)) {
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
