package io.gangway.analysis.read;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.PeruseEvent;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Transfers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers one rank's operations and calls from its PERUSE lines. Lines carry no request id, so an
 * event goes to the oldest request with its direction and peer that can still have it. A rank
 * counts as waiting from its latest activation until a request completes.
 */
final class LogDecoder {
  /** How many open requests are searched for an event's owner. */
  private static final int MAX_SEARCH = 256;

  private final Trace trace;
  private final Ops ops;
  private final Transfers transfers;
  private final int rank;
  private final int comm;
  private final long origin;
  private final Map<Direction, Deque<Integer>> open = new HashMap<>();
  private LogReader.@Nullable Line arrival;
  private int lastMatched = Table.NONE;
  private int openCount;
  private int call = Table.NONE;
  private long now;
  private long before;

  private record Direction(boolean receive, int peer) {}

  LogDecoder(Trace trace, int rank, int comm, long origin) {
    this.trace = trace;
    this.rank = rank;
    this.comm = comm;
    this.origin = origin;
    ops = trace.ops();
    transfers = trace.transfers();
  }

  void decode(List<LogReader.Line> lines) {
    // Users register the callbacks that they like, so a request ends with the first that is there.
    Set<PeruseEvent> logged = lines.stream().map(LogReader.Line::event).collect(Collectors.toSet());
    PeruseEvent last =
        Stream.of(PeruseEvent.REQ_COMPLETE, PeruseEvent.REQ_XFER_END)
            .filter(logged::contains)
            .findFirst()
            .orElse(PeruseEvent.REQ_NOTIFY);
    for (LogReader.Line line : lines) {
      before = now;
      now = Math.min(line.time() - origin, Slot.MAX_VALUE);
      int op = line.tag() < Ops.ANY ? Table.NONE : take(line, line.event() == last);
      trace
          .spans(Spans.Type.PERUSE)
          .add(now, now, Rank.MAIN_THREAD, trace.names().number(line.event().name()), op);
    }
    trace.endRank(
        new Rank(rank, "", origin, 0, "", Rank.Ending.CUT, false, true, Map.of()),
        now,
        lines.size());
  }

  private int take(LogReader.Line line, boolean completes) {
    PeruseEvent event = line.event();
    if (event == PeruseEvent.REQ_ACTIVATE) {
      beginCall(now, line);
      return post(line, 0);
    }
    if (event == PeruseEvent.MSG_ARRIVED) {
      arrival = line;
    } else if (event == PeruseEvent.MSG_REMOVE_FROM_UNEX_Q && lastMatched != Table.NONE) {
      resolve(lastMatched, line);
    }
    if (!completes
        && !event.showsMatch()
        && event != PeruseEvent.REQ_XFER_CONTINUE
        && event != PeruseEvent.REQ_XFER_END) {
      return Table.NONE;
    }
    if (call == Table.NONE) {
      beginCall(openCount > 0 ? before : now, line);
    }
    int op = owner(line);
    transfers.record(ops.detail(op), event, now);
    trace.calls().setEnd(call, now);
    if (event == PeruseEvent.MSG_MATCH_POSTED_REQ && arrival != null) {
      resolve(op, arrival);
    } else if (event == PeruseEvent.REQ_MATCH_UNEX) {
      lastMatched = op;
    }
    if (completes) {
      resolve(op, line);
      ops.setDone(op, now);
      ops.setWaitCall(op, call);
      call = Table.NONE;
      openCount--;
    }
    return op;
  }

  private void beginCall(long time, LogReader.Line line) {
    call =
        trace
            .calls()
            .add(
                time,
                Rank.MAIN_THREAD,
                trace.names().number(line.receive() ? "a receive" : "a send"),
                0);
    trace.calls().setEnd(call, now);
  }

  private int post(LogReader.Line line, int flags) {
    int op = ops.add(now, rank, flags | (line.receive() ? Ops.RECEIVE : Ops.SEND), call);
    ops.address(op, comm, line.peer(), line.tag(), line.count());
    ops.setDetail(op, transfers.add(now));
    queue(line.receive(), line.peer()).add(op);
    openCount++;
    return op;
  }

  /** Gives a wildcard receive the source and tag of its message. */
  private void resolve(int op, LogReader.Line message) {
    ops.address(
        op,
        comm,
        ops.peer(op) == Ops.ANY ? message.peer() : ops.peer(op),
        ops.tag(op) == Ops.ANY ? message.tag() : ops.tag(op),
        ops.bytes(op));
  }

  private Deque<Integer> queue(boolean receive, int peer) {
    Deque<Integer> queue =
        open.computeIfAbsent(new Direction(receive, peer), added -> new ArrayDeque<>());
    while (!queue.isEmpty() && ops.isDone(queue.getFirst())) {
      queue.removeFirst();
    }
    return queue;
  }

  private int owner(LogReader.Line line) {
    boolean matches =
        line.event() == PeruseEvent.MSG_MATCH_POSTED_REQ
            || line.event() == PeruseEvent.REQ_MATCH_UNEX;
    Optional<Integer> found =
        Stream.of(line.peer(), Ops.ANY)
            .flatMap(peer -> queue(line.receive(), peer).stream().limit(MAX_SEARCH))
            .filter(
                op ->
                    !ops.isDone(op)
                        && (ops.tag(op) == line.tag()
                            || ops.tag(op) == Ops.ANY
                            || line.tag() == Ops.ANY))
            .filter(op -> !matches || transfers.matched(ops.detail(op)) == Table.NEVER)
            .findFirst();
    if (found.isPresent()) {
      return found.get();
    }
    // The log began in this request's life. A receive whose match it missed has no send in it.
    return post(
        line, Ops.HEADLESS | (line.receive() && !line.event().showsMatch() ? Ops.UNKNOWABLE : 0));
  }

  /** Keeps a send that began before the log out of matching, unless a receive is left for it. */
  static void dropHalfLoggedSends(Trace trace) {
    Ops ops = trace.ops();
    Map<List<Integer>, Integer> surplus = new HashMap<>();
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.SEND)) {
        surplus.merge(List.of(ops.rank(op), ops.peer(op)), 1, Integer::sum);
      } else if (!ops.is(op, Ops.UNKNOWABLE)) {
        surplus.merge(List.of(ops.peer(op), ops.rank(op)), -1, Integer::sum);
      }
    }
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.SEND)
          && ops.is(op, Ops.HEADLESS)
          && surplus.merge(List.of(ops.rank(op), ops.peer(op)), -1, Integer::sum) >= 0) {
        ops.mark(op, Ops.UNKNOWABLE);
      }
    }
  }
}
