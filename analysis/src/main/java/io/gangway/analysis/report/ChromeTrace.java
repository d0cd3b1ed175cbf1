package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The whole timeline in the Trace Event Format, which Perfetto opens. A rank is a process. */
public final class ChromeTrace {
  /** Tracks beyond the threads' numbers, for what does not nest within a thread's calls. */
  private static final int BACKGROUND_TRACK = 1 << 16;

  private static final int FIRST_SPAN_TRACK = BACKGROUND_TRACK + 1;

  private final Diagnosis diagnosis;
  private final Trace trace;
  private final JsonWriter json;
  private final long start;

  /** Prepares an export. */
  public ChromeTrace(Diagnosis diagnosis, JsonWriter json) {
    this.diagnosis = diagnosis;
    this.json = json;
    trace = diagnosis.trace();
    // Regions and pauses can precede the first call, and Perfetto drops negative times.
    long earliest = trace.start();
    for (Spans.Type type : Spans.Type.values()) {
      Spans spans = trace.spans(type);
      earliest =
          Math.min(
              earliest,
              IntStream.range(0, spans.size()).mapToLong(spans::begin).min().orElse(earliest));
    }
    start = earliest;
  }

  /** Writes the timeline. */
  public void write() throws IOException {
    json.beginObject().name("traceEvents").beginArray();
    for (Rank rank : trace.ranks()) {
      label("process_name", rank.id(), 0, "rank " + rank.id());
      label("thread_name", rank.id(), BACKGROUND_TRACK, "progress");
      for (Map.Entry<Integer, String> thread : rank.threads().entrySet()) {
        label("thread_name", rank.id(), thread.getKey(), thread.getValue());
      }
      calls(rank.id());
      int track = FIRST_SPAN_TRACK;
      for (Spans.Type type : Spans.Type.values()) {
        spans(rank.id(), type, track++);
      }
    }
    messages();
    for (Finding finding : diagnosis.findings()) {
      event(
          "i",
          "finding",
          finding.kind().label(),
          finding.rank(),
          Rank.MAIN_THREAD,
          Math.max(start, finding.worst().from()));
      json.name("s")
          .value("p")
          .name("args")
          .beginObject()
          .name("summary")
          .value(finding.story().summary());
      json.endObject().endObject();
    }
    json.endArray().endObject();
  }

  private void calls(int rank) throws IOException {
    Calls calls = trace.calls();
    for (int call = calls.from(rank); call < calls.to(rank); call++) {
      event("X", "mpi", trace.function(call), rank, track(call), calls.begin(call));
      json.name("dur").value((calls.end(call) - calls.begin(call)) / 1e3);
      if (calls.site(call) != 0 || calls.is(call, Calls.OPEN)) {
        json.name("args").beginObject().name("site").value(trace.site(rank, call));
        json.name("returned").value(!calls.is(call, Calls.OPEN)).endObject();
      }
      json.endObject();
    }
  }

  private int track(int call) {
    return trace.calls().is(call, Calls.BACKGROUND) ? BACKGROUND_TRACK : trace.calls().thread(call);
  }

  private void spans(int rank, Spans.Type type, int ownTrack) throws IOException {
    Spans spans = trace.spans(type);
    String category = type.name().toLowerCase(Locale.ROOT);
    if (spans.from(rank) < spans.to(rank) && type != Spans.Type.REGION) {
      label("thread_name", rank, ownTrack, category);
    }
    for (int span = spans.from(rank); span < spans.to(rank); span++) {
      String phase =
          switch (type) {
            case COLLECTION, TRACER, REGION -> "X";
            case VARIABLE -> "C";
            default -> "i";
          };
      event(
          phase,
          category,
          trace.names().text(spans.name(span)),
          rank,
          type == Spans.Type.REGION ? spans.thread(span) : ownTrack,
          spans.begin(span));
      if (phase.equals("X")) {
        json.name("dur").value((spans.end(span) - spans.begin(span)) / 1e3);
      } else if (type == Spans.Type.VARIABLE) {
        json.name("args").beginObject().name("value").value(spans.amount(span)).endObject();
      } else if (type == Spans.Type.PERUSE && spans.amount(span) != Table.NONE) {
        envelope((int) spans.amount(span));
      }
      json.endObject();
    }
  }

  private void messages() throws IOException {
    Ops ops = trace.ops();
    for (int op = 0; op < ops.size(); op++) {
      int send = ops.partner(op);
      if (ops.is(op, Ops.RECEIVE) && send != Table.NONE && ops.isDone(op)) {
        event(
            "s", "message", "message", ops.rank(send), track(ops.postCall(send)), ops.begin(send));
        json.name("id").value(op);
        envelope(send);
        json.endObject();
        // A flow binds to the slice around its end, so the end goes just inside the call.
        event(
            "f",
            "message",
            "message",
            ops.rank(op),
            ops.waitCall(op) == Table.NONE ? BACKGROUND_TRACK : track(ops.waitCall(op)),
            Math.max(start, ops.done(op) - 1));
        json.name("id").value(op).name("bp").value("e").endObject();
      }
    }
  }

  private void envelope(int op) throws IOException {
    Ops ops = trace.ops();
    json.name("args").beginObject().name("peer").value(ops.peer(op)).name("tag").value(ops.tag(op));
    json.name("bytes").value(ops.bytes(op));
    json.name("communicator").value(trace.communicators().name(ops.comm(op))).endObject();
  }

  private void label(String what, int rank, int track, String name) throws IOException {
    event("M", "label", what, rank, track, start);
    json.name("args").beginObject().name("name").value(name).endObject().endObject();
  }

  /** Begins an event's object. Process 0 is the kernel's idle task to Perfetto, hence the 1. */
  private void event(String phase, String category, String name, int rank, int track, long time)
      throws IOException {
    json.beginObject().name("ph").value(phase).name("cat").value(category).name("name").value(name);
    json.name("pid")
        .value(rank + 1L)
        .name("tid")
        .value(track)
        .name("ts")
        .value((time - start) / 1e3);
  }
}
