package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Delivery;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.cause.Splits;
import io.gangway.analysis.cause.Stray;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.profile.Comparison;
import io.gangway.analysis.profile.Profile;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The diagnosis as JSON. Times are seconds, and moments count from the trace's first call. */
public final class JsonReport {
  private final Diagnosis diagnosis;
  private final Trace trace;
  private final Ops ops;
  private final Traffic traffic;
  private final JsonWriter json;
  private final long start;

  /** Prepares a report. */
  public JsonReport(Diagnosis diagnosis, Traffic traffic, JsonWriter json) {
    this.diagnosis = diagnosis;
    this.traffic = traffic;
    this.json = json;
    trace = diagnosis.trace();
    ops = trace.ops();
    start = trace.start();
  }

  /** Writes the report, with every message and collective if {@code all}. */
  public void write(boolean all) throws IOException {
    write(all, Integer.MAX_VALUE);
  }

  /** Writes as much of the report as a page shows. */
  void writeForPage() throws IOException {
    write(false, Traffic.LISTED);
  }

  private void write(boolean all, int profileRows) throws IOException {
    json.beginObject();
    findings("findings", diagnosis.findings());
    Profile profile = diagnosis.profile();
    json.name("profile");
    if (profile == null) {
      json.nullValue();
    } else {
      new ProfileJson(json, profileRows).write(profile);
    }
    Comparison comparison = diagnosis.comparison();
    if (comparison != null) {
      new ProfileJson(json.name("comparison"), profileRows).write(comparison);
    }
    findings("minor", diagnosis.minor());
    texts("notes", diagnosis.notes());
    json.name("worldSize").value(trace.size()).name("tracedRanks").value(trace.ranks().size());
    json.name("events").value(trace.events());
    seconds("seconds", trace.end() - start);
    json.name("clocks").beginObject().name("shared").value(diagnosis.clocks().shared());
    seconds("uncertaintySeconds", diagnosis.clocks().uncertainty());
    json.name("largestDrift").value(diagnosis.clocks().largestDrift()).endObject();
    json.name("totals").beginObject().name("messages").value(traffic.messages());
    json.name("measured").value(traffic.measured()).name("unexpected").value(traffic.unexpected());
    json.name("underWay").value(traffic.underWay());
    json.name("neverReceived").value(traffic.neverReceived());
    json.name("collectives").value(traffic.collectives()).endObject();
    // A stream's iterator holds one element at a time, so ten million messages need no memory.
    each("messages", traffic.receives(all).iterator(), this::message);
    each(
        "neverReceived",
        diagnosis.strays().stream().limit(all ? Long.MAX_VALUE : Traffic.LISTED).iterator(),
        this::stray);
    each(
        "collectives",
        traffic.collectiveList(all).iterator(),
        collective -> collective(collective, all));
    json.endObject();
  }

  private interface Fields<T> {
    void write(T item) throws IOException;
  }

  private <T> void each(String name, Iterator<T> items, Fields<T> fields) throws IOException {
    json.name(name).beginArray();
    while (items.hasNext()) {
      json.beginObject();
      fields.write(items.next());
      json.endObject();
    }
    json.endArray();
  }

  private void findings(String name, List<Finding> findings) throws IOException {
    each(
        name,
        findings.iterator(),
        finding -> {
          json.name("kind").value(finding.kind().label()).name("rank").value(finding.rank());
          json.name("reason").value(finding.reason().label());
          seconds("seconds", finding.delay());
          ranks("waiters", finding.waiters().stream());
          json.name("site").value(finding.worst().site().isEmpty() ? null : finding.worst().site());
          json.name("region")
              .value(finding.worst().region().isEmpty() ? null : finding.worst().region());
          seconds("lostSeconds", finding.lost());
          json.name("occurrences").value(finding.occurrences());
          seconds("at", finding.worst().from() - start);
          ranks("cycle", finding.story().cycle().stream().mapToInt(rank -> rank));
          json.name("summary").value(finding.story().summary());
          texts("evidence", finding.story().evidence());
          json.name("advice").value(finding.story().advice());
          seconds("savingSeconds", finding.saving());
          each("methods", finding.methods().iterator(), this::method);
        });
  }

  private void method(Finding.Method method) throws IOException {
    json.name("name").value(method.name()).name("samples").value(method.samples());
    seconds("seconds", method.nanos());
  }

  private void message(int receive) throws IOException {
    envelope(ops.partner(receive));
    Optional<Delivery> measured = Delivery.measure(trace, receive);
    Delivery estimate = Delivery.estimate(trace, receive);
    seconds("waitSeconds", measured.orElse(estimate).waiting());
    seconds("transferSeconds", measured.orElse(estimate).transfer());
    json.name("measured").value(measured.isPresent());
    if (measured.isPresent()) {
      seconds("estimatedWaitSeconds", estimate.waiting());
      seconds("estimatedTransferSeconds", estimate.transfer());
    }
    json.name("unexpected").value(Delivery.isUnexpected(trace, receive));
  }

  private void stray(Stray stray) throws IOException {
    envelope(stray.send());
    json.name("count").value(stray.count());
    if (stray.nearMiss() != Table.NONE) {
      json.name("wantedTag").value(ops.tag(stray.nearMiss()));
      json.name("wantedCommunicator").value(trace.communicators().name(ops.comm(stray.nearMiss())));
    }
  }

  private void envelope(int send) throws IOException {
    json.name("from").value(ops.rank(send)).name("to").value(ops.peer(send));
    json.name("tag").value(ops.tag(send)).name("bytes").value(ops.bytes(send));
    setting(send);
  }

  private void setting(int op) throws IOException {
    json.name("communicator").value(trace.communicators().name(ops.comm(op)));
    seconds("at", ops.begin(op) - start);
  }

  private void collective(Traffic.Collective collective, boolean all) throws IOException {
    json.name("function").value(trace.function(ops.postCall(collective.slowest())));
    setting(collective.slowest());
    split(collective.slowest());
    if (all) {
      each("members", traffic.members(collective.first()).iterator(), this::split);
    }
  }

  private void split(int op) throws IOException {
    Splits.Split split = diagnosis.splits().split(op);
    json.name("rank").value(ops.rank(op)).name("lastRank").value(ops.rank(ops.partner(op)));
    seconds("waitSeconds", split.waiting());
    seconds("tracingSeconds", split.tracing());
    seconds("pendingSeconds", split.pending());
    seconds("ownSeconds", split.own());
  }

  private void seconds(String name, long nanos) throws IOException {
    json.name(name).value(nanos / 1e9);
  }

  private void ranks(String name, IntStream ranks) throws IOException {
    json.name(name).jsonValue(Arrays.toString(ranks.toArray()));
  }

  private void texts(String name, List<String> texts) throws IOException {
    json.name(name).beginArray();
    for (String text : texts) {
      json.value(text);
    }
    json.endArray();
  }
}
