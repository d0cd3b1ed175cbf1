package io.gangway.analysis.cause;

import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Profile;
import io.gangway.analysis.profile.Profile.Load;
import io.gangway.analysis.profile.Profile.Share;
import io.gangway.analysis.profile.Profile.Site;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Finds the runs whose time goes to communication itself, with nobody late. */
final class TrafficFindings {
  /** The calls must take this part of the run. */
  private static final double SHARE = 0.2;

  private static final long MANY_CALLS = 2000;

  /**
   * Hiccups are not the calls' fault, beyond this much for each: in a short job the JIT compiler
   * takes the core from the very calls that it compiles.
   */
  private static final long COLD_CALL_NANOS = 1500;

  /** A job that only distributes its input and collects its result has no choice. */
  private static final long REPEATS = 8;

  private static final int MAX_SITES = 3;

  private final Trace trace;
  private final Profile profile;
  private final double needed;

  /** The rank that computes longest spends only this much in MPI, so no cure can save more. */
  private final long ceiling;

  private TrafficFindings(Trace trace, Profile profile, long length, long minDelay) {
    this.trace = trace;
    this.profile = profile;
    needed = Math.max(minDelay / 5.0, SHARE * length);
    ceiling = profile.length() - profile.most(Share::outside);
  }

  /** Returns the findings that matter in a run of that length. */
  static List<Finding> find(Trace trace, Profile profile, long length, long minDelay) {
    TrafficFindings finder = new TrafficFindings(trace, profile, length, minDelay);
    List<Finding> findings = new ArrayList<>();
    Share busiest = finder.busiest(Share::small);
    Load small = busiest.small();
    long own = Math.max(small.steady(), Math.min(small.nanos(), small.calls() * COLD_CALL_NANOS));
    if (small.calls() >= MANY_CALLS && Math.min(finder.ceiling, own) >= finder.needed) {
      findings.add(finder.smallMessages(busiest));
    }
    busiest = finder.busiest(Share::bulk);
    Load bulk = busiest.bulk();
    if (bulk.calls() >= REPEATS && Math.min(finder.ceiling, bulk.nanos()) >= finder.needed) {
      findings.add(finder.communicationBound(busiest));
    }
    return findings;
  }

  private Share busiest(Function<Share, Load> load) {
    return Collections.max(
        profile.ranks(), Comparator.comparingLong(share -> load.apply(share).nanos()));
  }

  private Finding smallMessages(Share busiest) {
    Load load = busiest.small();
    String summary =
        Words.format(
            "The time goes to very many short calls. Rank %d spent %s, %s of the run, in %s that moved %s each on average.",
            busiest.rank(),
            Words.time(load.nanos()),
            Words.percent((double) load.nanos() / profile.length()),
            Words.count(load.calls(), "call"),
            Words.bytes(load.bytes() / load.calls()));
    String advice =
        "Each call costs the same however little it carries. Gather the values into one array, and send or reduce that once in each step.";
    // The bytes must still move, at about one in a nanosecond.
    long saving = Math.max(load.nanos() / 2, load.nanos() - load.bytes());
    return finding(
        Kind.SMALL_MESSAGES, busiest, Share::small, Site::small, saving, summary, advice);
  }

  private Finding communicationBound(Share busiest) {
    Load load = busiest.bulk();
    String summary =
        Words.format(
            "The time goes to moving data, with both sides ready. Rank %d spent %s on it, %s of the run, and moved %s at %s a second.",
            busiest.rank(),
            Words.time(load.nanos()),
            Words.percent((double) load.nanos() / profile.length()),
            Words.bytes(load.bytes()),
            Words.bytes((long) (1e9 * load.bytes() / load.nanos())));
    String advice =
        "Move less: only what has changed, in a smaller type, or less often. The saving is for all of the data, and half of it saves half. Or start the transfer asynchronously and compute meanwhile.";
    return finding(
        Kind.COMMUNICATION_BOUND, busiest, Share::bulk, Site::bulk, load.nanos(), summary, advice);
  }

  private Finding finding(
      Kind kind,
      Share busiest,
      Function<Share, Load> ofRank,
      Function<Site, Load> ofSite,
      long saving,
      String summary,
      String advice) {
    long nanos = ofRank.apply(busiest).nanos();
    BitSet waiters = new BitSet();
    profile
        .ranks()
        .forEach(rank -> waiters.set(rank.rank(), 10 * ofRank.apply(rank).nanos() > nanos));
    List<Site> sites =
        profile.sites().stream()
            .filter(site -> ofSite.apply(site).calls() > 0)
            .sorted(Comparator.comparingLong((Site site) -> ofSite.apply(site).nanos()).reversed())
            .limit(MAX_SITES)
            .toList();
    List<String> evidence = sites.stream().map(site -> describe(site, ofSite.apply(site))).toList();
    return new Finding(
        kind,
        busiest.rank(),
        Reason.UNKNOWN,
        nanos,
        profile.sum(rank -> ofRank.apply(rank).nanos()),
        ofRank.apply(busiest).calls(),
        waiters,
        new BitSet(),
        new Finding.Place(
            trace.start(), trace.end(), sites.isEmpty() ? "" : sites.get(0).site(), ""),
        new Finding.Story(summary, evidence, advice, List.of()),
        Math.min(ceiling, saving),
        List.of());
  }

  private static String describe(Site site, Load load) {
    return Words.format(
        "%s%s: %s%s, %s without the waiting.",
        site.function(),
        site.site().isEmpty() ? "" : " at " + site.site(),
        Words.count(load.calls(), "call"),
        load.bytes() == 0 ? "" : " of " + Words.bytes(load.bytes() / load.calls()),
        Words.time(load.nanos()));
  }
}
