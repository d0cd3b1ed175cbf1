package io.gangway.analysis.otf2;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.Collection;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The rows that belong to one thread, from tables in which a rank's threads are mixed. */
final class ThreadRows {
  final int thread;
  final Queue calls;
  final Queue posts;
  final Queue regions;
  final Queue tracerPauses;

  /** Rows of one table, which are all added before the first is taken. */
  static final class Queue {
    private final Table table;
    private final IntStream.Builder added = IntStream.builder();
    private PrimitiveIterator.OfInt rest = IntStream.empty().iterator();
    private int head = Table.NONE;

    private Queue(Table table) {
      this.table = table;
    }

    private void seal() {
      rest = added.build().iterator();
      advance();
    }

    private void advance() {
      head = rest.hasNext() ? rest.nextInt() : Table.NONE;
    }

    /** Returns the next row, or {@link Table#NONE}. */
    int peek() {
      return head;
    }

    /** Returns when the next row begins, or {@link Table#NEVER}. */
    long begin() {
      return head == Table.NONE ? Table.NEVER : table.begin(head);
    }

    int take() {
      int row = head;
      advance();
      return row;
    }
  }

  private ThreadRows(Trace trace, int thread) {
    this.thread = thread;
    calls = new Queue(trace.calls());
    posts = new Queue(trace.ops());
    regions = new Queue(trace.spans(Spans.Type.REGION));
    tracerPauses = new Queue(trace.spans(Spans.Type.TRACER));
  }

  /** Returns a rank's main thread, and those others that have calls or regions. */
  static Collection<ThreadRows> of(Trace trace, int rank, Exchanges exchanges) {
    Map<Integer, ThreadRows> threads = new TreeMap<>();
    IntFunction<ThreadRows> rows =
        thread -> threads.computeIfAbsent(thread, added -> new ThreadRows(trace, added));
    threads.put(Rank.MAIN_THREAD, new ThreadRows(trace, Rank.MAIN_THREAD));
    Calls calls = trace.calls();
    for (int call = calls.from(rank), to = calls.to(rank); call < to; call++) {
      // The program went on during these, and a thread for the engine would put Scalasca off.
      if (!calls.is(call, Calls.BACKGROUND)) {
        rows.apply(calls.thread(call)).calls.added.add(call);
      }
    }
    Ops ops = trace.ops();
    for (int op = ops.from(rank), to = ops.to(rank); op < to; op++) {
      if (exchanges.has(op)) {
        rows.apply(calls.thread(ops.postCall(op))).posts.added.add(op);
      }
    }
    Spans regions = trace.spans(Spans.Type.REGION);
    for (int span = regions.from(rank), to = regions.to(rank); span < to; span++) {
      rows.apply(regions.thread(span)).regions.added.add(span);
    }
    Spans pauses = trace.spans(Spans.Type.TRACER);
    for (int span = pauses.from(rank), to = pauses.to(rank); span < to; span++) {
      ThreadRows held = threads.get(pauses.thread(span));
      if (held != null) {
        held.tracerPauses.added.add(span);
      }
    }
    for (ThreadRows each : threads.values()) {
      each.calls.seal();
      each.posts.seal();
      each.regions.seal();
      each.tracerPauses.seal();
    }
    return threads.values();
  }

  /** Returns when the next call, region or pause begins, or {@link Table#NEVER}. */
  long begin() {
    return Math.min(calls.begin(), Math.min(regions.begin(), tracerPauses.begin()));
  }
}
