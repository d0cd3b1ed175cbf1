package io.gangway.analysis.cause;

import io.gangway.analysis.match.ClockAligner;
import io.gangway.analysis.match.CollectiveMatcher;
import io.gangway.analysis.match.MessageMatcher;
import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * All that a trace shows.
 *
 * @param findings what deserves an alarm, costliest first; what stopped the job precedes the rest
 * @param minor the largest delays that do not
 */
public record Diagnosis(
    Trace trace,
    ClockAligner.Result clocks,
    List<Finding> findings,
    List<Finding> minor,
    List<Stray> strays,
    Waits waits,
    Splits splits,
    List<String> notes) {
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_MINOR = 3;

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

    Map<Boolean, List<Cause>> byAlarm =
        causes.stream()
            .sorted(Comparator.comparingLong((Cause cause) -> cause.delay).reversed())
            .collect(Collectors.partitioningBy(alarm.among(causes, waits)));
    List<Cause> alarming = byAlarm.getOrDefault(true, List.of());
    DelayFindings wording = new DelayFindings(trace, waits, splits);
    List<Finding> findings = new ArrayList<>(new HangFindings(trace, hangs).find(strays));
    int total = findings.size() + alarming.size();
    Predicate<Finding> stoppedJob =
        finding ->
            finding.delay() > 0
                && (finding.kind() == Kind.DEADLOCK || finding.kind() == Kind.UNMATCHED);
    alarming.stream().limit(MAX_FINDINGS).map(wording::of).forEach(findings::add);
    findings.sort(
        Comparator.comparing(stoppedJob::test).thenComparingLong(Finding::delay).reversed());
    List<String> notes = notes(trace, clocks, minDelay);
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
        notes);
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
