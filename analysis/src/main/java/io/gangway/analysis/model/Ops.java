package io.gangway.analysis.model;

/** Sends, receives, probes and collectives, each rank's in the order in which it posted them. */
public final class Ops extends Table {
  public static final int SEND = 1;
  public static final int RECEIVE = 2;
  public static final int PROBE = 4;
  public static final int COLLECTIVE = 8;

  /** Cannot end before the other side, or every member, has posted. */
  public static final int SYNCHRONOUS = 16;

  /** Cancelled or failed: it moved no message. */
  public static final int VOID = 32;

  /** Posted for any source. */
  public static final int WILDCARD = 64;

  /** Posted before the kept part of the trace, so its beginning is a bound. */
  public static final int HEADLESS = 128;

  /** Its other side is not in the trace, or may not be. */
  public static final int UNKNOWABLE = 256;

  /** The first of one collective's operations; {@link #link} leads to the other members'. */
  public static final int FIRST_MEMBER = 512;

  /** Freed while active. */
  public static final int FREED = 1024;

  /** Any source or any tag. */
  public static final int ANY = -1;

  /** No rank, or one outside the world. */
  public static final int NO_RANK = -2;

  private static final int DONE = 8;
  private static final int BYTES = 16;
  private static final int RANK = 24;
  private static final int COMM = 28;
  private static final int PEER = 32;
  private static final int TAG = 36;
  private static final int SEQUENCE = 40;
  private static final int FLAGS = 44;
  private static final int POST_CALL = 48;
  private static final int WAIT_CALL = 52;
  private static final int PARTNER = 56;
  private static final int LINK = 60;
  private static final int NEXT_AWAITED = 64;
  private static final int DETAIL = 68;

  Ops(Scratch scratch) {
    super(scratch, 72, 2);
  }

  /** Appends an operation that has not completed. */
  public int add(long posted, int rank, int flags, int postCall) {
    int op = addRow(posted);
    setLong(op, DONE, NEVER);
    setInt(op, RANK, rank);
    setInt(op, FLAGS, flags);
    setInt(op, POST_CALL, postCall);
    for (int field = WAIT_CALL; field <= DETAIL; field += Integer.BYTES) {
      setInt(op, field, NONE);
    }
    return op;
  }

  /** Sets the envelope: as posted at first, and a receive's actual one when it completes. */
  public void address(int op, int comm, int peer, int tag, long bytes) {
    setInt(op, COMM, comm);
    setInt(op, PEER, peer);
    setInt(op, TAG, tag);
    setLong(op, BYTES, bytes);
  }

  public long done(int op) {
    return getLong(op, DONE);
  }

  public boolean isDone(int op) {
    return done(op) != NEVER;
  }

  public void setDone(int op, long time) {
    setLong(op, DONE, time);
  }

  public long bytes(int op) {
    return getLong(op, BYTES);
  }

  public int rank(int op) {
    return getInt(op, RANK);
  }

  public int comm(int op) {
    return getInt(op, COMM);
  }

  /** Returns the other side or the root as a world rank, {@link #ANY} or {@link #NO_RANK}. */
  public int peer(int op) {
    return getInt(op, PEER);
  }

  public int tag(int op) {
    return getInt(op, TAG);
  }

  public int sequence(int op) {
    return getInt(op, SEQUENCE);
  }

  public void setSequence(int op, int sequence) {
    setInt(op, SEQUENCE, sequence);
  }

  /** Tells whether the operation has any of the flags. */
  public boolean is(int op, int flags) {
    return (getInt(op, FLAGS) & flags) != 0;
  }

  /** Tells whether this is a collective that no other rank has a part in. */
  public boolean isSolitary(int op) {
    return is(op, FIRST_MEMBER) && link(op) == NONE;
  }

  /** Adds flags. */
  public void mark(int op, int flags) {
    setInt(op, FLAGS, getInt(op, FLAGS) | flags);
  }

  public int postCall(int op) {
    return getInt(op, POST_CALL);
  }

  /** Returns the last call that waited for the operation, if any did. */
  public int waitCall(int op) {
    return getInt(op, WAIT_CALL);
  }

  public void setWaitCall(int op, int call) {
    setInt(op, WAIT_CALL, call);
  }

  /** Returns a message's other side, or the last member that a collective can have waited for. */
  public int partner(int op) {
    return getInt(op, PARTNER);
  }

  public void setPartner(int op, int partner) {
    setInt(op, PARTNER, partner);
  }

  /** Returns the next operation in whichever list matching has put this one. */
  public int link(int op) {
    return getInt(op, LINK);
  }

  public void setLink(int op, int next) {
    setInt(op, LINK, next);
  }

  public int nextAwaited(int op) {
    return getInt(op, NEXT_AWAITED);
  }

  void setNextAwaited(int op, int next) {
    setInt(op, NEXT_AWAITED, next);
  }

  /** Returns a message's row of {@link Transfers}, or a collective's row of pending traffic. */
  public int detail(int op) {
    return getInt(op, DETAIL);
  }

  public void setDetail(int op, int row) {
    setInt(op, DETAIL, row);
  }
}
