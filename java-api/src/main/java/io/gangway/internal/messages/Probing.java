package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Message;
import io.gangway.Status;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.tracing.TracedCalls;
import io.gangway.internal.tracing.Tracing;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The probe calls. Each answer is a {@link Message}, which can be received only if matched. */
public final class Probing {
  private Probing() {}

  /** The next message that fits, or null if there is none yet and the call does not wait. */
  public static @Nullable Message find(
      String operation, Communicator comm, int source, int tag, boolean match, boolean wait) {
    if (Tracing.intercepts()) {
      return TracedCalls.probe(operation, comm, source, tag, match, wait);
    }
    Probe probe;
    Caller caller = Gate.enter(operation);
    try {
      comm.checkReceive(operation, source, tag);
      if (source == Communicator.NO_RANK) {
        return new Message(comm, 0, Status.FROM_NO_RANK);
      }
      if (Probe.anyPending()) {
        // Probes that were started earlier have the first claim.
        probe = Probe.start(operation, comm, source, tag, match);
        Probe.pollAll(1);
        if (!wait) {
          probe.withdrawIfReceive();
        }
      } else if (Probe.look(operation, comm, source, tag, match, wait ? Waiter.POLLS : 1)) {
        return match ? Message.justMatched(comm) : new Message(comm, 0, Outcomes.probed());
      } else if (wait) {
        probe = Probe.start(operation, comm, source, tag, match);
      } else {
        return null;
      }
    } finally {
      Gate.leave(caller);
    }
    if (!wait && probe.status().isCancelled()) {
      return null;
    }
    Status status = Receives.awaitOrWithdraw(probe);
    return probe.message != null ? probe.message : new Message(comm, 0, status);
  }

  /** The next message that fits. */
  public static Message await(String operation, Communicator comm, int source, int tag, boolean match) {
    return Objects.requireNonNull(find(operation, comm, source, tag, match, true));
  }
}
