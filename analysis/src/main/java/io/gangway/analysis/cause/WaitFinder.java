package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import io.gangway.analysis.model.Words;
import java.util.Arrays;
import java.util.BitSet;

/** Finds, in each blocked call, whom it waited for and until when. */
final class WaitFinder {
  /** A transfer that takes this long is looked into. */
  static final long NOTICEABLE = 5 * Words.MILLISECOND;

  private static final long SHORTEST_WAIT = 20 * Words.MICROSECOND;

  /**
   * A message that seems to need nothing more of its peer must be this late to count as stalled.
   */
  private static final long DOUBTFUL_STALL = 50 * Words.MILLISECOND;

  private static final long EAGER_BYTES = 4096;
  private static final int DISPATCHES = 8;
  private static final int OUTLIER = 5;

  private final Trace trace;
  private final Calls calls;
  private final Ops ops;
  private final Splits splits;
  private final Hangs hangs;
  private final Waits waits;
  private final long clockError;

  /** When the current rank last heard from each rank; valid where {@code heardBy} names it. */
  private final long[] heard;

  private final int[] heardBy;

  /** When it last left a synchronising collective. */
  private long heardFromAll;

  private long usualIdle;
  private int rank;

  private WaitFinder(Trace trace, Splits splits, Hangs hangs, long clockError) {
    this.trace = trace;
    this.clockError = clockError;
    this.splits = splits;
    this.hangs = hangs;
    calls = trace.calls();
    ops = trace.ops();
    waits = new Waits(trace.scratch());
    heard = new long[trace.size()];
    heardBy = new int[trace.size()];
    Arrays.fill(heardBy, Table.NONE);
  }

  static Waits find(Trace trace, Splits splits, Hangs hangs, long clockError) {
    WaitFinder finder = new WaitFinder(trace, splits, hangs, clockError);
    trace.ranks().forEach(rank -> finder.scan(rank.id()));
    return finder.waits;
  }

  private void scan(int scanned) {
    rank = scanned;
    waits.beginRank(rank);
    heardFromAll = trace.start(rank);
    usualIdle = usualIdle();
    for (int call = calls.from(rank), to = calls.to(rank); call < to; call++) {
      if (calls.firstAwaited(call) != Table.NONE
          && calls.end(call) - calls.begin(call) >= SHORTEST_WAIT
          && !isListening(call, to)
          && !(calls.is(call, Calls.OPEN) && hangs.isStuck(rank))) {
        findStall(call, findLateness(call));
      }
      for (int op = calls.firstAwaited(call); op != Table.NONE; op = ops.nextAwaited(op)) {
        if (ops.is(op, Ops.COLLECTIVE) && ops.is(op, Ops.SYNCHRONOUS) && ops.isDone(op)) {
          heardFromAll = ops.done(op);
        } else if (ops.partner(op) != Table.NONE && ops.isDone(op) && !ops.is(op, Ops.SEND)) {
          heard[ops.rank(ops.partner(op))] = ops.done(op);
          heardBy[ops.rank(ops.partner(op))] = rank;
        }
      }
    }
  }

