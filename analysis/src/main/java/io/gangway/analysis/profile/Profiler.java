package io.gangway.analysis.profile;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Totals;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Profile.Load;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Makes the profile from the ranks' totals, and takes from the events how much was waiting. */
public final class Profiler {
  /** A peer that posts within this time is ready, and the call's time is the message's. */
  private static final long SHORTEST_WAIT = 20 * Words.MICROSECOND;

  /** The one call that is not MPI's. Some others, such as receiveObject, have Java names too. */
  static final String NATIVE_CODE = "Mpi.callNative";

  private final Trace trace;
  private final Calls calls;
  private final Ops ops;
  private final IntToLongFunction stalled;
  private final Map<List<Integer>, Profile.Site> sites = new LinkedHashMap<>();
  private final Map<Integer, Profile.Region> regions = new LinkedHashMap<>();

  private record Key(int name, int site, boolean mainThread) {}

  private Profiler(Trace trace, IntToLongFunction stalled) {
    this.trace = trace;
    this.stalled = stalled;
    calls = trace.calls();
    ops = trace.ops();
  }

  /**
   * Profiles a trace of files whose clocks are aligned.
   *
   * @param stalled for how long a call stood still after both sides had posted
   */
  public static Profile of(Trace trace, IntToLongFunction stalled) {
    Profiler profiler = new Profiler(trace, stalled);
    List<Profile.Share> shares = new ArrayList<>();
    trace.ranks().forEach(rank -> shares.add(profiler.share(rank.id())));
    return new Profile(
        shares,
        profiler.sites.values().stream()
            .sorted(Comparator.comparingLong(Profile.Site::nanos).reversed())
            .toList(),
        profiler.regions.values().stream()
            .sorted(Comparator.comparingLong(Profile.Region::nanos).reversed())
            .toList(),
        trace.ranks().stream().allMatch(rank -> trace.totals().extent(rank.id()).complete()));
  }

  private Profile.Share share(int rank) {
    Collection<Line> lines = lines(rank);
    Totals.Extent extent = trace.totals().extent(rank);
    // A helper thread that listens all the time does not keep its rank from computing.
    boolean mainOnly =
        lines.stream().mapToLong(line -> line.mainThread ? line.calls : -line.calls).sum() >= 0;
    long inside = mainOnly ? extent.mainInside() : extent.anyInside();
    long nanos = 0;
    long waiting = 0;
    long estimated = 0;
    Load small = Load.NONE;
    Load bulk = Load.NONE;
    for (Line line : lines) {
      String function = line.name == 0 ? "MPI_(other)" : trace.names().text(line.name);
      Profile.Site site = line.toSite(function, trace.names().text(line.site));
      sites.merge(List.of(line.name, line.site), site, Profile.Site::plus);
      if (mainOnly && !line.mainThread) {
        continue;
      }
      if (function.equals(NATIVE_CODE)) {
        inside -= line.nanos;
      } else {
        nanos += line.nanos;
        waiting += site.waiting();
        estimated += line.estimated(function);
        small = small.plus(site.small());
        bulk = bulk.plus(site.bulk());
      }
    }
    inside = Math.max(0, Math.min(extent.whole(), inside));
    // The calls of several threads overlap, and their sum is more than the rank's time.
    double once = Profile.ratio(inside, nanos, 0);
    waiting = Math.max(0, Math.min(inside, (long) (once * waiting)));
    long collecting = Math.min(extent.collecting(), extent.whole() - inside);
    return new Profile.Share(
        rank,
        extent.whole() - inside - collecting,
        waiting,
        inside - waiting,
        collecting,
        Math.max(0, Math.min(waiting, (long) (once * estimated))),
        scaled(small, once),
        scaled(bulk, once));
  }

  private static Load scaled(Load load, double part) {
    return new Load(
        load.calls(), load.bytes(), (long) (part * load.nanos()), (long) (part * load.steady()));
  }

  private Collection<Line> lines(int rank) {
    Map<Key, Line> lines = new HashMap<>();
    for (Totals.Row row : trace.totals().rows(rank)) {
      if (row.is(Totals.REGION)) {
        String name = row.name() == 0 ? "(other regions)" : trace.names().text(row.name());
        Profile.Region region = new Profile.Region(name, row.calls(), row.nanos(), row.moved());
        regions.merge(row.name(), region, Profile.Region::plus);
      } else {
        lines
            .computeIfAbsent(
                new Key(row.name(), row.site(), !row.is(Totals.OTHER_THREADS)),
                key -> new Line(key.name, key.site, key.mainThread))
            .add(row);
      }
    }
    for (int call = calls.from(rank), to = calls.to(rank); call < to; call++) {
      if (!calls.is(call, Calls.BACKGROUND | Calls.SPIN | Calls.OTHER | Calls.OPEN)) {
        boolean main = calls.thread(call) == Rank.MAIN_THREAD;
        Line line = lines.get(new Key(calls.name(call), calls.site(call), main));
        if (line != null) {
          see(call, line);
        }
      }
    }
    return lines.values();
  }

  private void see(int call, Line line) {
    long begin = calls.begin(call);
    long end = calls.end(call);
    long ready = begin;
    long moved = 0;
    for (int op = calls.firstAwaited(call); op != Table.NONE; op = ops.nextAwaited(op)) {
      int partner = ops.partner(op);
      if (ops.is(op, Ops.UNKNOWABLE) || (partner == Table.NONE && !ops.is(op, Ops.VOID))) {
        return;
      }
      moved += ops.bytes(op);
      // A send that ended before its receive was posted did not need it.
      if (partner != Table.NONE
          && end - begin >= SHORTEST_WAIT
          && (!ops.is(op, Ops.SEND) || ops.begin(partner) <= end)) {
        ready = Math.max(ready, Math.min(end, ops.begin(partner)));
      }
    }
    long waiting = ready - begin < SHORTEST_WAIT ? 0 : ready - begin;
    waiting += end - begin < Words.MILLISECOND ? 0 : stalled.applyAsLong(call);
    line.see(end - begin, moved, Math.min(end - begin, waiting), calls.is(call, Calls.STARTS));
  }
}
