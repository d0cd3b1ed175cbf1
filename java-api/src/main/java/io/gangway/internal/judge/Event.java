package io.gangway.internal.judge;

import io.gangway.internal.report.Amount;
import java.util.List;

/**
 * What a rank tells the judge, in the order in which it happens there. A context is a communicator
 * or a window, and has the same number on all its ranks. A ticket asks for an answer.
 */
public sealed interface Event {
  /** A rank's or tag's wildcard, and all of a window's ranks. */
  int ANY = -1;

  /** What an operation is, or what a wait needs. */
  enum Role {
    SEND,
    RECEIVE,
    /** Looks for a message, and takes its turn among the receives only once it has found one. */
    PROBE,
    COLLECTIVE,
    FINISH
  }

  /** An MPI function, and the line of the program that called it. */
  record Place(String function, String site) {}

  /** The other side of a message. */
  record Envelope(long context, int peer, int tag) {
    boolean covers(int source, int messageTag) {
      return (peer == ANY || peer == source) && (tag == ANY || tag == messageTag);
    }

    String tagText() {
      return tag == ANY ? "any tag" : "tag " + tag;
    }

    String peerText() {
      return peer == ANY ? "any rank" : "rank " + peer;
    }
  }

  /** A send, receive or probe has begun. A rank's ids grow. A receive's amount is its room. */
  record Posted(long id, Role role, Envelope envelope, Amount amount, Place place)
      implements Event {}

  /** A receive has taken a message, which its type makes this amount of. */
  record Received(long id, int source, int tag, Amount amount) implements Event {}

  /** A receive has met a message that is too long for it. */
  record Truncated(long id) implements Event {}

  /** An operation has ended without a message. */
  record Withdrawn(long id) implements Event {}

  /** Asks for an answer once the send of a message that this rank has received is known. */
  record Asked(long ticket, Envelope message) implements Event {}

  /**
   * A rank has come to a context's collective of this number, and is answered once all have.
   *
   * @param index its rank in the context, by which others' plans name it
   */
  record Joined(
      long ticket, long context, long round, int members, int index, Plan plan, Place place)
      implements Event {}

  /** A rank's part of a new window. A dynamic window has a negative size. */
  record Exposed(long context, long bytes, int unit) implements Event {}

  /** A one-sided access has begun. */
  record Accessed(long context, int target, Touch touch, Place place) implements Event {}

  /** This rank's accesses to a target have completed, here and perhaps also there. */
  record Settled(long context, int target, boolean remotely) implements Event {}

  /** A rank has posted its window to some ranks, or else started to access theirs. */
  record Grouped(long context, boolean posts, List<Integer> ranks) implements Event {}

  /**
   * One thing that a wait needs.
   *
   * @param id a send's, or 0 if only its envelope is known; or a collective's round
   * @param members who could supply it, for a wildcard or a collective
   */
  record Need(Role role, long id, Envelope envelope, List<Integer> members, Place place) {}

  /** A thread's wait with no time limit, for all or any of some needs. */
  record Wait(Place place, boolean any, List<Need> needs) {}

  /**
   * Only these waits can wake the rank, until its next event.
   *
   * @param claims the ids of receives that have only claimed a message, which frees no sender
   */
  record Stuck(List<Wait> waits, List<Long> claims) implements Event {}

  /** The rank has found a mistake by itself. */
  record Found(Mistake mistake) implements Event {}

  /** The rank wants to end MPI, and has never waited for these requests. */
  record Finished(long ticket, List<Place> unawaited) implements Event {}

  /** The rank had no heap left to tell an event. */
  record Missed() implements Event {}

  /** Native code may make MPI calls of which the judge hears nothing. */
  record Obscured(Place place) implements Event {}
}
