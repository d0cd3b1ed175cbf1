package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.cause.Waits;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The data of one picture: a few ranks over a window, thinned to what a screen can show. */
final class Timeline {
  private static final int MAX_RANKS = 12;
  private static final int COLUMNS = 600;
  private static final int MAX_MESSAGES = 60;

  private final Trace trace;
  private final Waits waits;
  private final JsonWriter json;
  private final long start;
  private final long from;
  private final long until;
  private final int[] ranks;

  Timeline(Diagnosis diagnosis, JsonWriter json, long from, long until, IntStream wanted) {
    trace = diagnosis.trace();
    waits = diagnosis.waits();
    this.json = json;
    start = trace.start();
    this.from = from;
    this.until = Math.max(until, from + 1);
    ranks =
        IntStream.concat(wanted, trace.ranks().stream().mapToInt(Rank::id))
            .filter(trace::has)
            .distinct()
            .limit(MAX_RANKS)
            .sorted()
            .toArray();
  }

  /** Shows the rank at fault, its nearest waiters and those that passed the delay on. */
  static Timeline around(Diagnosis diagnosis, JsonWriter json, Finding finding) {
    Trace trace = diagnosis.trace();
    Finding.Place worst = finding.worst();
    long margin = (worst.until() - worst.from()) / 4;
    Comparator<Integer> nearest = Comparator.comparingInt(rank -> Math.abs(rank - finding.rank()));
    IntStream wanted =
        Stream.of(
                Stream.of(finding.rank()),
                finding.relays().stream().boxed().sorted(nearest).limit(MAX_RANKS / 2),
                finding.waiters().stream().boxed().sorted(nearest))
            .flatMap(part -> part)
            .mapToInt(rank -> rank);
    return new Timeline(
        diagnosis,
        json,
        Math.max(trace.start(), worst.from() - margin),
        Math.min(trace.end(), worst.until() + margin),
        wanted);
  }

  void write() throws IOException {
    json.beginObject().name("from").value(seconds(from)).name("until").value(seconds(until));
    json.name("lanes").beginArray();
    for (int rank : ranks) {
      json.beginObject().name("rank").value(rank).name("end").value(seconds(trace.end(rank)));
      json.name("bars").beginArray();
      lane(rank);
      json.endArray().endObject();
    }
    json.endArray().name("messages").beginArray();
    messages();
    json.endArray().endObject();
  }

  private void lane(int rank) throws IOException {
    Calls calls = trace.calls();
    spans(rank, "region", Spans.Type.REGION);
    bars(
        rank,
        "engine",
        calls,
        call -> calls.is(call, Calls.BACKGROUND) ? calls.end(call) : Long.MIN_VALUE,
        trace::function);
    bars(
        rank,
        "call",
        calls,
        call ->
            calls.is(call, Calls.BACKGROUND) || calls.is(call, Calls.OPEN)
                ? Long.MIN_VALUE
                : calls.end(call),
        trace::function);
    bars(
        rank,
        "blocked",
        calls,
        call -> calls.is(call, Calls.OPEN) ? calls.end(call) : Long.MIN_VALUE,
        call -> trace.function(call) + ", never returned");
    bars(
        rank,
        "wait",
        waits,
        waits::end,
        wait ->
            waits.peer(wait) == rank
                ? waits.kind(wait).label()
                : "waits for rank " + waits.peer(wait) + " (" + waits.kind(wait).label() + ")");
    spans(rank, "gc", Spans.Type.COLLECTION);
    spans(rank, "tracer", Spans.Type.TRACER);
  }

  private void spans(int rank, String style, Spans.Type type) throws IOException {
    Spans spans = trace.spans(type);
    bars(rank, style, spans, spans::end, span -> trace.names().text(spans.name(span)));
  }

  /** Writes rows as bars. Those narrower than a column are summed, and drawn as that much shade. */
  private void bars(
      int rank, String style, Table table, IntToLongFunction ends, IntFunction<String> label)
      throws IOException {
    double width = (double) (until - from) / COLUMNS;
    double[] shade = new double[COLUMNS];
    int[] counts = new int[COLUMNS];
    int[] examples = new int[COLUMNS];
    int wide = 0;
    for (int row = table.from(rank), last = table.lastBy(rank, until); row <= last; row++) {
      long end = ends.applyAsLong(row);
      if (end < from) {
        continue;
      }
      if (end - table.begin(row) >= width && wide++ < 2 * COLUMNS) {
        bar(style, table.begin(row), end, label.apply(row), 1);
      } else {
        int column = (int) Math.max(0, Math.min(COLUMNS - 1, (table.begin(row) - from) / width));
        shade[column] += (end - table.begin(row)) / width;
        counts[column]++;
        examples[column] = row;
      }
    }
    for (int column = 0; column < COLUMNS; column++) {
      int first = column;
      double sum = shade[column];
      int count = counts[column];
      while (count > 0
          && column + 1 < COLUMNS
          && counts[column + 1] > 0
          && Math.abs(shade[column + 1] - shade[first]) < 0.15) {
        column++;
        sum += shade[column];
        count += counts[column];
      }
      int row = examples[first];
      if (count == 1) {
        bar(
            style,
            table.begin(row),
            ends.applyAsLong(row),
            label.apply(row),
            Math.max(sum, style.equals("call") ? 1 : 0));
      } else if (count > 1) {
        bar(
            style,
            from + (long) (first * width),
            from + (long) ((column + 1) * width),
            Words.format("%,d short ones, such as %s", count, label.apply(row)),
            sum / (column + 1 - first));
      }
    }
  }

  private void bar(String style, long begin, long end, String label, double shade)
      throws IOException {
    json.beginArray().value(style).value(seconds(begin)).value(seconds(end)).value(label);
    json.value(Math.round(100 * Math.min(1, shade))).endArray();
  }

  private void messages() throws IOException {
    Ops ops = trace.ops();
    Slowest slowest = new Slowest(MAX_MESSAGES);
    for (int rank : ranks) {
      for (int send = ops.from(rank), to = ops.to(rank); send < to; send++) {
        if (ops.is(send, Ops.SEND)
            && !ops.is(send, Ops.VOID | Ops.UNKNOWABLE)
            && ops.begin(send) <= until
            && arrival(send) >= from
            && Arrays.binarySearch(ranks, ops.peer(send)) >= 0) {
          int receive = ops.partner(send);
          slowest.offer(
              send,
              receive == Table.NONE
                  ? Long.MAX_VALUE
                  : arrival(send) - Math.min(ops.begin(send), ops.begin(receive)));
        }
      }
    }
    for (int send : slowest.rows().toArray()) {
      json.beginArray()
          .value(ops.rank(send))
          .value(seconds(ops.begin(send)))
          .value(ops.peer(send))
          .value(seconds(arrival(send)));
      json.value(
          Words.format(
              "%s, tag %d on %s",
              Words.bytes(ops.bytes(send)),
              ops.tag(send),
              trace.communicators().name(ops.comm(send))));
      json.value(isDelivered(send)).endArray();
    }
  }

  private boolean isDelivered(int send) {
    return trace.ops().partner(send) != Table.NONE && trace.ops().isDone(trace.ops().partner(send));
  }

  private long arrival(int send) {
    return isDelivered(send)
        ? trace.ops().done(trace.ops().partner(send))
        : trace.ops().begin(send);
  }

  private double seconds(long time) {
    return (time - start) / 1e9;
  }
}
