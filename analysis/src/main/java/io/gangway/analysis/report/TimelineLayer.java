package io.gangway.analysis.report;

import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Waits;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How the rows of one table appear in a timeline. */
abstract class TimelineLayer {
  // The styles, in the order of timeline-data.js. Regions have one for each depth.
  private static final int CALL = 0;
  private static final int BLOCKED = 1;
  private static final int ENGINE = 2;
  private static final int WAIT = 3;
  private static final int COLLECTOR = 4;
  private static final int TRACER = 5;
  private static final int REGION = 6;
  static final int STYLES = 9;

  /**
   * What pointing at a bar shows. The amount is a collective's bytes, the rank waited for, or a
   * pause's length.
   */
  record Label(String name, String line, String communicator, long amount) {}

  final Table table;
  final String noun;

  /** How many bars the page has room for, in hundredths of its budget. */
  final int percent;

  private TimelineLayer(Table table, String noun, int percent) {
    this.table = table;
    this.noun = noun;
    this.percent = percent;
  }

  static List<TimelineLayer> of(Diagnosis diagnosis) {
    Trace trace = diagnosis.trace();
    return List.of(
        new CallLayer(trace),
        new WaitLayer(trace, diagnosis.waits()),
        new RegionLayer(trace),
        new SpanLayer(trace, Spans.Type.COLLECTION, "collector pause", 10, COLLECTOR),
        new SpanLayer(trace, Spans.Type.TRACER, "tracer pause", 4, TRACER));
  }

  abstract long end(int row);

  abstract int thread(int row);

  /** Returns a row's style. It is asked once for each of a rank's rows, in order. */
  abstract int style(int row);

  abstract Label label(int rank, int row);

  /** Returns how much of the row's stretch it fills. */
  long busy(int row) {
    return end(row) - table.begin(row);
  }

  void beginRank() {}

  private static final class CallLayer extends TimelineLayer {
    private final Trace trace;
    private final Calls calls;

    CallLayer(Trace trace) {
      super(trace.calls(), "call", 100);
      this.trace = trace;
      calls = trace.calls();
    }

    @Override
    long end(int call) {
      return calls.end(call);
    }

    @Override
    int thread(int call) {
      return calls.is(call, Calls.BACKGROUND) ? Rank.MAIN_THREAD : calls.thread(call);
    }

    @Override
    int style(int call) {
      return calls.is(call, Calls.BACKGROUND)
          ? ENGINE
          : calls.is(call, Calls.OPEN) ? BLOCKED : CALL;
    }

    @Override
    Label label(int rank, int call) {
      Ops ops = trace.ops();
      int op = calls.firstAwaited(call);
      boolean collective = op != Table.NONE && ops.is(op, Ops.COLLECTIVE);
      return new Label(
          trace.function(call),
          trace.recordedSite(rank, call),
          collective ? trace.communicators().name(ops.comm(op)) : "",
          collective ? ops.bytes(op) : 0);
    }
  }

  private static final class WaitLayer extends TimelineLayer {
    private final Trace trace;
    private final Waits waits;

    WaitLayer(Trace trace, Waits waits) {
      super(waits, "wait", 50);
      this.trace = trace;
      this.waits = waits;
    }

    @Override
    long end(int wait) {
      return waits.end(wait);
    }

    @Override
    int thread(int wait) {
      int call = trace.ops().waitCall(waits.op(wait));
      return call == Table.NONE ? Rank.MAIN_THREAD : trace.calls().thread(call);
    }

    @Override
    int style(int wait) {
      return WAIT;
    }

    @Override
    Label label(int rank, int wait) {
      return new Label(waits.kind(wait).label(), "", "", waits.peer(wait));
    }
  }

  private static class SpanLayer extends TimelineLayer {
    private final Trace trace;
    private final Spans spans;
    private final int style;

    SpanLayer(Trace trace, Spans.Type type, String noun, int percent, int style) {
      super(trace.spans(type), noun, percent);
      this.trace = trace;
      this.style = style;
      spans = trace.spans(type);
    }

    @Override
    final long end(int span) {
      return spans.end(span);
    }

    @Override
    final int thread(int span) {
      return style == COLLECTOR ? Rank.MAIN_THREAD : spans.thread(span);
    }

    @Override
    int style(int span) {
      return style;
    }

    @Override
    final long busy(int span) {
      return style == COLLECTOR ? spans.amount(span) : super.busy(span);
    }

    @Override
    final Label label(int rank, int span) {
      return new Label(
          trace.names().text(spans.name(span)), "", "", style == COLLECTOR ? busy(span) : 0);
    }
  }

  private static final class RegionLayer extends SpanLayer {
    /** For each thread, the ends of the regions that are open. */
    private final Map<Integer, Deque<Long>> open = new HashMap<>();

    RegionLayer(Trace trace) {
      super(trace, Spans.Type.REGION, "region", 30, REGION);
    }

    @Override
    void beginRank() {
      open.clear();
    }

    @Override
    int style(int span) {
      Deque<Long> around = open.computeIfAbsent(thread(span), added -> new ArrayDeque<>());
      while (!around.isEmpty() && around.element() <= table.begin(span)) {
        around.pop();
      }
      around.push(end(span));
      return Math.min(REGION + around.size(), STYLES) - 1;
    }
  }
}
