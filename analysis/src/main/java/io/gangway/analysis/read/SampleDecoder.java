package io.gangway.analysis.read;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Turns one rank's sample ring into collector pauses, sampled sites and usage. */
final class SampleDecoder implements Consumer<Slot> {
  /** So many periods without a sample mean that the whole process stood still. */
  private static final int SILENT_PERIODS = 5;

  private final Definitions defined;
  private final List<Span> collections = new ArrayList<>();
  private final List<Span> stacks = new ArrayList<>();
  private final Map<Integer, List<Sample>> samples = new TreeMap<>();

  private record Span(long begin, long end, int thread, int name, long amount) {}

  private record Sample(long time, long cpu, long runnable, long kernel, int minor, int major) {}

  SampleDecoder(Definitions defined) {
    this.defined = defined;
  }

  @Override
  public void accept(Slot slot) {
    long time = slot.time();
    switch (slot.type()) {
      case Slot.COLLECTION ->
          collections.add(
              new Span(
                  time,
                  slot.endTime(),
                  0,
                  defined.name(slot.name()),
                  Math.max(0, Math.min(slot.longAt(16), slot.endTime() - time))));
      case Slot.STACK ->
          stacks.add(new Span(time, time, slot.thread(), defined.name(slot.site()), 0));
      default ->
          samples
              .computeIfAbsent(slot.thread(), thread -> new ArrayList<>())
              .add(
                  new Sample(
                      time,
                      slot.longAt(16),
                      slot.longAt(24),
                      slot.longAt(32),
                      slot.intAt(40),
                      slot.intAt(44)));
    }
  }

  void store(Trace trace, int rank, long period) {
    Spans pauses = trace.spans(Spans.Type.COLLECTION);
    storeSorted(collections, pauses);
    storeSorted(stacks, trace.spans(Spans.Type.STACK));
    samples.forEach(
        (thread, list) -> {
          list.sort(Comparator.comparingLong(Sample::time));
          Usage.Amounts sum = Usage.Amounts.ZERO;
          Sample before = list.get(0);
          for (Sample sample : list) {
            long elapsed = sample.time - before.time;
            long cpu = growth(before.cpu, sample.cpu);
            long lost = growth(before.runnable, sample.runnable);
            if (thread == Rank.MAIN_THREAD
                && period > 0
                && elapsed > SILENT_PERIODS * period
                && sample.cpu >= 0) {
              lost =
                  Math.max(
                      lost,
                      elapsed - period - cpu - pauses.amountIn(rank, before.time, sample.time));
            }
            sum =
                new Usage.Amounts(
                    sum.cpu() + cpu,
                    sum.lost() + lost,
                    sum.kernel() + growth(before.kernel, sample.kernel),
                    sum.minorFaults() + Math.max(0, sample.minor - before.minor),
                    sum.majorFaults() + Math.max(0, sample.major - before.major));
            trace.usage().add(sample.time, thread, sum);
            before = sample;
          }
        });
  }

  private static long growth(long before, long after) {
    return before < 0 || after < before ? 0 : Math.min(after - before, Slot.MAX_VALUE);
  }

  private static void storeSorted(List<Span> spans, Spans table) {
    spans.sort(Comparator.comparingLong(Span::begin));
    spans.forEach(span -> table.add(span.begin, span.end, span.thread, span.name, span.amount));
  }
}
