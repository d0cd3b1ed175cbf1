package io.gangway.analysis.read;

import java.nio.ByteBuffer;

/** A movable view of one record of a ring, with the constants of docs/trace-format.md. */
final class Slot {
  static final int BYTES = 48;

  static final int CALL = 1;
  static final int SEND = 2;
  static final int RECEIVE = 3;
  static final int PROBE = 4;
  static final int COLLECTIVE = 5;
  static final int WAIT = 6;
  static final int COMPLETE = 7;
  static final int RETURN = 8;
  static final int POLLS = 9;
  static final int ENGINE = 10;
  static final int REGION_BEGIN = 11;
  static final int REGION_END = 12;
  static final int PAUSE = 13;
  static final int VARIABLE = 14;
  static final int USAGE = 32;
  static final int COLLECTION = 33;
  static final int STACK = 34;
  static final int FIRST_PERUSE = 64;
  static final int LAST_PERUSE = 80;
  static final int FIRST_OPTIONAL = 128;

  static final int INSIDE = 1;
  static final int SYNCHRONOUS = 2;
  static final int ANY = 2;
  static final int FINALIZE = 2;
  static final int NATIVE = 4;
  static final int STATUS = 2;
  static final int VOID = 4;
  static final int FREED = 8;
  static final int PERUSE_RECEIVE = 1;

  /** About a year: no time or size is greater, so sums of a few cannot overflow. */
  static final long MAX_VALUE = 1L << 55;

  private final long anchor;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int at;

  Slot(long anchor) {
    this.anchor = anchor;
  }

  void moveTo(ByteBuffer newBuffer, int offset) {
    buffer = newBuffer;
    at = offset;
  }

  /** Returns the time, counted from the anchor. */
  long time() {
    return longAt(0) - anchor;
  }

  /** Returns the time in {@code value}, counted from the anchor and never before {@link #time}. */
  long endTime() {
    long end = longAt(32) - anchor;
    return end < time() || end > MAX_VALUE ? time() : end;
  }

  int type() {
    return buffer.get(at + 8) & 0xff;
  }

  boolean has(int flag) {
    return (buffer.get(at + 9) & flag) != 0;
  }

  int thread() {
    return buffer.getChar(at + 10);
  }

  int name() {
    return intAt(12);
  }

  int comm() {
    return intAt(16);
  }

  int request() {
    return intAt(20);
  }

  int peer() {
    return intAt(24);
  }

  int tag() {
    return intAt(28);
  }

  long value() {
    return longAt(32);
  }

  long bytes() {
    return Math.max(0, Math.min(value(), MAX_VALUE));
  }

  int sequence() {
    return intAt(40);
  }

  int site() {
    return intAt(44);
  }

  int intAt(int offset) {
    return buffer.getInt(at + offset);
  }

  long longAt(int offset) {
    return buffer.getLong(at + offset);
  }
}