  /** A rank that serves several others with wildcard receives is idle by design between them. */
  private long usualIdle() {
    long sum = 0;
    int count = 0;
    BitSet sources = new BitSet();
    for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
      if (ops.is(op, Ops.WILDCARD)
          && ops.isDone(op)
          && ops.peer(op) >= 0
          && ops.waitCall(op) != Table.NONE) {
        sum += calls.end(ops.waitCall(op)) - calls.begin(ops.waitCall(op));
        count++;
        sources.set(ops.peer(op));
      }
    }
    return count >= DISPATCHES && sources.cardinality() > 1 ? sum / count : 0;
  }

  /** Tells whether a helper thread blocked while other threads of its rank went on. */
  private boolean isListening(int call, int to) {
    if (calls.thread(call) == Rank.MAIN_THREAD) {
      return false;
    }
    for (int other = call + 1; other < to && calls.begin(other) < calls.end(call); other++) {
      if (calls.thread(other) != calls.thread(call) && !calls.is(other, Calls.BACKGROUND)) {
        return true;
      }
    }
    Usage.Amounts main =
        trace.usage().between(rank, Rank.MAIN_THREAD, calls.begin(call), calls.end(call));
    return main != null && 4 * main.cpu() > calls.end(call) - calls.begin(call);
  }

  /** Records the wait for the last peer to post, and returns when that was over. */
  private long findLateness(int call) {
    long begin = calls.begin(call);
    long end = calls.end(call);
    long ready = begin;
    int last = Table.NONE;
    for (int op = calls.firstAwaited(call); op != Table.NONE; op = ops.nextAwaited(op)) {
      long posted = posted(op, call);
      if (posted > ready) {
        ready = posted;
        last = op;
      }
    }
    if (last == Table.NONE
        || ready - begin < SHORTEST_WAIT
        || (ops.is(last, Ops.WILDCARD) && ready - begin < OUTLIER * usualIdle)) {
      return ready;
    }
    Kind kind =
        ops.is(last, Ops.COLLECTIVE)
            ? Kind.LATE_TO_COLLECTIVE
            : ops.is(last, Ops.SEND) ? Kind.LATE_RECEIVER : Kind.LATE_SENDER;
    if (ready == end && neverAnswered(last, call)) {
      int peer = hangs.awaitedRank(last);
      if (trace.has(peer) && trace.rank(peer).ending() != Rank.Ending.CUT) {
        add(kind, last, begin, end, peer, Table.NONE);
      }
    } else if (ops.rank(ops.partner(last)) != rank) {
      add(kind, last, begin, ready, ops.rank(ops.partner(last)), ops.postCall(ops.partner(last)));
    }
    return ready;
  }

  private boolean neverAnswered(int op, int call) {
    return calls.is(call, Calls.OPEN) && hangs.lacksPeer(op);
  }

  /** Returns when the other side posted, if the call can have waited for that. */
  private long posted(int op, int call) {
    long end = calls.end(call);
    if (neverAnswered(op, call)) {
      return end;
    }
    int partner = ops.partner(op);
    if (partner == Table.NONE || (!ops.isDone(op) && !calls.is(call, Calls.OPEN))) {
      return Long.MIN_VALUE;
    }
    // A send that ended before its receive was posted did not need it, unless clocks err.
    long slack = Math.min(clockError, (end - calls.begin(call)) / 4);
    return ops.is(op, Ops.SEND) && ops.begin(partner) > end + slack
        ? Long.MIN_VALUE
        : Math.min(end, ops.begin(partner));
  }

  /** Explains the rest of a call, in which both sides had posted. */
  private void findStall(int call, long ready) {
    long end = calls.end(call);
    long from = ready;
    int suspect = Table.NONE;
    int suspectPeer = Table.NONE;
    long mostAbsence = -1;
    long bytes = 0;
    for (int op = calls.firstAwaited(call); op != Table.NONE; op = ops.nextAwaited(op)) {
      if (ops.is(op, Ops.COLLECTIVE) && splits.pending(op) >= Words.MILLISECOND && from == ready) {
        from = Math.min(end, ready + splits.pending(op));
        int carrier = splits.carrier(op);
        add(Kind.PENDING_TRAFFIC, op, ready, from, ops.rank(carrier), ops.postCall(carrier));
      }
      boolean heldItUp =
          ops.isDone(op) ? ops.done(op) > from + (end - from) / 2 : calls.is(call, Calls.OPEN);
      if (end - from < Words.MILLISECOND || !heldItUp) {
        continue;
      }
      if (ops.partner(op) == Table.NONE ? !ops.is(op, Ops.VOID) : ops.is(op, Ops.UNKNOWABLE)) {
        return;
      }
      int peer = ops.is(op, Ops.COLLECTIVE) ? splits.laggard(op) : ops.partner(op);
      if (peer != Table.NONE) {
        bytes += ops.bytes(ops.is(peer, Ops.SEND) ? peer : op);
        long absence = absence(ops.rank(peer), call, from);
        if (absence > mostAbsence
            || (absence == mostAbsence && ops.bytes(op) > ops.bytes(suspect))) {
          mostAbsence = absence;
          suspect = op;
          suspectPeer = peer;
        }
      }
    }
    if (suspect != Table.NONE) {
      blameStall(suspect, suspectPeer, from, mostAbsence, bytes);
    }
  }

  private long absence(int peer, int call, long from) {
    if (trace.isTextLog() || peer == rank) {
      return 0;
    }
    long end = calls.end(call);
    long absence = calls.absence(peer, from, end);
    if (calls.is(call, Calls.OPEN) && trace.rank(peer).ending() != Rank.Ending.CUT) {
      absence += Math.max(0, end - Math.max(from, hangs.lastInMpi(peer)));
    }
    return absence;
  }

  private void blameStall(int op, int peerOp, long from, long absence, long bytes) {
    int call = ops.waitCall(op);
    long end = calls.end(call);
    long length = end - from;
    int peer = ops.rank(peerOp);
    Reason own =
        length < NOTICEABLE
            ? Reason.UNKNOWN
            : Conduct.of(trace, rank, calls.thread(call), from, end).reason();
    boolean peerFinished = ops.done(peerOp) < from + length / 2;
    boolean doubtful = peerFinished || bytes < EAGER_BYTES;
    // No transfer beats a byte per nanosecond by much, so a shorter stretch needs no explanation.
    boolean away =
        2 * absence > length && length > bytes && (!doubtful || length >= DOUBTFUL_STALL);
    if (away && !(doubtful && own.isPause())) {
      int comeback = calls.is(call, Calls.OPEN) ? Table.NONE : calls.comeback(peer, from, end);
      long until = comeback == Table.NONE ? end : Math.max(from + absence, calls.begin(comeback));
      add(Kind.STALLED_TRANSFER, op, from, Math.min(end, until), peer, comeback);
    } else if (own.isPause()) {
      add(Kind.STALLED_TRANSFER, op, from, end, rank, call);
    } else if (length >= NOTICEABLE) {
      int peerCall =
          ops.waitCall(peerOp) == Table.NONE ? ops.postCall(peerOp) : ops.waitCall(peerOp);
      int thread = peerCall == Table.NONE ? Rank.MAIN_THREAD : calls.thread(peerCall);
      Conduct theirs = Conduct.of(trace, peer, thread, from, end);
      boolean busyElsewhere =
          theirs.longestCall() != Table.NONE
              && calls.is(theirs.longestCall(), Calls.OTHER)
              && 2 * theirs.inside() > length
              && length > bytes;
      if (!peerFinished && (theirs.reason().isPause() || busyElsewhere)) {
        add(Kind.STALLED_TRANSFER, op, from, end, peer, peerCall);
      } else if (!ops.is(op, Ops.COLLECTIVE)
          && length > NOTICEABLE + bytes * Splits.NANOS_PER_BYTE) {
        boolean mine = ops.is(op, Ops.SEND) ? senderLagged(op, peerOp) : !senderLagged(peerOp, op);
        add(Kind.STALLED_TRANSFER, op, from, end, mine ? rank : peer, mine ? call : peerCall);
      }
    }
  }

  /** Tells whether PERUSE shows a prompt match, and a sender that then gave its last piece late. */
  private boolean senderLagged(int send, int receive) {
    if (ops.detail(send) == Table.NONE
        || ops.detail(receive) == Table.NONE
        || !ops.isDone(receive)) {
      return false;
    }
    long posted = Math.max(ops.begin(send), ops.begin(receive));
    long middle = posted + (ops.done(receive) - posted) / 2;
    long lastPiece = trace.transfers().lastPiece(ops.detail(send));
    return trace.transfers().matched(ops.detail(receive)) < middle
        && lastPiece > middle
        && lastPiece != Table.NEVER;
  }

  private void add(Kind kind, int op, long from, long until, int peer, int peerCall) {
    long since = heardBy[peer] == rank ? Math.max(heard[peer], heardFromAll) : heardFromAll;
    if (until > from) {
      waits.setPeer(waits.add(rank, op, from, until, Math.min(since, from)), kind, peer, peerCall);
    }
  }
}
