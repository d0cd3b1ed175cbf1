package io.gangway.analysis.cause;

import io.gangway.analysis.match.ClockAligner;
import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.match.MessageMatcher;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.profile.Comparison;
import io.gangway.analysis.profile.Profile;
import io.gangway.analysis.profile.Profiler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a trace shows.
 *
 * @param findings what deserves an alarm, costliest first; what stopped the job precedes the rest
 * @param minor the largest delays that do not
 * @param profile null for a text log, which does not show when a rank is in MPI
 * @param comparison what has changed since another run, if one was named
 */
public record Diagnosis(
    Trace trace,
    ClockAligner.Result clocks,
    List<Finding> findings,
    List<Finding> minor,
    List<Stray> strays,
    Waits waits,
    Splits splits,
    List<String> notes,
    @Nullable Profile profile,
    @Nullable Comparison comparison) {
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_MINOR = 3;
  private static final int REPEATS = 4;

  /**
   * Analyses a trace as a reader left it.
   *
   * @param minDelay the shortest single delay that raises an alarm, in nanoseconds
   * @param progress told the part that is done, from 0 to 1
   */
  public static Diagnosis of(Trace trace, long minDelay, DoubleConsumer progress) {
    MessageMatcher.match(trace);
    CollectiveMatcher.match(trace);
    progress.accept(0.2);
    ClockAligner.Result clocks = ClockAligner.align(trace);
    progress.accept(0.4);
    Splits splits = new Splits(trace);
    Hangs hangs = new Hangs(trace, minDelay);
    progress.accept(0.5);
    Waits waits = WaitFinder.find(trace, splits, hangs, clocks.uncertainty());
    progress.accept(0.7);
    Alarm alarm = new Alarm(trace, minDelay);
    List<Cause> causes = Blame.assign(trace, waits, alarm);
    List<Stray> strays = Stray.find(trace, hangs);
    progress.accept(0.85);
    Methods methods = new Methods(trace, waits);
    DelayFindings wording = new DelayFindings(trace, waits, splits, methods);
    List<Finding> findings = Mismatches.among(trace, new HangFindings(trace, hangs).find(strays));
    Predicate<Cause> alarms = alarm.among(causes, waits);
    Predicate<Cause> told = cause -> false;
    Profile profile = trace.isTextLog() ? null : Profiler.of(trace, stalls(trace, waits, causes));
    if (profile != null) {
      Imbalance imbalance = new Imbalance(trace, profile, waits, causes, minDelay);
      List<Finding> wholeRun =
          ofWholeRun(trace, profile, minDelay, imbalance, causes, alarms, wording, methods);
      findings.addAll(wholeRun);
      boolean bound = wholeRun.stream().anyMatch(finding -> finding.kind() != Kind.IMBALANCE);
      told =
          cause ->
              imbalance.covers(cause) || imbalance.excuses(cause) || (bound && isTraffic(cause));
    }
    Map<Boolean, List<Cause>> byAlarm =
        causes.stream()
            .filter(told.negate())
            .sorted(Comparator.comparingLong((Cause cause) -> cause.delay).reversed())
            .collect(Collectors.partitioningBy(alarms));
    List<Cause> alarming = byAlarm.getOrDefault(true, List.of());
    int total = findings.size() + alarming.size();
    Predicate<Finding> stoppedJob =
        finding ->
            finding.kind() == Kind.MISMATCHED_COLLECTIVES
                || (finding.delay() > 0
                    && (finding.kind() == Kind.DEADLOCK || finding.kind() == Kind.UNMATCHED));
    alarming.stream().limit(MAX_FINDINGS).map(wording::of).forEach(findings::add);
    findings.sort(
        Comparator.comparing(stoppedJob::test).thenComparingLong(Finding::delay).reversed());
    List<String> notes = notes(trace, clocks, minDelay);
    if (profile != null) {
      noteEstimates(profile, notes);
    }
    if (total > MAX_FINDINGS) {
      notes.add(
          Words.format("Only the costliest %d of %,d findings are listed.", MAX_FINDINGS, total));
    }
    List<Finding> minor =
        byAlarm.getOrDefault(false, List.of()).stream().limit(MAX_MINOR).map(wording::of).toList();
    progress.accept(1);
    return new Diagnosis(
        trace,
        clocks,
        findings.stream().limit(MAX_FINDINGS).toList(),
        minor,
        strays,
        waits,
        splits,
        notes,
        profile,
        null);
  }

  /** Returns the findings about the whole run: imbalance first, and then traffic. */
  private static List<Finding> ofWholeRun(
      Trace trace,
      Profile profile,
      long minDelay,
      Imbalance imbalance,
      List<Cause> causes,
      Predicate<Cause> alarms,
      DelayFindings wording,
      Methods methods) {
    long length = profile.length();
    Finding uneven = imbalance.find(length, alarms, wording, methods);
    List<Finding> traffic = TrafficFindings.find(trace, profile, length, minDelay);
    long cured =
        traffic.stream().mapToLong(Finding::saving).sum()
            + (uneven == null ? 0 : uneven.saving())
            + causes.stream()
                .filter(cause -> cause.striking && !imbalance.covers(cause))
                .filter(cause -> !imbalance.excuses(cause) && alarms.test(cause))
                .mapToLong(cause -> cause.worst.length())
                .max()
                .orElse(0);
    if (cured > 0) {
      // One cause must not hide another, so look again at the run that its cure would leave.
      long rest = Math.max(length / 2, length - cured);
      uneven = uneven == null ? imbalance.find(rest, alarms, wording, methods) : uneven;
      traffic = traffic.isEmpty() ? TrafficFindings.find(trace, profile, rest, minDelay) : traffic;
    }
    return Stream.concat(Stream.ofNullable(uneven), traffic.stream()).toList();
  }

  /** Returns this diagnosis with what has changed since another. Both must have a profile. */
  public Diagnosis comparedWith(Diagnosis before) {
    Comparison changes =
        Comparison.of(
            Objects.requireNonNull(before.profile),
            before.kinds(),
            Objects.requireNonNull(profile),
            kinds());
    return new Diagnosis(
        trace, clocks, findings, minor, strays, waits, splits, notes, profile, changes);
  }

  private List<Comparison.Amount> kinds() {
    return findings.stream()
        .map(finding -> new Comparison.Amount(finding.kind().label(), "", 1, 0, finding.delay()))
        .toList();
  }

  /** Tells whether a rank was late again and again because it was communicating. */
  private static boolean isTraffic(Cause cause) {
    return cause.key.kind().isLateness()
        && cause.key.reason() == Reason.UNKNOWN
        && cause.occurrences >= REPEATS;
  }

  /** Returns for how long each call stood still because a rank was away from its transfer. */
  private static IntToLongFunction stalls(Trace trace, Waits waits, List<Cause> causes) {
    Map<Integer, Long> byCall = new HashMap<>();
    for (int wait = 0; wait < waits.size(); wait++) {
      if (waits.kind(wait) == Kind.STALLED_TRANSFER && waits.ownCause(wait) != Table.NONE) {
        Reason reason = causes.get(waits.ownCause(wait)).key.reason();
        if (reason == Reason.COMPUTING || reason == Reason.GC || reason == Reason.TRACING) {
          byCall.merge(trace.ops().waitCall(waits.op(wait)), waits.own(wait), Long::sum);
        }
      }
    }
    return call -> byCall.getOrDefault(call, 0L);
  }

  private static void noteEstimates(Profile profile, List<String> notes) {
    long estimated = profile.sum(Profile.Share::estimated);
    if (20 * estimated > profile.sum(Profile.Share::inside)) {
      notes.add(
          "Of the profile's waiting, "
              + Words.time(estimated)
              + " is estimated from the calls' lengths, because the trace does not show their other sides.");
    }
    if (profile.sites().stream().anyMatch(Profile.Site::doubtful)) {
      notes.add(
          "Calls marked ~ came fast and alike from several lines, so their split among those lines is an estimate. GANGWAY_TRACE_MODE=exact counts them exactly.");
    }
  }

  private static List<String> notes(Trace trace, ClockAligner.Result clocks, long minDelay) {
    List<String> notes = new ArrayList<>(trace.notes());
    if (!clocks.unaligned().isEmpty()) {
      notes.add(
          "No message ties the clock of "
              + Words.ranks(clocks.unaligned())
              + " to the first rank's.");
    }
    Ops ops = trace.ops();
    Calls calls = trace.calls();
    int longest = Table.NONE;
    long most = minDelay;
    for (int op = 0; op < ops.size(); op++) {
      int call = ops.waitCall(op);
      boolean blind =
          ops.is(op, Ops.UNKNOWABLE)
              ? !ops.is(op, Ops.COLLECTIVE) || trace.ranks().size() < trace.size()
              : ops.is(op, Ops.RECEIVE)
                  && ops.isDone(op)
                  && ops.partner(op) == Table.NONE
                  && !ops.is(op, Ops.VOID);
      if (blind && call != Table.NONE && calls.end(call) - calls.begin(call) >= most) {
        most = calls.end(call) - calls.begin(call);
        longest = op;
      }
    }
    if (longest != Table.NONE) {
      notes.add(
          Words.format(
              "Rank %d spent %s in %s%s, and the other side of that call is not in the trace.",
              ops.rank(longest),
              Words.time(most),
              trace.function(ops.waitCall(longest)),
              ops.is(longest, Ops.COLLECTIVE) || ops.peer(longest) < 0
                  ? ""
                  : " with rank " + ops.peer(longest)));
    }
    return notes;
  }
}
