package io.gangway.analysis.otf2;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;

/** Turns one thread's rows into events that are in order of time and nest strictly. */
final class ThreadWalk {
  private static final String UNSEEN_TEST = "MPI_Test (by Gangway)";
  private static final String BEFORE = "MPI_Init (until the trace begins)";
  private static final String AFTER = "MPI_Finalize (after the trace ends)";

  /** A region that has been entered. {@code call} is {@link Table#NONE} unless it is one. */
  private record Frame(int region, long end, int call) {}

  private final Trace trace;
  private final Calls calls;
  private final Ops ops;
  private final Spans collections;
  private final Definitions definitions;
  private final Exchanges exchanges;
  private final Events events;
  private final int rank;
  private final ThreadRows rows;
  private final Deque<Frame> open = new ArrayDeque<>();

  /** Requests that no call of the program saw end, as when the progress engine did. */
  private final Queue<Integer> unawaited;

  private int openCalls;
  private int collection;
  private boolean finalized;

  ThreadWalk(
      Trace trace,
      Definitions definitions,
      Exchanges exchanges,
      Events events,
      int rank,
      ThreadRows rows) {
    this.trace = trace;
    this.definitions = definitions;
    this.exchanges = exchanges;
    this.events = events;
    this.rank = rank;
    this.rows = rows;
    calls = trace.calls();
    ops = trace.ops();
    collections = trace.spans(Spans.Type.COLLECTION);
    collection = isMain() ? collections.from(rank) : collections.to(rank);
    unawaited = new PriorityQueue<>(Comparator.comparingLong(ops::done));
  }

  void write() throws IOException {
    int outermost = definitions.region(isMain() ? "program" : "thread", Role.METHOD);
    events.enter(isMain() ? events.now() : rows.begin(), outermost);
    if (isMain()) {
      pad(BEFORE, "MPI_Init", events.now(), Math.min(rows.begin(), trace.start(rank)));
    }
    for (long time = rows.begin(); time != Table.NEVER; time = rows.begin()) {
      catchUp(time);
      if (rows.tracerPauses.begin() == time) {
        enter(Spans.Type.TRACER, rows.tracerPauses.take());
      } else if (rows.regions.begin() == time) {
        enter(Spans.Type.REGION, rows.regions.take());
      } else {
        enter(rows.calls.take());
      }
    }
    catchUp(Table.NEVER - 1);
    if (isMain()) {
      collectBefore(trace.end(rank));
      if (!finalized) {
        pad(AFTER, "MPI_Finalize", trace.end(rank), Table.NEVER);
      }
    }
    events.leave(events.now(), outermost);
  }

  /** Scalasca's analysis starts and ends with these two calls, and fails if a rank lacks one. */
  private void pad(String name, String function, long from, long until) throws IOException {
    int region = definitions.function(name, function);
    events.enter(from, region);
    events.leave(until, region);
  }

  private boolean isMain() {
    return rows.thread == Rank.MAIN_THREAD;
  }

  private void enter(Spans.Type type, int span) throws IOException {
    Spans spans = trace.spans(type);
    // A loop of tests is one call, in the midst of which a longer region may begin.
    Frame around = open.peek();
    if (around != null && around.call != Table.NONE && around.end < spans.end(span)) {
      catchUp(around.end);
    }
    String name = trace.names().text(spans.name(span));
    int region =
        type == Spans.Type.TRACER
            ? definitions.region("tracer: " + name, Role.TRACER)
            : definitions.region(name, Role.USER_REGION);
    collectBefore(spans.begin(span));
    events.enter(spans.begin(span), region);
    open.push(new Frame(region, spans.end(span), Table.NONE));
  }

  private void enter(int call) throws IOException {
    long time = calls.begin(call);
    collectBefore(time);
    int function = definitions.function(trace.function(call));
    String frame = trace.recordedSite(rank, call);
    if (frame.isEmpty()) {
      events.enter(time, function);
    } else {
      Definitions.Site site = definitions.site(frame);
      events.enter(time, site.region());
      open.push(new Frame(site.region(), calls.end(call), Table.NONE));
      events.enter(time, function, site.source());
    }
    open.push(new Frame(function, calls.end(call), call));
    openCalls++;
    finalized |= calls.is(call, Calls.FINALIZE);
    while (rows.posts.peek() != Table.NONE && ops.postCall(rows.posts.peek()) <= call) {
      post(rows.posts.take());
    }
  }

  private void post(int op) throws IOException {
    events.post(ops.begin(op), op, isBlocking(op));
    if (!ops.isDone(op)) {
      // A send that was freed or outlived the trace. Its message did arrive.
      events.complete(ops.begin(op), op, isBlocking(op));
    } else if (ops.waitCall(op) == Table.NONE) {
      unawaited.add(op);
    }
  }

  private boolean isBlocking(int op) {
    return ops.waitCall(op) == ops.postCall(op) && !calls.is(ops.postCall(op), Calls.STARTS);
  }

  /** Writes all that ends by {@code time}. */
  private void catchUp(long time) throws IOException {
    while (true) {
      long left = open.isEmpty() ? Table.NEVER : open.element().end;
      long done =
          openCalls > 0 || unawaited.isEmpty() ? Table.NEVER : ops.done(unawaited.element());
      if (Math.min(left, done) > time) {
        return;
      }
      collectBefore(Math.min(left, done));
      if (left <= Math.max(done, events.now())) {
        leave(open.pop());
      } else {
        completeUnawaited(Math.max(done, events.now()));
      }
    }
  }

  private void leave(Frame frame) throws IOException {
    if (frame.call != Table.NONE) {
      for (int op = calls.firstAwaited(frame.call); op != Table.NONE; op = ops.nextAwaited(op)) {
        if (exchanges.has(op) && ops.isDone(op)) {
          events.complete(frame.end, op, isBlocking(op));
        }
      }
      openCalls--;
    }
    events.leave(frame.end, frame.region);
  }

  /** Readers expect a request to end within an MPI call, so these get one of no length. */
  private void completeUnawaited(long time) throws IOException {
    int test = definitions.function(UNSEEN_TEST, "MPI_Test");
    events.enter(time, test);
    while (!unawaited.isEmpty() && ops.done(unawaited.element()) <= time) {
      events.complete(time, unawaited.remove(), false);
    }
    events.leave(time, test);
  }

  /**
   * Writes the collector's pauses since the last event. A pause is known to lie between two
   * samples, and goes into the first stretch of own code there that could hold half of it.
   */
  private void collectBefore(long time) throws IOException {
    while (openCalls == 0
        && collection < collections.to(rank)
        && collections.begin(collection) < time) {
      long from = Math.max(events.now(), collections.begin(collection));
      long until = Math.min(time, collections.end(collection));
      long length = collections.amount(collection);
      if (until > from && until - from >= length / 2) {
        String name = trace.names().text(collections.name(collection));
        int region = definitions.region("collector: " + name, Role.COLLECTOR);
        events.enter(from, region);
        events.leave(Math.min(until, from + length), region);
      } else if (collections.end(collection) > time) {
        return;
      }
      collection++;
    }
  }
}
