package io.gangway.analysis.model;

/** Named stretches or moments of one kind, in the order of their beginnings. */
public final class Spans extends Table {
  /** What a table of spans holds. */
  public enum Type {
    /** Collector pauses. The amount is the time for which the program stood still. */
    COLLECTION,
    /** The tracer's own pauses. The amount is their length. */
    TRACER,
    /** The user's named regions. */
    REGION,
    /** Where the sampler saw a thread. The name is a site. */
    STACK,
    /** Readings of MPI_T variables. The amount is the value. */
    VARIABLE,
    /** PERUSE events. The amount is the operation that they belong to, if known. */
    PERUSE,
    /** A text log's other lines. */
    REMARK
  }

  private static final int END = 8;
  private static final int AMOUNT = 16;
  private static final int NAME = 24;
  private static final int THREAD = 28;

  Spans(Scratch scratch) {
    super(scratch, 32, 2);
  }

  /** Appends a span. */
  public int add(long begin, long end, int thread, int name, long amount) {
    int span = addRow(begin);
    setEnd(span, end);
    setLong(span, AMOUNT, amount);
    setInt(span, NAME, name);
    setInt(span, THREAD, thread);
    return span;
  }

  public long end(int span) {
    return getLong(span, END);
  }

  public void setEnd(int span, long time) {
    setLong(span, END, time);
  }

  public long amount(int span) {
    return getLong(span, AMOUNT);
  }

  public int name(int span) {
    return getInt(span, NAME);
  }

  public int thread(int span) {
    return getInt(span, THREAD);
  }

  /** Returns the part of the amounts that falls in a window, for spans that do not nest. */
  public long amountIn(int rank, long from, long until) {
    long sum = 0;
    for (int span = lastBy(rank, until); span >= from(rank) && end(span) > from; span--) {
      long overlap = Math.min(until, end(span)) - Math.max(from, begin(span));
      sum += (long) ((double) amount(span) * overlap / Math.max(1, end(span) - begin(span)));
    }
    return sum;
  }
}
