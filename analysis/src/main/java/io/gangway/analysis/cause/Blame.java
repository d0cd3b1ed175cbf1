package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Follows each wait back to its causes. A late rank that had itself been kept waiting, since it was
 * last in step with the waiter and for longer than the waiter, passes that much of the blame on.
 */
final class Blame {
  private static final int MAX_DEPTH = 64;

  /** A pause this many times a delay's length before it is no longer taken for its reason. */
  private static final int LOOK_BACK = 10;

  private final Trace trace;
  private final Calls calls;
  private final Waits waits;
  private final Alarm alarm;
  private final List<Cause> causes = new ArrayList<>();
  private final Map<Cause.Key, Cause> byKey = new HashMap<>();

  private Blame(Trace trace, Waits waits, Alarm alarm) {
    this.trace = trace;
    this.waits = waits;
    this.alarm = alarm;
    calls = trace.calls();
  }

  static List<Cause> assign(Trace trace, Waits waits, Alarm alarm) {
    Blame blame = new Blame(trace, waits, alarm);
    // In the order of their ends, a wait's causes are settled before it.
    PriorityQueue<Next> queue = new PriorityQueue<>();
    for (Rank rank : trace.ranks()) {
      int first = waits.from(rank.id());
      if (first < waits.to(rank.id())) {
        queue.add(new Next(first, waits.to(rank.id()), waits.end(first)));
      }
    }
    while (!queue.isEmpty()) {
      Next next = queue.remove();
      blame.resolve(next.row, 0);
      if (next.row + 1 < next.to) {
        queue.add(new Next(next.row + 1, next.to, waits.end(next.row + 1)));
      }
    }
    return blame.causes;
  }

  private record Next(int row, int to, long end) implements Comparable<Next> {
    @Override
    public int compareTo(Next other) {
      return Long.compare(end, other.end);
    }
  }

  private void resolve(int wait, int depth) {
    if (depth > MAX_DEPTH || !waits.visit(wait)) {
      return;
    }
    Past past = new Past(wait);
    if (waits.kind(wait).isLateness()) {
      past.read(depth);
    }
    long own = waits.end(wait) - waits.begin(wait) - past.passedOn;
    int earlier = past.chargeEarlierCauses();
    waits.setCauses(wait, own, own > 0 ? chargePeer(wait, own, past).number : Table.NONE, earlier);
  }

  private Cause chargePeer(int wait, long own, Past past) {
    int peer = waits.peer(wait);
    int call = past.lateCall;
    int thread =
        call == Table.NONE || calls.is(call, Calls.BACKGROUND)
            ? Rank.MAIN_THREAD
            : calls.thread(call);
    long until = past.lateUntil;
    long from = until - own;
    Conduct conduct = Conduct.of(trace, peer, thread, from, until);
    long earliest = Math.max(past.busySince, from - LOOK_BACK * own);
    if (conduct.reason() == Reason.COMPUTING
        && own >= WaitFinder.NOTICEABLE
        && earliest < from - own / LOOK_BACK) {
      // A pause early in a step makes a rank late at its end, unless the waiter paused as much.
      int waiterThread = calls.thread(trace.ops().waitCall(waits.op(wait)));
      Conduct usual =
          Conduct.of(
              trace,
              waits.rank(wait),
              waiterThread,
              earliest,
              Math.max(earliest + 1, waits.begin(wait)));
      Conduct longer =
          Conduct.of(trace, peer, thread, earliest, until)
              .withReason(Reason.COMPUTING)
              .explaining(own, usual);
      conduct = longer.reason().isPause() ? longer : conduct;
    }
    Kind kind = waits.kind(wait);
    if (kind == Kind.LATE_TO_COLLECTIVE
        && 2 * conduct.inside() > own
        && conduct.reason() == Reason.UNKNOWN
        && conduct.longestCall() != Table.NONE
        && calls.is(conduct.longestCall(), Calls.STARTS)) {
      kind = Kind.PENDING_TRAFFIC;
    }
    if (kind == Kind.PENDING_TRAFFIC && conduct.reason() == Reason.DESCHEDULED) {
      // A busy machine slows the transfers, but they would be in the collective without it too.
      conduct = conduct.withReason(Reason.UNKNOWN);
    }
    Cause.Occurrence occurrence = new Cause.Occurrence(wait, from, until, call, thread, conduct);
    Cause.Key usualKey = new Cause.Key(kind, peer, conduct.reason(), false);
    boolean striking =
        alarm.isStriking(usualKey, occurrence, waits.begin(wait) - past.waiterBusySince);
    Cause cause =
        byKey.computeIfAbsent(
            new Cause.Key(kind, peer, conduct.reason(), striking && usualKey.isMoreWork()),
            key -> {
              causes.add(new Cause(causes.size(), key, occurrence));
              return causes.get(causes.size() - 1);
            });
    cause.add(occurrence, call != Table.NONE && calls.site(call) != 0);
    cause.addWaiter(waits.rank(wait), own);
    cause.striking |= striking;
    return cause;
  }

