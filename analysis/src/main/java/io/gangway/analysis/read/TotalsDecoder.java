package io.gangway.analysis.read;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Totals;
import io.gangway.analysis.model.Trace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads the totals that one rank kept in its file. */
final class TotalsDecoder {
  private static final int ROW_BYTES = 64;
  private static final int MAX_ROWS = 4096;
  private static final int INSIDE = 4;

  private TotalsDecoder() {}

  /** Stores the totals of a rank whose events have been read. Tells whether it has them all. */
  static boolean read(FileChannel file, Header header, Definitions defined, Trace trace)
      throws IOException {
    Header.Summary summary = header.summary();
    Header.Area area = summary.area();
    if (!area.isPlausible()
        || area.count() < 1
        || area.count() > Math.min(MAX_ROWS, area.capacity())
        || summary.begin() == 0) {
      return false;
    }
    ByteBuffer rows = Header.bytes(file, area.offset(), area.count() * ROW_BYTES);
    if (rows.limit() < area.count() * ROW_BYTES) {
      return false;
    }
    int rank = header.rank();
    boolean killed = summary.end() == 0;
    long end =
        killed ? header.anchor() + Math.max(trace.end(rank), header.lastAlive()) : summary.end();
    long whole = amount(end - summary.begin());
    long[] inside = new long[2];
    for (int at = 0; at < rows.limit(); at += ROW_BYTES) {
      int flags = rows.getInt(at + 8) & (Totals.OTHER_THREADS | Totals.REGION | Totals.DOUBTFUL);
      long open =
          rows.getInt(at + 12) > 0 ? Math.min(whole, amount(end - rows.getLong(at + 32))) : 0;
      long calls = amount(rows.getLong(at + 16));
      long nanos = amount(rows.getLong(at + 24)) + open;
      int name = defined.name(rows.getInt(at));
      if ((rows.getInt(at + 8) & INSIDE) != 0) {
        inside[flags & Totals.OTHER_THREADS] = Math.min(whole, nanos);
      } else if (calls > 0 && (flags & Totals.REGION) != 0) {
        // The rows of the time inside MPI precede every named region's.
        long since = open == 0 ? 0 : inside[flags & Totals.OTHER_THREADS] - rows.getLong(at + 48);
        long inMpi = amount(rows.getLong(at + 40)) + Math.min(open, amount(since));
        trace.totals().add(new Totals.Row(name, 0, flags, calls, nanos, 0, inMpi, 0, 0));
      } else if (calls > 0) {
        trace
            .totals()
            .add(
                new Totals.Row(
                    name,
                    defined.name(rows.getInt(at + 4)),
                    flags,
                    calls,
                    nanos,
                    amount(rows.getLong(at + 32)),
                    amount(rows.getLong(at + 40)),
                    amount(rows.getLong(at + 48)),
                    amount(rows.getLong(at + 56))));
      }
    }
    if (killed && trace.rank(rank).ending() != Rank.Ending.CUT) {
      addOpenCalls(trace, rank);
    }
    long collecting = Math.min(whole, amount(summary.collecting()));
    trace
        .totals()
        .setExtent(rank, new Totals.Extent(whole, inside[0], inside[1], collecting, true));
    return true;
  }

  /** A call is counted when it returns, so those that never did are only in the ring. */
  private static void addOpenCalls(Trace trace, int rank) {
    Calls calls = trace.calls();
    for (int call = calls.from(rank); call < calls.to(rank); call++) {
      if (calls.is(call, Calls.OPEN)) {
        long nanos = calls.end(call) - calls.begin(call);
        int site = trace.names().number(trace.site(rank, call));
        int flags = calls.thread(call) == Rank.MAIN_THREAD ? 0 : Totals.OTHER_THREADS;
        long excess = Totals.excess(nanos, 0);
        trace
            .totals()
            .add(new Totals.Row(calls.name(call), site, flags, 1, nanos, 0, 0, excess, 0));
      }
    }
  }

  private static long amount(long value) {
    return value < 0 || value > Slot.MAX_VALUE ? 0 : value;
  }
}
