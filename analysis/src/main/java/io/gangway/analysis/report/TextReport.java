package io.gangway.analysis.report;

import io.gangway.analysis.cause.Delivery;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.cause.Splits;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The diagnosis in plain words, for a terminal. */
public final class TextReport {
  private static final int FINDINGS = 5;
  private static final int ROWS = 3;
  private static final int WIDTH = 100;

  /** Names come from the traced program, and must not steer the terminal. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\v]");

  private final Diagnosis diagnosis;
  private final Trace trace;
  private final Traffic traffic;
  private final PrintWriter out;
  private final boolean all;

  /** Prepares a report, which lists every finding, message and collective if {@code all}. */
  public TextReport(Diagnosis diagnosis, Traffic traffic, PrintWriter out, boolean all) {
    this.diagnosis = diagnosis;
    this.traffic = traffic;
    this.out = out;
    this.all = all;
    trace = diagnosis.trace();
  }

  /** Writes the report. */
  public void write() {
    paragraph("", overview(diagnosis));
    List<Finding> findings = diagnosis.findings();
    int shown = all ? findings.size() : Math.min(FINDINGS, findings.size());
    for (int i = 0; i < shown; i++) {
      finding(i + 1, findings.get(i));
    }
    if (findings.isEmpty()) {
      out.println();
      paragraph("", "No delay stands out.");
      diagnosis.minor().stream()
          .limit(1)
          .forEach(minor -> paragraph("The largest: ", minor.story().summary()));
    } else if (shown < findings.size()) {
      out.println();
      paragraph("", "--all shows " + Words.count(findings.size() - shown, "more finding") + ".");
    }
    messages();
    collectives();
    if (!diagnosis.notes().isEmpty()) {
      out.println();
      diagnosis.notes().forEach(note -> paragraph("Note: ", note));
    }
  }

  static String overview(Diagnosis diagnosis) {
    Trace trace = diagnosis.trace();
    String clocks =
        diagnosis.clocks().shared()
            ? "The ranks share one clock."
            : trace.isTextLog()
                ? "Clocks were aligned from the messages."
                : "Clocks were aligned from the messages, to within "
                    + Words.time(diagnosis.clocks().uncertainty())
                    + ".";
    return Words.format(
        "%s, %s, %s. %s",
        Words.count(trace.ranks().size(), "rank"),
        Words.count(trace.events(), "event"),
        Words.time(trace.end() - trace.start()),
        clocks);
  }

  static String messageTotals(Traffic traffic) {
    String source =
        traffic.measured() == 0
            ? "estimated from the calls, as there are no PERUSE events"
            : traffic.measured() == traffic.messages()
                ? "measured by PERUSE"
                : Words.format(
                    "measured by PERUSE for %,d, and estimated from the calls for the rest",
                    traffic.measured());
    return Words.format(
        "%,d received, %s%,d never received. %,d came unexpected (before their receive). Times are %s.",
        traffic.messages(),
        traffic.underWay() == 0 ? "" : Words.format("%,d under way, ", traffic.underWay()),
        traffic.neverReceived(),
        traffic.unexpected(),
        source);
  }

  private void finding(int number, Finding finding) {
    out.println();
    paragraph(
        number + ". ",
        Words.format(
            "%s, rank %d, %s (%s)",
            finding.kind().label(),
            finding.rank(),
            finding.delay() == 0 ? "no time lost" : Words.time(finding.delay()),
            finding.reason().label()));
    paragraph("   ", finding.story().summary());
    Finding.Place place = finding.worst();
    String where =
        Stream.of(
                place.site(),
                place.region().isEmpty() ? "" : "region \"" + place.region() + "\"",
                Words.format("%.3f s into the trace", (place.from() - trace.start()) / 1e9))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    paragraph("   Where:    ", where);
    String label = "   Evidence: ";
    for (String line : finding.story().evidence()) {
      paragraph(label, line);
      label = " ".repeat(label.length());
    }
    paragraph("   To do:    ", finding.story().advice());
  }

  private void messages() {
    if (traffic.messages() + traffic.neverReceived() == 0) {
      return;
    }
    Ops ops = trace.ops();
    out.println();
    paragraph("Messages: ", messageTotals(traffic));
    String row = "  %6s %6s %8s %14s %12s %10s  %s";
    if (traffic.messages() > 0) {
      line(
          Words.format(
              row, "from", "to", "tag", "size", "wait", "transfer", all ? "" : "(the slowest)"));
    }
    traffic
        .receives(all)
        .limit(all ? Long.MAX_VALUE : ROWS)
        .forEach(
            op -> {
              Optional<Delivery> measured = Delivery.measure(trace, op);
              Delivery delivery = measured.orElseGet(() -> Delivery.estimate(trace, op));
              line(
                  Words.format(
                      row,
                      ops.peer(op),
                      ops.rank(op),
                      ops.tag(op),
                      Words.bytes(ops.bytes(ops.partner(op))),
                      Words.time(delivery.waiting()),
                      Words.time(delivery.transfer()),
                      (measured.isPresent() ? "measured" : "estimated")
                          + (Delivery.isUnexpected(trace, op) ? ", unexpected" : "")));
            });
    diagnosis.strays().stream()
        .limit(all ? Long.MAX_VALUE : ROWS)
        .forEach(
            stray ->
                line(
                    Words.format(
                        row,
                        ops.rank(stray.send()),
                        ops.peer(stray.send()),
                        ops.tag(stray.send()),
                        Words.bytes(ops.bytes(stray.send())),
                        "",
                        "",
                        Words.format("%,d never received", stray.count()))));
  }

  private void collectives() {
    if (traffic.collectives() == 0) {
      return;
    }
    out.println();
    paragraph(
        "Collectives: ",
        Words.format(
            "%,d. Each is split as the rank that spent longest in it saw it.",
            traffic.collectives()));
    String row = "  %-18s %6s %10s %10s %10s %10s %10s  %s";
    line(
        Words.format(
            row,
            "",
            "rank",
            "wait",
            "for rank",
            "tracer",
            "pending",
            "itself",
            all ? "" : "(the slowest)"));
    traffic
        .collectiveList(all)
        .limit(all ? Long.MAX_VALUE : ROWS)
        .forEach(
            collective -> {
              int op = collective.slowest();
              Splits.Split split = collective.split();
              line(
                  Words.format(
                      row,
                      trace.function(trace.ops().postCall(op)),
                      trace.ops().rank(op),
                      Words.time(split.waiting()),
                      collective.lastRank(),
                      Words.time(split.tracing()),
                      Words.time(split.pending()),
                      Words.time(split.own()),
                      trace.communicators().name(trace.ops().comm(op))));
            });
  }

  private void paragraph(String label, String text) {
    StringBuilder line = new StringBuilder(label);
    for (String word : text.split(" ", -1)) {
      if (line.length() > label.length() && line.length() + word.length() > WIDTH) {
        line(line.toString());
        line = new StringBuilder(" ".repeat(label.length()));
      }
      line.append(word).append(' ');
    }
    line(line.toString());
  }

  private void line(String text) {
    out.println(CONTROL.matcher(text.stripTrailing()).replaceAll("?"));
  }
}
