package io.gangway.analysis.report;

import io.gangway.analysis.cause.Delivery;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.cause.Finding;
import io.gangway.analysis.cause.Splits;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Profile;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The diagnosis in plain words, for a terminal. */
public final class TextReport {
  private static final int FINDINGS = 5;
  private static final int ROWS = 3;

  private final Diagnosis diagnosis;
  private final Trace trace;
  private final Traffic traffic;
  private final Terminal out;
  private final boolean all;

  /** Prepares a report, which lists every finding, message and collective if {@code all}. */
  public TextReport(Diagnosis diagnosis, Traffic traffic, PrintWriter out, boolean all) {
    this.diagnosis = diagnosis;
    this.traffic = traffic;
    this.out = new Terminal(out);
    this.all = all;
    trace = diagnosis.trace();
  }

  /** Writes the report. */
  public void write() {
    out.paragraph("", overview(diagnosis));
    List<Finding> findings = diagnosis.findings();
    int shown = all ? findings.size() : Math.min(FINDINGS, findings.size());
    for (int i = 0; i < shown; i++) {
      finding(i + 1, findings.get(i));
    }
    if (findings.isEmpty()) {
      out.gap();
      out.paragraph("", "No delay stands out.");
      diagnosis.minor().stream()
          .limit(1)
          .forEach(minor -> out.paragraph("The largest: ", minor.story().summary()));
    } else if (shown < findings.size()) {
      out.gap();
      out.paragraph(
          "", "--all shows " + Words.count(findings.size() - shown, "more finding") + ".");
    }
    ProfileText tables = new ProfileText(out, all);
    Optional.ofNullable(diagnosis.profile()).ifPresent(tables::write);
    messages();
    collectives();
    Optional.ofNullable(diagnosis.comparison()).ifPresent(tables::write);
    if (!diagnosis.notes().isEmpty()) {
      out.gap();
      diagnosis.notes().forEach(note -> out.paragraph("Note: ", note));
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
    out.gap();
    out.paragraph(
        number + ". ",
        Words.format(
            "%s, rank %d, %s%s",
            finding.kind().label(),
            finding.rank(),
            finding.delay() == 0 ? "no time lost" : Words.time(finding.delay()),
            finding.kind().isRunWide() ? "" : " (" + finding.reason().label() + ")"));
    out.paragraph("   ", finding.story().summary());
    Finding.Place place = finding.worst();
    String where =
        Stream.of(
                place.site(),
                place.region().isEmpty() ? "" : "region \"" + place.region() + "\"",
                finding.kind().isRunWide()
                    ? "throughout the run"
                    : Words.format("%.3f s into the trace", (place.from() - trace.start()) / 1e9))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    out.paragraph("   Where:    ", where);
    String label = "   Evidence: ";
    for (String line : finding.story().evidence()) {
      out.paragraph(label, line);
      label = " ".repeat(label.length());
    }
    if (!finding.methods().isEmpty()) {
      out.paragraph(
          "   Methods:  ",
          finding.methods().stream()
              .map(method -> method.name() + " (" + Words.time(method.nanos()) + ")")
              .collect(Collectors.joining(", ")));
    }
    out.paragraph("   To do:    ", finding.story().advice());
    if (finding.saving() > 0) {
      Profile profile = diagnosis.profile();
      long run = profile == null ? trace.end() - trace.start() : profile.length();
      out.paragraph(
          "   Saves:    ",
          Words.format("About %s of %s.", Words.time(finding.saving()), Words.time(run)));
    }
  }

  private void messages() {
    if (traffic.messages() + traffic.neverReceived() == 0) {
      return;
    }
    Ops ops = trace.ops();
    out.gap();
    out.paragraph("Messages: ", messageTotals(traffic));
    String row = "  %6s %6s %8s %14s %12s %10s  %s";
    if (traffic.messages() > 0) {
      out.line(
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
              out.line(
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
                out.line(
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
    out.gap();
    out.paragraph(
        "Collectives: ",
        Words.format(
            "%,d. Each is split as the rank that spent longest in it saw it.",
            traffic.collectives()));
    long shown = all ? Long.MAX_VALUE : ROWS;
    int width =
        traffic
            .collectiveList(all)
            .limit(shown)
            .mapToInt(one -> trace.function(trace.ops().postCall(one.slowest())).length())
            .reduce(18, Math::max);
    String row = "  %-" + width + "s %6s %10s %10s %10s %10s %10s  %s";
    out.line(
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
        .limit(shown)
        .forEach(
            collective -> {
              int op = collective.slowest();
              Splits.Split split = collective.split();
              out.line(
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
}
