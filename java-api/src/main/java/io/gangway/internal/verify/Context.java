package io.gangway.internal.verify;

import io.gangway.internal.judge.Event;
import io.gangway.internal.report.Ranks;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A communicator or window as the judge knows it.
 *
 * @param peers the world ranks of those that its ranks address
 * @param members the world ranks of all that take part in its collectives
 * @param index this rank's own in it
 * @param rounds how many collectives this rank has come to
 */
record Context(long id, List<Integer> peers, List<Integer> members, int index, AtomicLong rounds) {
  /** Translates a valid rank and tag, which may be wildcards. */
  Event.Envelope envelope(int peer, int tag) {
    return new Event.Envelope(
        id,
        peer == Ranks.ANY_SOURCE ? Event.ANY : peers.get(peer),
        tag == Ranks.ANY_TAG ? Event.ANY : tag);
  }
}
