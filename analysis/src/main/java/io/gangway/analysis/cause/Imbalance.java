package io.gangway.analysis.cause;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Profile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the waits for ranks that had more work, whichever they were from step to step. If the
 * work were even, every rank would finish earlier by the ranks' mean of those waits.
 */
final class Imbalance {
  /** Evening out the work must save this part of the run. */
  private static final double SHARE = 0.15;

  /** A farm's workers cannot all finish together, so more of their idling is normal. */
  private static final double FARM_SHARE = 0.3;

  /** From this number on, long delays are a pattern. */
  private static final int REPEATS = 4;

  private final Trace trace;
  private final Profile profile;
  private final Waits waits;
  private final List<Cause> causes;
  private final long minDelay;
  private final Coordinators coordinators;
  private final List<Profile.Share> workers;

  /** By cause: what it cost the ranks that are not coordinators. */
  private final long[] felt;

  private final BitSet pooled = new BitSet();
  private boolean found;

  Imbalance(Trace trace, Profile profile, Waits waits, List<Cause> causes, long minDelay) {
    this.trace = trace;
    this.profile = profile;
    this.waits = waits;
    this.causes = causes;
    this.minDelay = minDelay;
    coordinators = Coordinators.find(trace, profile);
    workers =
        profile.ranks().stream().filter(share -> !coordinators.ranks().get(share.rank())).toList();
    felt = new long[causes.size()];
    forEachLoss((rank, cause, nanos) -> felt[cause] += nanos);
    List<Cause> work = causes.stream().filter(cause -> cause.key.isMoreWork()).toList();
    long repeats = work.stream().filter(c -> c.striking).mapToLong(c -> c.occurrences).sum();
    boolean pattern = repeats >= REPEATS || coordinators.farm();
    long delay = work.stream().filter(c -> pattern || !c.striking).mapToLong(c -> c.delay).sum();
    work.stream()
        .filter(cause -> pattern || !cause.striking)
        .filter(cause -> coordinators.farm() || 2 * cause.worst.length() <= delay)
        .forEach(cause -> pooled.set(cause.number));
  }

  private interface Loss {
    void of(int rank, int cause, long nanos);
  }

  private void forEachLoss(Loss loss) {
    for (int wait = 0; wait < waits.size(); wait++) {
      int rank = waits.rank(wait);
      if (coordinators.ranks().get(rank)) {
        continue;
      }
      if (waits.ownCause(wait) != Table.NONE) {
        loss.of(rank, waits.ownCause(wait), waits.own(wait));
      }
      if (waits.earlierCause(wait) != Table.NONE) {
        loss.of(
            rank, waits.earlierCause(wait), waits.end(wait) - waits.begin(wait) - waits.own(wait));
      }
    }
  }

  /** Tells whether a cause is the ordinary waiting of a coordinator, or of a farm's workers. */
  boolean excuses(Cause cause) {
    return cause.key.isMoreWork()
        && !coordinators.ranks().isEmpty()
        && (coordinators.farm() || felt[cause.number] < Math.max(minDelay, cause.delay / 2));
  }

  /** Tells whether a cause is part of what {@link #find} has found. */
  boolean covers(Cause cause) {
    return found && pooled.get(cause.number);
  }

