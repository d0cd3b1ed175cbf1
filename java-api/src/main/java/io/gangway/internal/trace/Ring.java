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

  private long count;

  /** Lays a ring out, and describes it at {@code entry}, as the file's header does. */
  Ring(ByteBuffer memory, int entry, int start, int bytes) {
    this.memory = memory;
    this.start = start;
    capacity = bytes / RECORD_BYTES;
    countAt = entry + 16;
    memory.putLong(entry, start).putLong(entry + 8, capacity);
  }

  void add(long time, long head, long third, long fourth, long value, long last) {
    int at = offsetOf(count);
    // The count that gave this slot away comes first. On x86 neither fence is an instruction.
    VarHandle.storeStoreFence();
    memory.putLong(at, time);
    memory.putLong(at + HEAD, head);
    memory.putLong(at + 16, third);
    memory.putLong(at + 24, fourth);
    memory.putLong(at + VALUE, value);
    memory.putLong(at + SEQUENCE, last);
    VarHandle.releaseFence();
    memory.putLong(countAt, ++count);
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
