package io.gangway.analysis.cause;

import io.gangway.analysis.model.Table;
import java.util.BitSet;

/** Adds up the delays that one rank caused in one way for one reason. */
final class Cause {
  final int number;
  final Key key;
  final BitSet waiters = new BitSet();
  final BitSet relays = new BitSet();
  long delay;
  long lost;
  long occurrences;

  /** The part of the delay in which the rank had no CPU. */
  long starved;

  /** Whether one occurrence deserves an alarm by itself. */
  boolean striking;

  Occurrence worst;

  /** The call with a known site that ended the longest occurrence. */
  int sitedCall = Table.NONE;

  private long sitedLength;
  private long openFrom;
  private long openUntil;

  /** A rank's long delays for more work are kept {@code apart} from its everyday ones. */
  record Key(Kind kind, int rank, Reason reason, boolean apart) {
    boolean isMoreWork() {
      return kind.isLateness() && reason == Reason.COMPUTING;
    }
  }

  /** The part of a wait that the rank caused itself, and its call that ended that part. */
  record Occurrence(int waitRow, long from, long until, int call, int thread, Conduct conduct) {
    long length() {
      return until - from;
    }

    long starved() {
      return conduct.reason().isPause() ? 0 : Math.min(length(), conduct.pause(Reason.DESCHEDULED));
    }
  }

  Cause(int number, Key key, Occurrence first) {
    this.number = number;
    this.key = key;
    worst = first;
  }

  /** Counts an occurrence. Those that overlap are one delay, seen by several waiters. */
  void add(Occurrence occurrence, boolean hasSite) {
    if (occurrences == 0 || occurrence.from >= openUntil || occurrence.until <= openFrom) {
      occurrences++;
      openFrom = occurrence.from;
      openUntil = occurrence.from;
    }
    long added =
        Math.max(0, openFrom - occurrence.from) + Math.max(0, occurrence.until - openUntil);
    openFrom = Math.min(openFrom, occurrence.from);
    openUntil = Math.max(openUntil, occurrence.until);
    delay += added;
    starved += (long) ((double) occurrence.starved() * added / occurrence.length());
    if (occurrence.length() > worst.length()) {
      worst = occurrence;
    }
    if (hasSite && occurrence.length() > sitedLength) {
      sitedLength = occurrence.length();
      sitedCall = occurrence.call;
    }
  }

  void addWaiter(int rank, long time) {
    waiters.set(rank);
    lost += time;
  }
}
