package io.gangway.internal.messages;

import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Link;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A wait for a message to arrive. MPI has no request for that: see {@link PendingProbes}. */
public sealed class Probe extends RequestState permits BytesReceive {
  /** The places among all pending probes, and among those with a like envelope. */
  final Link<Probe> inOrder = new Link<>(this);

  final Link<Probe> inBucket = new Link<>(this);

  /** Where the message goes, if this probe claims it. */
  public final @Nullable MessageHandle message;

  /** Grows with the time of the start. */
  long serial;

  /** The memory of the blocking receive that this stands in for, if it does. */
  private @Nullable Span destination;

  private @Nullable RequestState posted;

  Probe(String operation, @Nullable MessageHandle message) {
    super(operation, Kind.RECEIVE);
    this.message = message;
  }

  /** Starts waiting for a message. Probes get theirs in order of starting. Hold the gate. */
  public static Probe start(String operation, CommHandle on, int source, int tag, boolean match) {
    return new Probe(operation, match ? new MessageHandle(on) : null).begin(on, source, tag, -1);
  }

  /**
   * Starts the wait of a blocking receive. If another thread is about to keep everyone from
   * probing, the receive is posted after all, so that the library's own polls can complete it.
   */
  static Probe standIn(
      Caller caller, String operation, CommHandle on, Span data, int source, int tag) {
    Probe probe = caller.spareProbe instanceof Probe spare ? spare : new Probe(operation, null);
    caller.spareProbe = null;
    probe.reuse(operation);
    probe.destination = data;
    Gate.beforeNextBlocking(PendingProbes.ALL);
    return probe.begin(on, source, tag, data.bytes);
  }

  final Probe begin(CommHandle on, int source, int messageTag, long room) {
    address(on, source, messageTag, room);
    PendingProbes.ALL.add(this);
    on.retain();
    Activity.stir();
    return this;
  }

  CommHandle on() {
    return (CommHandle) Objects.requireNonNull(communicator);
  }

  /** Posts the receive that this stands in for, if there is one. */
  void postReceive() {
    if (!isDone() && destination != null && !destination.type.isClosed()) {
      posted = Receives.postInstead(on(), destination, peer, tag);
      PendingProbes.ALL.remove(this);
      finish();
    }
  }

  /** The receive that was posted in this probe's place, if one was. */
  @Nullable RequestState takePosted() {
    RequestState request = posted;
    posted = null;
    return request;
  }

  /** Probes in the shim. If a message is there, the one record of {@link Outcomes} describes it. */
  static boolean look(
      String operation, CommHandle on, int source, int tag, boolean match, int polls) {
    int found =
        PointToPointCalls.probe(
            Ranks.nativeRank(source), Ranks.nativeTag(tag), on.handle, match, polls);
    return Errors.result(found, operation) != 0;
  }

  /** Whether it must take no message, although it has not been withdrawn yet. */
  public boolean isGivenUp() {
    return false;
  }

  /** Withdraws it if it has been given up, and tells whether it has. */
  final boolean dropIfGivenUp() {
    boolean givenUp = isGivenUp();
    if (givenUp) {
      withdrawIfReceive();
    }
    return givenUp;
  }

  /**
   * Takes the message that has just been seen, and tells whether this has stopped waiting. It waits
   * on if native code has taken the message.
   */
  final boolean takeSeen() {
    int source = Outcomes.source(Outcomes.envelope());
    int seenTag = Outcomes.tag(Outcomes.envelope());
    if (!claim(source, seenTag)) {
      return dropIfGivenUp();
    }
    PendingProbes.ALL.remove(this);
    received(source, seenTag, Outcomes.bytes(), 1);
    found();
    return true;
  }

  boolean claim(int source, int seenTag) {
    return message == null || message.look(operation, source, seenTag, true, 1);
  }

  /** Goes on once it has its message. */
  void found() {
    finish();
  }

  @Override
  protected void withdraw() {
    PendingProbes.ALL.remove(this);
    succeed(Statuses.CANCELLED);
  }

  @Override
  protected void release() {
    destination = null;
    on().release();
  }
}
