package io.gangway.internal.core;

import io.gangway.Buffers;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.bridge.MemoryCalls;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * Reads the shim's {@code gw_outcome} records, its one form of {@code MPI_Status}. They are read as
 * whole words, since each access to a buffer is checked.
 */
public final class Outcomes {
  public static final int WORDS = 4;

  // The words of a record that follow the size.
  public static final int HANDLE = 1;
  public static final int ENVELOPE = 2;
  public static final int VERDICT = 3;

  private static final ByteBuffer ROOM = Buffers.bytes(WORDS * Long.BYTES);

  /** Room for one record, for whoever holds the gate. */
  private static final LongBuffer ONE = ROOM.asLongBuffer();

  public static final long ONE_ADDRESS = MemoryCalls.addressOf(ROOM);

  private Outcomes() {}

  /** The size in the one record. */
  public static long bytes() {
    return ONE.get(0);
  }

  /** The handle in the one record. */
  public static long handle() {
    return ONE.get(HANDLE);
  }

  /** The envelope in the one record. */
  public static long envelope() {
    return ONE.get(ENVELOPE);
  }

  /** The status in the one record, which a probe wrote. */
  public static Status probed() {
    long envelope = envelope();
    return Status.of(source(envelope), tag(envelope), bytes(), 1);
  }

  /** Finishes the request that the one record is about. */
  public static void complete(Request request) {
    request.complete(0, bytes(), handle(), envelope(), ONE.get(VERDICT));
  }

  /** Finishes the request that one of a list of records is about. */
  public static void complete(Request request, long[] records, int record) {
    int at = record * WORDS;
    request.complete(
        record, records[at], records[at + HANDLE], records[at + ENVELOPE], records[at + VERDICT]);
  }

  /** The place of a record's request in the list that was tested. */
  public static int index(long[] records, int record) {
    return (int) (records[record * WORDS + VERDICT] >>> 33);
  }

  public static int source(long envelope) {
    return (int) envelope;
  }

  public static int tag(long envelope) {
    return (int) (envelope >> 32);
  }

  public static int error(long verdict) {
    return (int) verdict;
  }

  public static boolean isCancelled(long verdict) {
    return (verdict >> 32 & 1) != 0;
  }
}
