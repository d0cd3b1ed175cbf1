package io.gangway.internal.trace;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** An area of records of six words, in which the newest replace the oldest. One writer at once. */
final class Ring {
  static final int RECORD_BYTES = 48;

  /** Where the fields that are not whole words of their own begin. */
  static final int HEAD = 8;

  static final int VALUE = 32;
  static final int SEQUENCE = 40;

  final ByteBuffer memory;
  final int start;
  final int capacity;
  final int countAt;

  private final int end;
  private int next;
  private long count;

  /** Lays a ring out, and describes it at {@code entry}, as the file's header does. */
  Ring(ByteBuffer memory, int entry, int start, int bytes) {
    this.memory = memory;
    this.start = start;
    capacity = bytes / RECORD_BYTES;
    countAt = entry + 16;
    end = start + capacity * RECORD_BYTES;
    next = start;
    memory.putLong(entry, start).putLong(entry + 8, capacity);
  }

  void add(long time, long head, long third, long fourth, long value, long last) {
    ByteBuffer to = memory;
    int at = next;
    // The count that gave this slot away comes first. On x86 neither fence is an instruction.
    VarHandle.storeStoreFence();
    to.putLong(at, time);
    to.putLong(at + HEAD, head);
    to.putLong(at + 16, third);
    to.putLong(at + 24, fourth);
    to.putLong(at + VALUE, value);
    to.putLong(at + SEQUENCE, last);
    next = at + RECORD_BYTES == end ? start : at + RECORD_BYTES;
    VarHandle.releaseFence();
    to.putLong(countAt, ++count);
  }

  /** Where the record with this number lies. */
  int offsetOf(long number) {
    return start + (int) (number % capacity) * RECORD_BYTES;
  }

  /** Where the records in use end, whether Java or the shim wrote them. */
  int usedEnd() {
    return start + (int) Math.min(memory.getLong(countAt), capacity) * RECORD_BYTES;
  }
}
