package io.gangway;

import io.gangway.bridge.MemoryCalls;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * Reads the shim's {@code gw_outcome} records, its one form of {@code MPI_Status}. They are read as
 * whole words, since each access to a buffer is checked.
 */
final class Outcomes {
  /** The words in one record: the size, the handle, the envelope and the verdict. */
  static final int WORDS = 4;

  private static final ByteBuffer ROOM = Buffers.bytes(WORDS * Long.BYTES);

  /** Room for one record, for whoever holds the gate. */
  private static final LongBuffer ONE = ROOM.asLongBuffer();

  static final long ONE_ADDRESS = MemoryCalls.addressOf(ROOM);

  private Outcomes() {}

  /** The size in the one record. */
  static long bytes() {
    return ONE.get(0);
  }

  /** The handle in the one record. */
  static long handle() {
    return ONE.get(1);
  }

  /** The envelope in the one record. */
  static long envelope() {
    return ONE.get(2);
  }

  /** The status in the one record, which a probe wrote. */
  static Status probed() {
    long envelope = envelope();
    return Status.of(source(envelope), tag(envelope), bytes(), 1);
  }

  /** Finishes the request that the one record is about. */
  static void complete(Request request) {
    request.complete(0, bytes(), handle(), envelope(), ONE.get(3));
  }

  /** Finishes the request that one of a list of records is about. */
  static void complete(Request request, long[] records, int record) {
    int at = record * WORDS;
    request.complete(record, records[at], records[at + 1], records[at + 2], records[at + 3]);
  }

  /** The place of a record's request in the list that was tested. */
  static int index(long[] records, int record) {
    return (int) (records[record * WORDS + 3] >>> 33);
  }

  static int source(long envelope) {
    return (int) envelope;
  }

  static int tag(long envelope) {
    return (int) (envelope >> 32);
  }

  static int error(long verdict) {
    return (int) verdict;
  }

  static boolean isCancelled(long verdict) {
    return (verdict >> 32 & 1) != 0;
  }
}
