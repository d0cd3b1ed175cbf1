package io.gangway.internal.trace;

/** The numbers of the trace format's record types and flags. */
public final class Format {
  static final int VERSION = 2;

  static final int CALL = 1;
  public static final int SEND = 2;
  public static final int RECEIVE = 3;
  public static final int PROBE = 4;
  public static final int COLLECTIVE = 5;
  static final int WAIT = 6;
  static final int COMPLETE = 7;
  static final int RETURN = 8;
  static final int REGION_BEGIN = 11;
  static final int REGION_END = 12;
  static final int PAUSE = 13;
  static final int USAGE = 32;
  static final int COLLECTION = 33;
  static final int STACK = 34;
  static final int FIRST_PERUSE = 64;

  // A flag shares its word with the type, whose byte comes first.
  public static final int INSIDE = 0x01 << 8; // It is part of the open call.
  static final int SYNCHRONOUS = 0x02 << 8;
  public static final int ANY = 0x02 << 8; // One of a wait's requests is enough.
  static final int FINALIZE = 0x02 << 8;
  static final int NATIVE = 0x04 << 8;
  static final int STATUS = 0x02 << 8;
  static final int VOID = 0x04 << 8;
  static final int PERUSE_RECEIVE = 0x01 << 8;

  // What trace.c is told besides, which goes into no record.
  static final int OUTLIVES = 1 << 16;
  static final int ENDS = 1 << 17;
  public static final int TESTED = 1 << 18; // The call began at Track.beginProbe.
  static final int CLAIMED = 1 << 19;
  static final int RECEIVED = 1 << 20;
  static final int AS_COMPLETED = 1 << 21;
  public static final int COMPLETES = 1 << 22; // A send that has STARTED is complete already.

  /** The call began at {@link Track#mark} and ends now, and its operation goes on. */
  public static final int STARTED = OUTLIVES | ENDS;

  static final int WILDCARD = -1;

  private Format() {}

  /** Two neighbouring 32-bit fields as one word. */
  static long pair(int first, int second) {
    return (long) second << 32 | Integer.toUnsignedLong(first);
  }

  /** A record's second word. */
  static long head(int typeAndFlags, int thread, int name) {
    return pair(typeAndFlags | thread << 16, name);
  }
}
