package io.gangway.analysis.report;

import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Comparison;
import io.gangway.analysis.profile.Profile;
import io.gangway.analysis.profile.Profile.Share;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The profile, and what changed since another run, for a terminal. */
final class ProfileText {
  private static final int RANKS = 8;
  private static final int ROWS = 10;

  private final Terminal out;
  private final boolean all;

  ProfileText(Terminal out, boolean all) {
    this.out = out;
    this.all = all;
  }

  void write(Profile profile) {
    out.gap();
    out.paragraph(
        "Profile: ",
        Words.format(
            "The ranks spent %s of %s in MPI.",
            Words.percent(profile.mpiShare()), Words.time(profile.length())));
    for (Efficiency figure : Efficiency.values()) {
      String label = Words.format("  %-24s %4s  ", figure.title, Words.percent(figure.of(profile)));
      out.paragraph(label, figure.meaning);
    }
    ranks(profile);
    if (!profile.sites().isEmpty()) {
      int width = first(profile.sites()).mapToInt(s -> s.function().length()).reduce(18, Math::max);
      String row = "  %-" + width + "s %11s %12s %9s %9s  %s";
      out.gap();
      out.line(Words.format(row, "over all ranks", "calls", "bytes", "time", "waiting", "line"));
      first(profile.sites())
          .map(
              site ->
                  Words.format(
                      row,
                      site.function(),
                      Words.format("%s%,d", site.doubtful() ? "~" : "", site.calls()),
                      Words.bytes(site.bytes()),
                      Words.time(site.nanos()),
                      Words.time(site.waiting()),
                      site.site()))
          .forEach(out::line);
      more(profile.sites(), "more line");
    }
    if (!profile.regions().isEmpty()) {
      String row = "  %11s %9s %9s  %s";
      out.gap();
      out.line(Words.format(row, "entered", "time", "in MPI", "region"));
      first(profile.regions())
          .map(
              region ->
                  Words.format(
                      row,
                      Words.format("%,d", region.calls()),
                      Words.time(region.nanos()),
                      Words.time(region.inside()),
                      region.name()))
          .forEach(out::line);
      more(profile.regions(), "more region");
    }
  }

  private void ranks(Profile profile) {
    String row = "  %6s %10s %10s %13s %10s  %s";
    List<Share> shown = profile.extremes(all ? Integer.MAX_VALUE : RANKS);
    boolean cut = shown.size() < profile.ranks().size();
    out.gap();
    String which = cut ? "(the most and the least busy)" : "";
    out.line(Words.format(row, "rank", "computing", "waiting", "transferring", "collector", which));
    for (Share share : shown) {
      out.line(
          Words.format(
              row,
              share.rank(),
              Words.time(share.computing()),
              Words.time(share.waiting()),
              Words.time(share.transferring()),
              Words.time(share.collecting()),
              ""));
    }
  }

  void write(Comparison comparison) {
    Profile before = comparison.before();
    Profile after = comparison.after();
    out.gap();
    out.paragraph("Compared: ", verdict(comparison));
    String row = "  %-26s %10s %10s %10s  %s";
    out.line(Words.format(row, "", "before", "now", "change", ""));
    for (Efficiency figure : Efficiency.values()) {
      out.line(
          Words.format(
              row,
              figure.title,
              Words.percent(figure.of(before)),
              Words.percent(figure.of(after)),
              Words.format("%+d", Math.round(100 * (figure.of(after) - figure.of(before)))),
              ""));
    }
    mean(row, "Computing, mean of a rank", comparison, Share::computing);
    mean(row, "Waiting", comparison, Share::waiting);
    mean(row, "Transferring", comparison, Share::transferring);
    mean(row, "Collector", comparison, Share::collecting);
    for (Comparison.Change change : comparison.findings()) {
      boolean gone = change.after().calls() == 0;
      change(
          row,
          change,
          gone ? "finding, gone" : change.before().calls() == 0 ? "finding, new" : "finding");
    }
    first(comparison.sites())
        .forEach(change -> change(row, change, calls(change) + change.after().site()));
    more(comparison.sites(), "more line");
    first(comparison.regions()).forEach(change -> change(row, change, calls(change) + "region"));
    more(comparison.regions(), "more region");
  }

  static String verdict(Comparison comparison) {
    long before = comparison.before().length();
    long after = comparison.after().length();
    int ranksBefore = comparison.before().ranks().size();
    int ranks = comparison.after().ranks().size();
    return Words.format(
        "This run took %s, and the other %s: %s %s.%s",
        Words.time(after),
        Words.time(before),
        Words.percent((double) Math.abs(after - before) / Math.max(1, before)),
        after <= before ? "less" : "more",
        ranks == ranksBefore
            ? ""
            : Words.format(
                " It had %s, and the other %,d.", Words.count(ranks, "rank"), ranksBefore));
  }

  private static String calls(Comparison.Change change) {
    return change.before().calls() == change.after().calls()
        ? ""
        : Words.format("%,d to %,d calls, ", change.before().calls(), change.after().calls());
  }

  private void mean(String row, String title, Comparison comparison, ToLongFunction<Share> part) {
    long before = comparison.before().sum(part) / comparison.before().ranks().size();
    long after = comparison.after().sum(part) / comparison.after().ranks().size();
    times(row, title, before, after, "");
  }

  private void change(String row, Comparison.Change change, String remark) {
    times(row, change.after().name(), change.before().nanos(), change.after().nanos(), remark);
  }

  private void times(String row, String title, long before, long after, String remark) {
    String sign = after == before ? "" : after < before ? "-" : "+";
    String change = sign + Words.time(Math.abs(after - before));
    out.line(Words.format(row, title, Words.time(before), Words.time(after), change, remark));
  }

  private <T> Stream<T> first(List<T> rows) {
    return rows.stream().limit(all ? Long.MAX_VALUE : ROWS);
  }

  private void more(List<?> rows, String thing) {
    if (!all && rows.size() > ROWS) {
      out.line("  --all shows " + Words.count(rows.size() - ROWS, thing) + ".");
    }
  }
}
