package io.gangway.internal.messages;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Link;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.report.Ranks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The probes that wait for messages, for which whoever polls the open requests also probes. They
 * are hashed by envelope, so that neither a poll nor a match costs more as they grow in number.
 * Hold the gate.
 */
final class PendingProbes implements OpenRequests.Source, Runnable {
  static final PendingProbes ALL = new PendingProbes();

  private static final int BUCKETS = 1 << 12;

  /** How many probes get their own look in one poll. */
  private static final int TURNS = 64;

  private final Link<Probe> order = new Link<>(null);
  private final List<@Nullable Link<Probe>> buckets =
      new ArrayList<>(Collections.nCopies(BUCKETS, null));

  /** The probe whose turn is next, or the ring itself. */
  private Link<Probe> turn = order;

  private int size;
  private long serial;

  private PendingProbes() {
    OpenRequests.alsoPoll(this);
  }

  void add(Probe probe) {
    int index = bucket(probe.on(), probe.peer, probe.tag);
    Link<Probe> bucket = buckets.get(index);
    if (bucket == null) {
      bucket = new Link<>(null);
      buckets.set(index, bucket);
    }
    probe.serial = ++serial;
    probe.inBucket.join(bucket);
    probe.inOrder.join(order);
    size++;
  }

  void remove(Probe probe) {
    turn = turn.equals(probe.inOrder) ? turn.next() : turn;
    probe.inBucket.leave();
    probe.inOrder.leave();
    size--;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public List<Probe> snapshot() {
    return order.owners();
  }

  @Override
  public @Nullable Probe oldest() {
    return order.next().owner;
  }

  /** Posts the receives of the blocking calls that have so far only probed. */
  @Override
  public void run() {
    snapshot().forEach(Probe::postReceive);
  }

  @Override
  public int poll(int polls) {
    int before = size;
    for (Probe oldest = oldest(); oldest != null; oldest = oldest()) {
      if (!serve(oldest, oldest.peer, oldest.tag, before == 1 ? polls : 1)) {
        break;
      }
    }
    Probe missed = oldest();
    boolean asksForAny = size > TURNS;
    for (int left = Math.min(size, TURNS); left > 0; left--) {
      turn = turn.owner == null ? turn.next() : turn;
      Probe probe = turn.owner;
      if (probe == null) {
        break;
      } else if (probe.dropIfGivenUp()) {
        continue;
      } else if (asksForAny && serve(probe, Ranks.ANY_SOURCE, Ranks.ANY_TAG, 1)) {
        continue;
      }
      asksForAny = false;
      turn = turn.next();
      if (missed == null || !waitsFor(probe, missed.on(), missed.peer, missed.tag)) {
        missed = serve(probe, probe.peer, probe.tag, 1) ? null : probe;
      }
    }
    return before - size;
  }

  /** Looks until this probe has its message, or no message for it is left after earlier probes. */
  void serveUpTo(Probe probe) {
    boolean served = true;
    while (served && !probe.isDone()) {
      served = serve(probe, probe.peer, probe.tag, 1);
    }
  }

  /** Looks on a probe's communicator, and gives what it sees to the probe with the first claim. */
  private boolean serve(Probe asking, int source, int tag, int polls) {
    CommHandle on = asking.on();
    if (!Probe.look(asking.operation, on, source, tag, false, polls)) {
      return false;
    }
    int from = Outcomes.source(Outcomes.envelope());
    Probe chosen = earliest(on, from, Outcomes.tag(Outcomes.envelope()));
    // A probe for any tag gets that source's first message, to which another may have a claim.
    if (chosen != null && chosen.tag == Ranks.ANY_TAG && tag != Ranks.ANY_TAG) {
      return serve(chosen, from, Ranks.ANY_TAG, 1);
    }
    return chosen != null && chosen.takeSeen();
  }

  private @Nullable Probe earliest(CommHandle on, int source, int tag) {
    Probe earliest = null;
    for (int wildcards = 0; wildcards < 4; wildcards++) {
      Probe probe =
          firstFor(
              on,
              wildcards < 2 ? source : Ranks.ANY_SOURCE,
              wildcards % 2 == 0 ? tag : Ranks.ANY_TAG);
      if (probe != null && (earliest == null || probe.serial < earliest.serial)) {
        earliest = probe;
      }
    }
    return earliest;
  }

  private @Nullable Probe firstFor(CommHandle on, int source, int tag) {
    Link<Probe> link = buckets.get(bucket(on, source, tag));
    if (link == null) {
      return null;
    }
    do {
      link = link.next();
    } while (link.owner != null && !waitsFor(link.owner, on, source, tag));
    return link.owner;
  }

  private static boolean waitsFor(Probe probe, CommHandle on, int source, int tag) {
    return probe.tag == tag && probe.peer == source && on.equals(probe.communicator);
  }

  private static int bucket(CommHandle on, int source, int tag) {
    return (on.hashCode() + source * 0x9E3779B1 + tag) & (BUCKETS - 1);
  }
}
