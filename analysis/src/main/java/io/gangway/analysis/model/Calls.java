package io.gangway.analysis.model;

/** The stretches in which a rank was inside MPI, in the order of their beginnings. */
public final class Calls extends Table {
  /** The call had not returned when the trace ended. */
  public static final int OPEN = 1;

  /** The engine or occasional tests drove MPI while the program did something else. */
  public static final int BACKGROUND = 2;

  /** The call shuts MPI down. */
  public static final int FINALIZE = 4;

  /** The call needs only one of its operations. */
  public static final int ANY = 8;

  /** The call starts a nonblocking send or receive. */
  public static final int STARTS = 16;

  /** The call is none of those whose partners the trace knows: a file call, say. */
  public static final int OTHER = 32;

  /** A loop of tests or probes that found nothing. */
  public static final int SPIN = 64;

  private static final int END = 8;
  private static final int ABSENT = 16;
  private static final int NAME = 24;
  private static final int SITE = 28;
  private static final int FIRST_AWAITED = 32;
  private static final int THREAD_AND_FLAGS = 36;

  Calls(Scratch scratch) {
    super(scratch, 40, 2);
  }

  /** Appends a call that is still open. */
  public int add(long begin, int thread, int name, int flags) {
    int call = addRow(begin);
    setLong(call, END, NEVER);
    setInt(call, NAME, name);
    setInt(call, FIRST_AWAITED, NONE);
    setInt(call, THREAD_AND_FLAGS, thread << 16 | flags);
    return call;
  }

  public long end(int call) {
    return getLong(call, END);
  }

  public void setEnd(int call, long time) {
    setLong(call, END, time);
  }

  public int name(int call) {
    return getInt(call, NAME);
  }

  public int site(int call) {
    return getInt(call, SITE);
  }

  public void setSite(int call, int site) {
    setInt(call, SITE, site);
  }

  public int thread(int call) {
    return getInt(call, THREAD_AND_FLAGS) >>> 16;
  }

  /** Tells whether the call has any of the flags. */
  public boolean is(int call, int flags) {
    return (getInt(call, THREAD_AND_FLAGS) & flags) != 0;
  }

  /** Adds flags. */
  public void mark(int call, int flags) {
    setInt(call, THREAD_AND_FLAGS, getInt(call, THREAD_AND_FLAGS) | flags);
  }

  /** Returns the first operation that the call waited for; {@link Ops#nextAwaited} has the rest. */
  public int firstAwaited(int call) {
    return getInt(call, FIRST_AWAITED);
  }

  void setFirstAwaited(int call, int op) {
    setInt(call, FIRST_AWAITED, op);
  }

  /** Sums up, for each call, the time before it in which nothing on the rank drove MPI. */
  void sumAbsences(int rank) {
    long covered = NEVER;
    long absent = 0;
    for (int call = from(rank), to = to(rank); call < to; call++) {
      if (begin(call) > covered) {
        absent += begin(call) - covered;
      }
      covered = covered == NEVER ? end(call) : Math.max(covered, end(call));
      setLong(call, ABSENT, absent);
    }
  }

  /** Returns the time after {@code from} in absences from MPI that were over by {@code until}. */
  public long absence(int rank, long from, long until) {
    int first = lastBy(rank, from);
    int last = lastBy(rank, until);
    if (last <= first) {
      return 0;
    }
    long before = getLong(first + 1, ABSENT);
    if (first >= from(rank)) {
      before = Math.max(getLong(first, ABSENT), before - (begin(first + 1) - from));
    }
    return getLong(last, ABSENT) - before;
  }

  /** Returns the call that completed nearly all of what {@link #absence} counts, if above 0. */
  public int comeback(int rank, long from, long until) {
    int last = lastBy(rank, until);
    long most = getLong(last, ABSENT) - absence(rank, from, until) / 20;
    return firstWhere(from(rank), last, call -> getLong(call, ABSENT) >= most);
  }
}