  private int mainCause(int wait) {
    return 2 * waits.own(wait) >= waits.end(wait) - waits.begin(wait)
        ? waits.ownCause(wait)
        : waits.earlierCause(wait);
  }

  /** What the two ranks of one wait went through since they were last in step. */
  private final class Past {
    final int wait;
    final int peer;
    final long from;
    final long until;
    long since;
    int newest;
    int oldest;
    long passedOn;
    long busySince;
    long waiterBusySince;

    /** The end of the peer's longest stretch without a wait, and the call that ended it. */
    long lateUntil;

    int lateCall;

    Past(int wait) {
      this.wait = wait;
      peer = waits.peer(wait);
      from = waits.begin(wait);
      until = waits.end(wait);
      since = waits.since(wait);
      busySince = until;
      waiterBusySince = from;
      lateUntil = until;
      lateCall = waits.peerCall(wait);
    }

    void read(int depth) {
      int waiter = waits.rank(wait);
      int limit = until - from < Words.MILLISECOND ? 8 : 512;
      newest = waits.lastBy(peer, until - 1);
      oldest = newest + 1;
      long meanwhile = 0;
      long theirs = 0;
      while (oldest > waits.from(peer)
          && newest - oldest < limit
          && waits.end(oldest - 1) > since) {
        oldest--;
        resolve(oldest, depth + 1);
        int cause = mainCause(oldest);
        if (cause == Table.NONE) {
          continue;
        }
        meanwhile += overlap(oldest, from);
        if (waits.peer(oldest) == waiter || causes.get(cause).key.rank() == waiter) {
          // The peer was idle until the waiter gave it work, so they were in step then.
          since = Math.min(until, waits.end(oldest));
          break;
        }
        theirs += overlap(oldest, since);
      }
      long ours = 0;
      waiterBusySince = Math.min(since, from);
      for (int own = wait - 1;
          own >= waits.from(waiter) && wait - own <= limit && waits.end(own) > since;
          own--) {
        ours += overlap(own, since);
        waiterBusySince = Math.max(waiterBusySince, waits.end(own));
      }
      passedOn = Math.min(until - from, Math.max(meanwhile, theirs - ours));
      findLateStretch();
    }

    private void findLateStretch() {
      long longest = -1;
      long edge = until;
      int edgeCall = lateCall;
      for (int row = newest; edge > from; row--) {
        long start = row < oldest ? since : waits.end(row);
        if (edge - Math.max(start, from) > longest) {
          longest = edge - Math.max(start, from);
          lateUntil = edge;
          lateCall = edgeCall;
          busySince = start;
        }
        if (row < oldest) {
          return;
        }
        edge = waits.begin(row);
        edgeCall = trace.ops().waitCall(waits.op(row));
      }
    }

    private long overlap(int other, long start) {
      return Math.max(0, Math.min(until, waits.end(other)) - Math.max(start, waits.begin(other)));
    }

    /** Shares out what was passed on, latest first, and returns the cause of the largest part. */
    int chargeEarlierCauses() {
      int largest = Table.NONE;
      long largestPart = 0;
      long left = passedOn;
      for (int row = newest; left > 0 && row >= oldest; row--) {
        long taken =
            mainCause(row) == Table.NONE ? 0 : Math.min(left, overlap(row, Math.min(since, from)));
        long own = Math.min(taken, waits.own(row));
        left -= taken;
        charge(waits.ownCause(row), own);
        charge(waits.earlierCause(row), taken - own);
        if (Math.max(own, taken - own) > largestPart) {
          largestPart = Math.max(own, taken - own);
          largest = 2 * own >= taken ? waits.ownCause(row) : waits.earlierCause(row);
        }
      }
      return largest;
    }

    private void charge(int number, long time) {
      if (number != Table.NONE && time > 0) {
        Cause cause = causes.get(number);
        cause.addWaiter(waits.rank(wait), time);
        if (peer != cause.key.rank()) {
          cause.relays.set(peer);
        }
      }
    }
  }
}