  /**
   * Returns the finding, if it matters in a run of that length. The test tells the causes that
   * alarm by themselves.
   */
  @Nullable Finding find(
      long length, Predicate<Cause> alarming, DelayFindings wording, Methods methods) {
    if (workers.size() < 2) {
      return null;
    }
    List<Cause> pool = pooled.stream().mapToObj(causes::get).toList();
    Map<Integer, Long> delays = new TreeMap<>();
    pool.forEach(cause -> delays.merge(cause.key.rank(), cause.delay, Long::sum));
    long since =
        trace.ranks().stream()
            .filter(Rank::lostStart)
            .mapToLong(rank -> trace.start(rank.id()))
            .max()
            .orElse(trace.start());
    boolean overflowed = trace.ranks().stream().anyMatch(Rank::lostStart);
    long window = overflowed ? trace.end() - since : profile.length();
    long lost = pool.stream().mapToLong(cause -> felt[cause.number]).sum();
    double share = coordinators.farm() ? FARM_SHARE : SHARE;
    double needed = Math.max((double) minDelay, share * length);
    // Events that were dropped are taken to be like those that were kept.
    long seen = profile.sum(rank -> rank.waiting() - rank.estimated());
    double scale =
        overflowed && profile.complete()
            ? Math.max(
                1,
                Math.min(
                    (double) profile.length() / Math.max(1, window),
                    (double) profile.sum(Profile.Share::waiting) / Math.max(1, seen)))
            : 1;
    long saving = (long) (scale * lost / workers.size());
    boolean straggler =
        pool.stream().anyMatch(cause -> !cause.striking && !excuses(cause) && alarming.test(cause));
    found = straggler || (saving >= needed && saving * workShare(pool, delays, since) >= needed);
    long unequal = unequalWork(lost);
    if (unequal >= needed && (!found || unequal > saving)) {
      found = true;
      return fromTotals(unequal, methods.of(pool));
    }
    return found ? fromWaits(pool, delays, saving, scale, wording, methods.of(pool)) : null;
  }

  /** Returns the part of the loss that CPU time denied to the late ranks cannot explain. */
  private double workShare(List<Cause> pool, Map<Integer, Long> delays, long since) {
    Map<Integer, Double> parts = new TreeMap<>();
    delays.forEach(
        (rank, delay) ->
            parts.put(rank, 1 - (double) Crowding.deniedOutsideMpi(trace, rank, since) / delay));
    double all = 1;
    double work = 0;
    for (Cause cause : pool) {
      all += felt[cause.number];
      work += felt[cause.number] * Math.max(0, parts.getOrDefault(cause.key.rank(), 0.0));
    }
    return work / all;
  }

  /** Returns what even work would save by the totals alone, where no events explain the waits. */
  private long unequalWork(long pooledLoss) {
    long estimated = workers.stream().mapToLong(Profile.Share::estimated).sum();
    if (trace.ranks().size() < trace.size() || estimated == 0) {
      return 0;
    }
    Profile.Share busiest = busiest();
    long lead = busiest.computing() - meanWork();
    long explained =
        causes.stream()
            .filter(cause -> !pooled.get(cause.number) && cause.key.rank() == busiest.rank())
            .mapToLong(cause -> cause.key.reason() == Reason.GC ? 0 : felt[cause.number])
            .sum();
    long kept = Math.max(1, trace.end(busiest.rank()) - trace.start(busiest.rank()));
    double denied =
        Crowding.deniedOutsideMpi(trace, busiest.rank(), Long.MIN_VALUE)
            * Math.max(1, (double) busiest.whole() / kept);
    return Math.min(
        lead - explained / workers.size() - (long) (denied * (workers.size() - 1) / workers.size()),
        (estimated + pooledLoss) / workers.size());
  }

  private Profile.Share busiest() {
    return Collections.max(workers, Comparator.comparingLong(Profile.Share::computing));
  }

  private long meanWork() {
    return workers.stream().mapToLong(Profile.Share::computing).sum() / workers.size();
  }

  private String workLine() {
    return Words.format(
        "Rank %d computed longest, for %s; the mean is %s.",
        busiest().rank(), Words.time(busiest().computing()), Words.time(meanWork()));
  }

