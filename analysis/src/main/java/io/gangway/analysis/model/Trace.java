package io.gangway.analysis.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a job. Each rank's times count from its own start until the clocks are aligned. */
public final class Trace {
  /** The largest world that can be read. */
  public static final int MAX_RANKS = 1 << 20;

  private final Scratch scratch;
  private final boolean textLog;
  private final Calls calls;
  private final Ops ops;
  private final Transfers transfers;
  private final Usage usage;
  private final Totals totals;
  private final List<Spans> spans = new ArrayList<>();
  private final List<Table> tables = new ArrayList<>();
  private final Names names = new Names();
  private final Communicators communicators = new Communicators();
  private final List<Rank> ranks = new ArrayList<>();
  private final @Nullable Rank[] byId;
  private final long[] ends;
  private final List<String> notes = new ArrayList<>();
  private long events;

  /** Creates an empty trace for a world of {@code size} ranks. */
  public Trace(Scratch scratch, int size, boolean textLog) {
    this.scratch = scratch;
    this.textLog = textLog;
    calls = new Calls(scratch);
    ops = new Ops(scratch);
    transfers = new Transfers(scratch);
    usage = new Usage(scratch);
    totals = new Totals(scratch);
    Arrays.stream(Spans.Type.values()).forEach(type -> spans.add(new Spans(scratch)));
    tables.addAll(List.of(calls, ops, transfers, usage, totals));
    tables.addAll(spans);
    byId = new Rank[size];
    ends = new long[size];
  }

  /** Begins a rank's rows. Ranks come in ascending order. */
  public void beginRank(int rank) {
    tables.forEach(table -> table.beginRank(rank));
  }

  /** Ends a rank's rows: closes what is open at {@code end}, and ties operations to their waits. */
  public void endRank(Rank rank, long end, long eventCount) {
    int id = rank.id();
    ranks.add(rank);
    byId[id] = rank;
    ends[id] = end;
    events += eventCount;
    for (int call = calls.from(id); call < calls.size(); call++) {
      if (calls.end(call) == Table.NEVER) {
        calls.setEnd(call, end);
        calls.mark(call, Calls.OPEN);
      }
    }
    calls.sumAbsences(id);
    for (int op = ops.size() - 1; op >= ops.from(id); op--) {
      int call = ops.waitCall(op);
      if (call != Table.NONE) {
        ops.setNextAwaited(op, calls.firstAwaited(call));
        calls.setFirstAwaited(call, op);
      }
    }
    Spans regions = spans(Spans.Type.REGION);
    for (int span = regions.from(id); span < regions.size(); span++) {
      regions.setEnd(span, Math.min(end, regions.end(span)));
    }
  }

  /** Converts all of a rank's times. */
  public void align(int rank, Clock clock) {
    if (!clock.equals(Clock.SAME)) {
      tables.forEach(table -> table.align(rank, clock));
      ends[rank] = clock.apply(ends[rank]);
    }
  }

  public Scratch scratch() {
    return scratch;
  }

  /** Tells whether this is a PERUSE log: an excerpt, which does not show when a rank is in MPI. */
  public boolean isTextLog() {
    return textLog;
  }

  public Calls calls() {
    return calls;
  }

  public Ops ops() {
    return ops;
  }

  public Transfers transfers() {
    return transfers;
  }

  public Usage usage() {
    return usage;
  }

  /** Returns what the ranks counted. A text log has none. */
  public Totals totals() {
    return totals;
  }

  /** Returns the spans of one type. */
  @SuppressWarnings("EnumOrdinal") // Looked up for every wait.
  public Spans spans(Spans.Type type) {
    return spans.get(type.ordinal());
  }

  public Names names() {
    return names;
  }

  public Communicators communicators() {
    return communicators;
  }

  /** Returns the size of the world. */
  public int size() {
    return byId.length;
  }

  /** Returns the ranks that left a trace, ascending. */
  public List<Rank> ranks() {
    return ranks;
  }

  /** Tells whether this is a rank that left a trace. */
  public boolean has(int rank) {
    return rank >= 0 && rank < byId.length && byId[rank] != null;
  }

  /** Returns a rank that left a trace. */
  public Rank rank(int rank) {
    return Objects.requireNonNull(byId[rank]);
  }

  /** Returns when the rank's first kept call began. */
  public long start(int rank) {
    return calls.from(rank) < calls.to(rank) ? calls.begin(calls.from(rank)) : ends[rank];
  }

  /** Returns when the first kept call of any rank began. */
  public long start() {
    return ranks.stream().mapToLong(rank -> start(rank.id())).min().orElse(0);
  }

  /** Returns when the rank was last seen. */
  public long end(int rank) {
    return ends[rank];
  }

  /** Returns when any rank was last seen. */
  public long end() {
    return ranks.stream().mapToLong(rank -> end(rank.id())).max().orElse(0);
  }

  public long events() {
    return events;
  }

  /** Returns what the reader should know about the trace, and what it cannot show. */
  public List<String> notes() {
    return notes;
  }

  /** Returns the function of a call, which may be {@link Table#NONE}. */
  public String function(int call) {
    int name = call == Table.NONE ? 0 : calls.name(call);
    return name == 0 ? "an MPI call" : names.text(name);
  }

  /** Returns the site of a call, from the sampler if need be; empty if unknown. */
  public String site(int rank, int call) {
    if (call == Table.NONE) {
      return "";
    }
    return calls.site(call) != 0
        ? names.text(calls.site(call))
        : lastName(Spans.Type.STACK, rank, calls.thread(call), calls.begin(call), calls.end(call));
  }

  /** Returns a call's site, and searches the samples only if it never returned. For every call. */
  public String recordedSite(int rank, int call) {
    return calls.is(call, Calls.OPEN) ? site(rank, call) : names.text(calls.site(call));
  }

  /** Returns the name of a thread's last span to touch a window; empty if there is none. */
  public String lastName(Spans.Type type, int rank, int thread, long from, long until) {
    Spans table = spans(type);
    for (int span = table.lastBy(rank, until); span >= table.from(rank); span--) {
      if (table.end(span) >= from && table.thread(span) == thread) {
        return names.text(table.name(span));
      }
    }
    return "";
  }
}
