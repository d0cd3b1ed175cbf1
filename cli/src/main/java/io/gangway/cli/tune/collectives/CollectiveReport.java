package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.result.Gain;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.RuleSet;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What tuning the collectives found. Its components are the JSON document's members.
 *
 * @param confirmed whether the profile has any rule
 * @param environment what applies the rules to a job in another language
 */
public record CollectiveReport(
    String library,
    int ranks,
    boolean confirmed,
    List<Range> rules,
    List<Size> sizes,
    List<Candidate> candidates,
    List<String> notes,
    String profile,
    List<String> ruleFiles,
    Map<String, String> environment,
    String environmentFile,
    String plot,
    int runs,
    double seconds) {

  /** A rule. It has no end if it holds for all larger sizes, or is a barrier's. */
  record Range(String collective, String algorithm, long fromBytes, @Nullable Long belowBytes) {
    static Range of(Rule rule) {
      Collective collective = rule.algorithm().collective();
      boolean endless = rule.until() == Rule.ENDLESS || collective == Collective.BARRIER;
      return new Range(
          collective.word(), rule.algorithm().name(), rule.from(), endless ? null : rule.until());
    }

    String words() {
      String from = fromBytes == 0 ? "" : " from " + Units.size(fromBytes);
      String until = "";
      if (belowBytes != null) {
        // A range that ends at twice a measured size includes that.
        until =
            belowBytes % 2 == 1
                ? " to " + Units.size(belowBytes - 1)
                : " to below " + Units.size(belowBytes);
      }
      return collective + from + until + ": " + algorithm;
    }
  }

  /**
   * The time of one call at a size that was measured.
   *
   * @param algorithm null if the size keeps the default
   */
  record Size(
      String collective,
      long bytes,
      double defaultSeconds,
      double tunedSeconds,
      @Nullable String algorithm,
      @Nullable Gain confirmation) {}

  /** An algorithm that the library offers. It was not measured if the budget ran out. */
  record Candidate(String collective, String algorithm, boolean measured, @Nullable String fault) {}

  static CollectiveReport of(
      Schedule schedule,
      Workload workload,
      Choices choices,
      ProfileFiles files,
      RuleSet written,
      Map<String, String> environment,
      double seconds) {
    List<Size> sizes = new ArrayList<>();
    choices.defaultSeconds().forEach((point, usual) -> sizes.add(size(point, usual, choices)));
    Verdicts verdicts = choices.verdicts();
    List<Candidate> candidates =
        verdicts.all().stream()
            .map(
                a ->
                    new Candidate(
                        a.collective().word(), a.name(), verdicts.isDecided(a), verdicts.fault(a)))
            .toList();
    int ranks = schedule.site().ranks();
    List<String> notes = new ArrayList<>(choices.notes());
    long tried = candidates.stream().filter(Candidate::measured).count();
    long wanted =
        workload.points().stream()
            .filter(p -> p.twinBytes(1) * p.collective().parts(ranks) <= workload.mostBytes())
            .count();
    if (tried < candidates.size() || sizes.size() < wanted) {
      notes.add(
          "%s of %s algorithms were tried, at %s of %s sizes. A larger --budget may cover more."
              .formatted(tried, candidates.size(), sizes.size(), wanted));
    }
    if (workload.rankCounts().stream().anyMatch(count -> count != ranks)) {
      notes.add(
          "The traced calls had %s ranks, but the rules were made for %s."
              .formatted(
                  String.join(" or ", workload.rankCounts().stream().map(String::valueOf).toList()),
                  ranks));
    }
    return new CollectiveReport(
        schedule.site().library(),
        ranks,
        !choices.rules().isEmpty(),
        choices.rules().stream().map(Range::of).toList(),
        sizes,
        candidates,
        notes,
        files.profile().toString(),
        written.files().stream().map(file -> files.beside(file.suffix()).toString()).toList(),
        environment,
        files.environment().toString(),
        files.beside(".html").toString(),
        schedule.launches(),
        seconds);
  }

  private static Size size(Point point, double usual, Choices choices) {
    String collective = point.collective().word();
    Gain gain = choices.gains().get(point);
    Algorithm leader = choices.leaders().get(point);
    return gain == null || leader == null
        ? new Size(collective, point.bytes(), usual, usual, null, null)
        : new Size(
            collective,
            point.bytes(),
            gain.baselineSeconds(),
            gain.tunedSeconds(),
            leader.name(),
            gain);
  }

  /** Prints the table of gains, the rules, and how to use them. */
  public void print(PrintWriter out) {
    out.printf(Locale.ROOT, "%s, %d ranks: %d runs in %.0f s%n%n", library, ranks, runs, seconds);
    if (confirmed) {
      printGains(out);
      out.println("\nRules. Every other call keeps the library's default.");
      rules.forEach(rule -> out.println("  " + rule.words()));
    } else {
      out.println("No gain confirmed. The profile keeps the library's defaults.");
    }
    out.println();
    for (Candidate candidate : candidates) {
      if (candidate.fault != null) {
        out.println(
            "Left out: "
                + candidate.collective
                + " by "
                + candidate.algorithm
                + " "
                + candidate.fault
                + ".");
      }
    }
    notes.forEach(out::println);
    out.println("Plot:         " + plot);
    out.println("Gangway jobs: set GANGWAY_PROFILE to " + profile);
    if (!ruleFiles.isEmpty()) {
      out.println("              and keep beside it " + String.join(" and ", ruleFiles));
    }
    if (confirmed) {
      out.println("Other jobs:   the lines in " + environmentFile);
      ProfileFiles.exports(environment).forEach(line -> out.println("  " + line));
    }
    out.flush();
  }

  private void printGains(PrintWriter out) {
    out.println("COLLECTIVE       SIZE    DEFAULT      TUNED  SPEED-UP (95%)          ALGORITHM");
    for (Size size : sizes) {
      Gain gain = size.confirmation;
      if (gain != null) {
        out.printf(
            Locale.ROOT,
            "%-10s %10s %10s %10s  %-22s  %s%n",
            size.collective,
            size.bytes == 0 ? "" : Units.size(size.bytes),
            Units.time(size.defaultSeconds),
            Units.time(size.tunedSeconds),
            String.format(
                Locale.ROOT,
                "%.2f (%.2f to %.2f)",
                1 / (1 - gain.gain()),
                1 / (1 - gain.low()),
                1 / (1 - gain.high())),
            size.algorithm);
      }
    }
  }
}
