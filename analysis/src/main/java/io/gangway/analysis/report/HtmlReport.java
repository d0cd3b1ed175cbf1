package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** One page that needs no other file: the data as JSON, and the script that draws it. */
public final class HtmlReport {
  private static final List<String> TIMELINE_SCRIPTS =
      List.of("timeline-data.js", "timeline-picture.js", "timeline-tips.js", "timeline.js");
  private static final int MAX_MATRIX_SIDE = 128;

  private HtmlReport() {}

  /** Writes the page. */
  public static void write(Diagnosis diagnosis, Traffic traffic, Writer out) throws IOException {
    String[] page = resource("report.html").split("@@", -1);
    out.append(page[0])
        .append(resource("report.css"))
        .append(resource("profile.css"))
        .append(resource("timeline.css"))
        .append(page[1]);
    JsonWriter json = new JsonWriter(out);
    // Escapes every '<', so that no name can end the script element.
    json.setHtmlSafe(true);
    Trace trace = diagnosis.trace();
    json.beginObject().name("report");
    new JsonReport(diagnosis, traffic, json).writeForPage();
    json.name("overview").value(TextReport.overview(diagnosis));
    json.name("messageTotals").value(TextReport.messageTotals(traffic));
    new Timeline(diagnosis).write(json.name("timeline"));
    matrix(trace, json.name("matrix"));
    json.endObject().flush();
    out.append(page[2]);
    for (String script : TIMELINE_SCRIPTS) {
      out.append(resource(script));
    }
    out.append(resource("report.js")).append(resource("profile.js")).append(page[3]);
  }

  /** In a large world, a cell stands for a block of senders and a block of receivers. */
  private static void matrix(Trace trace, JsonWriter json) throws IOException {
    int block = (trace.size() + MAX_MATRIX_SIDE - 1) / MAX_MATRIX_SIDE;
    int side = (trace.size() + block - 1) / block;
    long[] counts = new long[side * side];
    long[] bytes = new long[side * side];
    Ops ops = trace.ops();
    for (int op = 0; op < ops.size(); op++) {
      if (ops.is(op, Ops.SEND) && !ops.is(op, Ops.VOID) && ops.peer(op) >= 0) {
        int cell = ops.rank(op) / block * side + ops.peer(op) / block;
        counts[cell]++;
        bytes[cell] += ops.bytes(op);
      }
    }
    json.beginObject()
        .name("block")
        .value(block)
        .name("side")
        .value(side)
        .name("cells")
        .beginArray();
    for (int cell = 0; cell < counts.length; cell++) {
      if (counts[cell] > 0) {
        json.beginArray()
            .value(cell / side)
            .value(cell % side)
            .value(counts[cell])
            .value(bytes[cell])
            .endArray();
      }
    }
    json.endArray().endObject();
  }

  private static String resource(String name) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
