package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The data that all of a page's timelines share, in a size that does not grow with the trace. Times
 * are nanoseconds from the first call.
 */
final class Timeline {
  /** How many calls the page has room for. What else it holds is in proportion to this. */
  private static final int ROOM = 500_000;

  private static final int MAX_RANKS = 2048;
  private static final int PICTURED_FINDINGS = 10;
  private static final int RANKS_OF_A_FINDING = 12;
  private static final int SAMPLE_CALLS = 30;

  private final Diagnosis diagnosis;
  private final Trace trace;
  private final long start;
  private final long end;
  private final List<Finding> findings;
  private final int[] ranks;

  Timeline(Diagnosis diagnosis) {
    this.diagnosis = diagnosis;
    trace = diagnosis.trace();
    start = trace.start();
    end = Math.max(trace.end(), start + 1);
    findings = diagnosis.findings().stream().limit(PICTURED_FINDINGS).toList();
    ranks =
        IntStream.concat(findings.stream().flatMapToInt(this::involved), evenlySpaced())
            .distinct()
            .limit(MAX_RANKS)
            .sorted()
            .toArray();
  }

  /** Returns the rank at fault, those that passed the delay on, its waiters, and its neighbours. */
  private IntStream involved(Finding finding) {
    Comparator<Integer> nearest = Comparator.comparingInt(rank -> Math.abs(rank - finding.rank()));
    return Stream.of(
            Stream.of(finding.rank()),
            finding.relays().stream().boxed().sorted(nearest).limit(RANKS_OF_A_FINDING / 2),
            finding.waiters().stream().boxed().sorted(nearest),
            trace.ranks().stream().map(Rank::id).sorted(nearest))
        .flatMap(part -> part)
        .mapToInt(rank -> rank)
        .filter(trace::has)
        .distinct()
        .limit(RANKS_OF_A_FINDING);
  }

  /** Returns the delay, or for a finding about the whole run, a few of its rank's middle calls. */
  private Finding.Place pictured(Finding finding) {
    Finding.Place worst = finding.worst();
    Calls calls = trace.calls();
    int rank = finding.rank();
    if (worst.from() > start
        || worst.until() < end
        || !trace.has(rank)
        || calls.to(rank) - calls.from(rank) <= SAMPLE_CALLS) {
      return worst;
    }
    int first = calls.from(rank) + (calls.to(rank) - calls.from(rank) - SAMPLE_CALLS) / 2;
    return new Finding.Place(calls.begin(first), calls.begin(first + SAMPLE_CALLS), "", "");
  }

  private IntStream evenlySpaced() {
    int traced = trace.ranks().size();
    int count = traced <= MAX_RANKS ? traced : MAX_RANKS - findings.size() * RANKS_OF_A_FINDING;
    return IntStream.range(0, count)
        .map(i -> trace.ranks().get((int) ((long) i * traced / count)).id());
  }

  /** Writes an object, or null if the trace has no calls to draw. */
  void write(JsonWriter json) throws IOException {
    if (trace.calls().size() == 0) {
      json.nullValue();
      return;
    }
    List<TimelineLayer> layers = TimelineLayer.of(diagnosis);
    List<Table> tables =
        Stream.concat(Stream.of(trace.ops()), layers.stream().map(layer -> layer.table)).toList();
    CloseUps closeUps =
        new CloseUps(
            tables, ranks, start, end, findings.stream().map(this::pictured).toList(), ROOM);
    Columns columns = new Columns();
    TimelineLanes lanes = new TimelineLanes(trace, columns);
    TimelineBars bars = new TimelineBars(columns, lanes, closeUps, start);
    List<TimelineBars.Thinner> thinners =
        layers.stream()
            .map(layer -> bars.new Thinner(layer, ranks, end - start, ROOM / 100 * layer.percent))
            .toList();
    for (int rank : ranks) {
      lanes.begin(rank);
      thinners.forEach(thinner -> thinner.add(rank));
    }
    TimelineMessages messages = new TimelineMessages(trace, lanes, ranks, closeUps, ROOM / 2);
    messages.write(columns);

    List<String> leftOut = new ArrayList<>();
    List<String> summed = new ArrayList<>();
    thinners.forEach(thinner -> thinner.confess(summed));
    if (!summed.isEmpty()) {
      leftOut.add(
          "Outside the close-ups, short neighbours are summed into striped bars: "
              + String.join("; ", summed)
              + ".");
    }
    messages.confess(leftOut);
    json.beginObject().name("length").value(end - start);
    json.name("allMessages").value(messages.isComplete());
    closeUps(json, leftOut.isEmpty() ? List.of() : closeUps.stretches());
    if (ranks.length < trace.ranks().size()) {
      leftOut.add(
          Words.format(
              "The page holds %,d of %s, evenly spaced and with those of the findings.",
              ranks.length, Words.count(trace.ranks().size(), "rank")));
    }
    if (lanes.dropsTexts()) {
      leftOut.add("Some names are left out.");
    }
    json.name("lostStart").value(trace.ranks().stream().anyMatch(Rank::lostStart));
    texts(json.name("leftOut"), leftOut);
    texts(json.name("texts"), lanes.texts());
    findings(json);
    columns.write(json);
    json.endObject();
  }

  private void closeUps(JsonWriter json, List<CloseUps.Stretch> stretches) throws IOException {
    json.name("closeUps").beginArray();
    for (CloseUps.Stretch stretch : stretches) {
      stretch(json, stretch.from(), stretch.until());
      json.name("finding").value(stretch.finding()).endObject();
    }
    json.endArray();
  }

  private void findings(JsonWriter json) throws IOException {
    json.name("findings").beginArray();
    for (Finding finding : findings) {
      Finding.Place place = pictured(finding);
      stretch(json, place.from(), place.until());
      json.name("delay").value(place.equals(finding.worst()));
      json.name("rank").value(finding.rank()).name("ranks").beginArray();
      for (int rank : involved(finding).toArray()) {
        json.value(rank);
      }
      json.endArray().endObject();
    }
    json.endArray();
  }

  private void stretch(JsonWriter json, long from, long until) throws IOException {
    json.beginObject().name("from").value(from - start).name("until").value(until - start);
  }

  private static void texts(JsonWriter json, List<String> texts) throws IOException {
    json.beginArray();
    for (String text : texts) {
      json.value(text);
    }
    json.endArray();
  }
}
