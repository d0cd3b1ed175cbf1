package io.gangway.analysis.profile;

import io.gangway.analysis.model.Totals;
import io.gangway.analysis.profile.Profile.Load;

/** One rank's calls of a function from a site: all of them, and those whose waiting is known. */
final class Line {
  /** Up to this size, a message costs more for being one than for its bytes. */
  private static final long SMALL_BYTES = 16 << 10;

  /** Fewer calls from one line are not what makes calls many. */
  private static final long FREQUENT = 100;

  final int name;
  final int site;
  final boolean mainThread;
  long calls;
  long nanos;

  private long bytes;
  private long moved;
  private long excess;
  private long inferred;
  private boolean doubtful;
  private boolean starts;
  private long seenCalls;
  private long seenNanos;
  private long seenExcess;
  private long seenWaiting;

  Line(int name, int site, boolean mainThread) {
    this.name = name;
    this.site = site;
    this.mainThread = mainThread;
  }

  void add(Totals.Row row) {
    calls += row.calls();
    nanos += row.nanos();
    bytes += row.bytes();
    moved += row.moved();
    excess += row.excess();
    inferred += row.inferred();
    doubtful |= row.is(Totals.DOUBTFUL);
  }

  /** Takes in a call whose other sides are all in the trace. */
  void see(long length, long movedBytes, long waiting, boolean onlyStarts) {
    seenCalls++;
    seenNanos += length;
    seenExcess += Totals.excess(length, movedBytes);
    seenWaiting += waiting;
    starts |= onlyStarts;
  }

  /**
   * Estimates the waiting of the calls that were not seen: all that their work cannot explain, and
   * of the rest as large a part as in the calls that were.
   */
  long estimated(String function) {
    if (seenCalls >= calls || starts || isFileAccess(function)) {
      return 0;
    }
    long unseen = Math.max(0, nanos - seenNanos);
    long unexplained = Math.max(0, Math.min(unseen, excess - seenExcess));
    double part = Profile.ratio(seenWaiting - seenExcess, seenNanos - seenExcess, 0);
    return unexplained + (long) (part * (unseen - unexplained));
  }

  private static boolean isFileAccess(String function) {
    return function.startsWith("MPI_File_");
  }

  Profile.Site toSite(String function, String place) {
    boolean inMpi = !function.equals(Profiler.NATIVE_CODE);
    long waiting = inMpi ? Math.min(nanos, seenWaiting + estimated(function)) : 0;
    long steady = Math.max(0, nanos - Math.max(waiting, excess));
    Load load = new Load(calls, bytes, nanos - waiting, steady);
    boolean communicates = inMpi && !isFileAccess(function);
    boolean large = moved / SMALL_BYTES > calls;
    return new Profile.Site(
        function,
        place,
        calls,
        bytes,
        nanos,
        waiting,
        inferred,
        doubtful,
        communicates && !large && calls >= FREQUENT ? load : Load.NONE,
        communicates && large ? load : Load.NONE);
  }
}
