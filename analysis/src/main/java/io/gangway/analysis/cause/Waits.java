package io.gangway.analysis.cause;

import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.model.Table;

/** The stretches in which a rank could not go on because of one other rank, or of itself. */
public final class Waits extends Table {
  private static final Kind[] KINDS = Kind.values();

  private static final int END = 8;
  private static final int SINCE = 16;
  private static final int OWN = 24;
  private static final int RANK = 32;
  private static final int PEER = 36;
  private static final int OP = 40;
  private static final int PEER_CALL = 44;
  private static final int KIND = 48;
  private static final int OWN_CAUSE = 52;
  private static final int EARLIER_CAUSE = 56;
  private static final int VISITED = 60;

  Waits(Scratch scratch) {
    super(scratch, 64, 3);
  }

  /** Appends a wait of {@code rank} for its operation {@code op}. */
  int add(int rank, int op, long from, long until, long since) {
    int wait = addRow(from);
    setLong(wait, END, until);
    setLong(wait, SINCE, since);
    setInt(wait, RANK, rank);
    setInt(wait, OP, op);
    setInt(wait, OWN_CAUSE, NONE);
    setInt(wait, EARLIER_CAUSE, NONE);
    return wait;
  }

  @SuppressWarnings("EnumOrdinal") // The table lives no longer than the process.
  void setPeer(int wait, Kind kind, int peer, int peerCall) {
    setInt(wait, KIND, kind.ordinal());
    setInt(wait, PEER, peer);
    setInt(wait, PEER_CALL, peerCall);
  }

  public long end(int wait) {
    return getLong(wait, END);
  }

  public Kind kind(int wait) {
    return KINDS[getInt(wait, KIND)];
  }

  /** Returns the rank that was waited for. */
  public int peer(int wait) {
    return getInt(wait, PEER);
  }

  /** Returns when the two ranks were last known to be in step. */
  long since(int wait) {
    return getLong(wait, SINCE);
  }

  int rank(int wait) {
    return getInt(wait, RANK);
  }

  public int op(int wait) {
    return getInt(wait, OP);
  }

  /** Returns the peer's call that ended the wait, if one did. */
  int peerCall(int wait) {
    return getInt(wait, PEER_CALL);
  }

  /** Returns the part of the wait that the peer caused itself. */
  long own(int wait) {
    return getLong(wait, OWN);
  }

  int ownCause(int wait) {
    return getInt(wait, OWN_CAUSE);
  }

  /** Returns the main cause of the part that the peer only passed on. */
  int earlierCause(int wait) {
    return getInt(wait, EARLIER_CAUSE);
  }

  void setCauses(int wait, long own, int ownCause, int earlierCause) {
    setLong(wait, OWN, own);
    setInt(wait, OWN_CAUSE, ownCause);
    setInt(wait, EARLIER_CAUSE, earlierCause);
  }

  /** Tells whether this is the first visit. */
  boolean visit(int wait) {
    boolean first = getInt(wait, VISITED) == 0;
    setInt(wait, VISITED, 1);
    return first;
  }
}
