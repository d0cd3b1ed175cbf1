package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Message;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.report.Errors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wait for a message to arrive. MPI has no request for that, so whoever polls the open requests
 * also probes for these. Hold the gate.
 */
public final class Probe extends Request {
  private static final List<Probe> PENDING = new ArrayList<>();

  private Communicator on;
  private final boolean match;

  /** The message, once a matching probe has succeeded. */
  public @Nullable Message message;

  private @Nullable Request posted;

  private Probe(String operation, Communicator on, boolean match) {
    super(operation, Kind.RECEIVE);
    this.on = on;
    this.match = match;
  }

  /**
   * Starts waiting for a message from a real or any source. Matching probes get their messages in
   * the order in which they were started, as receives do.
   */
  public static Probe start(String operation, Communicator on, int source, int tag, boolean match) {
    return new Probe(operation, on, match).begin(on, source, tag);
  }

  /** Starts this probe, which is new or has been made ready for reuse. */
  public Probe begin(Communicator comm, int source, int messageTag) {
    on = comm;
    address(comm, source, messageTag, -1);
    comm.retain();
    PENDING.add(this);
    Activity.stir();
    return this;
  }

  /**
   * Makes this the wait of a blocking receive. If another thread is about to keep everyone from
   * probing, the receive is posted after all, so that the library's own polls can complete it.
   */
  public Probe standInFor(Data destination) {
    data = destination;
    bytes = destination.bytes;
    Gate.beforeNextBlocking(Probe::postReceives);
    return this;
  }

  /** The receive that was posted in this probe's place, if one was. */
  public @Nullable Request takePosted() {
    Request request = posted;
    posted = null;
    return request;
  }

  private static void postReceives() {
    for (int i = 0; i < PENDING.size(); i++) {
      Probe probe = PENDING.get(i);
      Data destination = probe.data;
      if (destination != null && !destination.type.isClosed()) {
        probe.posted = Receives.postInstead(probe.on, destination, probe.peer, probe.tag);
        probe.end(Status.EMPTY);
        i--;
      }
    }
  }

  public static boolean anyPending() {
    return !PENDING.isEmpty();
  }

  public static List<Probe> snapshot() {
    return new ArrayList<>(PENDING);
  }

  /** Probes in the shim. If a message is there, {@link Outcomes#probed} describes it. */
  public static boolean look(
      String operation, Communicator on, int source, int tag, boolean match, int polls) {
    int found =
        PointToPointCalls.probe(
            Communicator.nativeRank(source),
            Communicator.nativeTag(tag),
            on.handle,
            match,
            polls,
            Outcomes.ONE_ADDRESS);
    return Errors.result(found, operation) != 0;
  }

  /**
   * Probes for each, in the shim's own loop if there is just one, and returns how many finished.
   */
  public static int pollAll(int polls) {
    int finished = 0;
    int tries = PENDING.size() == 1 ? polls : 1;
    for (int i = 0; i < PENDING.size(); i++) {
      Probe probe = PENDING.get(i);
      if (look(probe.operation, probe.on, probe.peer, probe.tag, false, tries)) {
        probe.settle();
        finished++;
        i--;
      }
    }
    return finished;
  }

  private boolean peek(int source) {
    return look(operation, on, source, tag, false, 1);
  }

  /**
   * Gives the message just seen to its rightful probe: it may have come after an earlier looked.
   */
  private void settle() {
    int source = Outcomes.source(Outcomes.envelope());
    int seenTag = Outcomes.tag(Outcomes.envelope());
    for (int i = 0; match && !equals(PENDING.get(i)); i++) {
      Probe earlier = PENDING.get(i);
      if (earlier.takes(on, source, seenTag) && earlier.peek(source)) {
        earlier.settle();
        return;
      }
    }
    if (match) {
      look(operation, on, source, seenTag, true, 1);
      message = Message.justMatched(on);
    }
    end(Outcomes.probed());
  }

  private boolean takes(Communicator from, int source, int messageTag) {
    return match
        && on.equals(from)
        && (peer == source || peer == Communicator.ANY_SOURCE)
        && (tag == messageTag || tag == Communicator.ANY_TAG);
  }

  @Override
  public void withdraw() {
    end(Status.CANCELLED);
  }

  private void end(Status status) {
    PENDING.remove(this);
    succeed(status);
    on.release();
  }
}
