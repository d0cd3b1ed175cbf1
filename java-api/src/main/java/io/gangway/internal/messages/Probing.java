package io.gangway.internal.messages;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.Profiler;
import io.gangway.internal.report.Ranks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The probe calls. Each answer is a {@link MessageHandle}, which can be received if matched. */
public final class Probing {
  private Probing() {}

  /** The next message that fits. */
  public static MessageHandle await(
      String operation, CommHandle comm, int source, int tag, boolean match) {
    return Objects.requireNonNull(find(operation, comm, source, tag, match, true));
  }

  /** The next message that fits, or null if there is none yet and the call does not wait. */
  public static @Nullable MessageHandle find(
      String operation, CommHandle comm, int source, int tag, boolean match, boolean wait) {
    Observer observer = Observation.observer();
    observer.probing(operation, comm, source, tag, match, wait);
    MessageHandle found;
    try {
      found = search(operation, comm, source, tag, match, wait);
    } catch (RuntimeException | Error e) {
      observer.failed(e);
      throw e;
    }
    observer.returned(Observation.ON && found != null ? found.status() : null);
    return found;
  }

  private static @Nullable MessageHandle search(
      String operation, CommHandle comm, int source, int tag, boolean match, boolean wait) {
    MessageHandle found = new MessageHandle(comm);
    Probe probe;
    try (Caller unused = Gate.enter(operation)) {
      comm.checkReceive(operation, source, tag);
      if (source == Ranks.NO_RANK) {
        return found;
      }
      // Probes that were started earlier have the first claim.
      if (PendingProbes.ALL.size() == 0) {
        try {
          int polls = wait ? Profiler.begin(operation, source, tag, -1) : Profiler.testPolls();
          if (found.look(operation, source, tag, match, polls)) {
            return found;
          } else if (!wait) {
            return null;
          }
        } finally {
          Profiler.end();
        }
      }
      probe = Probe.start(operation, comm, source, tag, match);
      PendingProbes.ALL.serveUpTo(probe);
      if (!wait) {
        probe.withdrawIfReceive();
      }
    }
    if (!wait && probe.isCancelled()) {
      return null;
    }
    Receives.awaitOrWithdraw(probe);
    return probe.message != null
        ? probe.message
        : found.describe(probe.peer, probe.tag, probe.bytes);
  }
}