  private Finding fromWaits(
      List<Cause> pool,
      Map<Integer, Long> delays,
      long saving,
      double scale,
      DelayFindings wording,
      List<Finding.Method> methods) {
    long[] waited = new long[trace.size()];
    forEachLoss((rank, cause, nanos) -> waited[rank] += pooled.get(cause) ? nanos : 0);
    long most = Arrays.stream(waited).max().orElse(0);
    BitSet waiters = new BitSet();
    workers.forEach(share -> waiters.set(share.rank(), 20 * waited[share.rank()] > most));
    long all = delays.values().stream().mapToLong(delay -> delay).sum();
    int slowest = Collections.max(delays.entrySet(), Map.Entry.comparingByValue()).getKey();
    long longest = delays.getOrDefault(slowest, 0L);
    BitSet late = new BitSet();
    delays.forEach((rank, delay) -> late.set(rank, 4 * delay >= longest));
    Finding example =
        wording.of(
            pool.stream()
                .filter(cause -> cause.key.rank() == slowest)
                .max(Comparator.comparingLong(cause -> cause.delay))
                .orElseThrow());
    boolean moves =
        late.cardinality() > 1 && 10 * (busiest().computing() - meanWork()) < 7 * saving;
    int culprit = coordinators.farm() && !moves ? busiest().rank() : slowest;
    long lost = (long) (scale * Arrays.stream(waited).sum());
    long occurrences = pool.stream().mapToLong(cause -> cause.occurrences).sum();
    List<String> evidence = new ArrayList<>();
    evidence.add(
        Words.format(
            "The late ranks held others up for %s in all, and rank %d caused %s of that.",
            Words.time((long) (scale * all)), slowest, Words.percent((double) longest / all)));
    evidence.add(
        workLine() + (moves ? " The load balance adds up the steps, and hides this." : ""));
    evidence.add("For example: " + example.story().evidence().get(0));
    if (scale > 1.01) {
      evidence.add("The figures for the run are scaled up from the events that were kept.");
    }
    String summary =
        Words.format(
            "Ranks wait for whichever has more work%s. %s lost %s%s.",
            moves
                ? ", and which one that is changes during the run"
                : ", above all for rank " + culprit,
            Words.capital(Words.ranks(waiters)),
            Words.time(lost),
            waiters.cardinality() > 1 ? " in all" : "");
    return new Finding(
        Kind.IMBALANCE,
        culprit,
        Reason.COMPUTING,
        (long) (scale * most),
        lost,
        occurrences,
        waiters,
        late,
        example.worst(),
        new Finding.Story(summary, evidence, advice(moves), List.of()),
        saving,
        methods);
  }

  private Finding fromTotals(long saving, List<Finding.Method> methods) {
    Profile.Share busiest = busiest();
    BitSet waiters = new BitSet();
    workers.forEach(share -> waiters.set(share.rank(), share.computing() < meanWork()));
    Profile.Site site =
        Collections.max(profile.sites(), Comparator.comparingLong(Profile.Site::waiting));
    long least = workers.stream().mapToLong(Profile.Share::computing).min().orElse(0);
    String summary =
        Words.format(
            "Ranks wait for whichever has more work, above all for rank %d. They lost about %s in all.",
            busiest.rank(), Words.time(saving * workers.size()));
    List<String> evidence =
        List.of(
            workLine(),
            "Most of the waiting is in " + site.function() + ".",
            "This comes from the totals, since the trace has no events that explain those waits.");
    return new Finding(
        Kind.IMBALANCE,
        busiest.rank(),
        Reason.COMPUTING,
        busiest.computing() - least,
        saving * workers.size(),
        1,
        waiters,
        new BitSet(),
        new Finding.Place(trace.start(), trace.end(), site.site(), ""),
        new Finding.Story(summary, evidence, advice(false), List.of()),
        saving,
        methods);
  }

  private String advice(boolean moves) {
    if (coordinators.farm()) {
      return "Workers ran out of tasks. Split the long tasks, hand them out first, or leave less of the work to the coordinator.";
    }
    return moves
        ? "Divide the work again as it moves, hand it out in pieces on demand (RankExecutor), or let the ranks meet less often so that the differences cancel."
        : "Give every rank the same amount of work, and divide what only one rank does, or overlap it with the others' work.";
  }
}
