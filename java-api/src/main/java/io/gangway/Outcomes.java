package io.gangway;

import io.gangway.bridge.MemoryCalls;
import java.nio.ByteBuffer;

/** Reads the shim's {@code gw_outcome} records, its one form of {@code MPI_Status}. */
final class Outcomes {
  /** The size of one record. */
  static final int BYTES = 40;

  /** Room for one record, for whoever holds the gate. */
  static final ByteBuffer ONE = Buffers.bytes(BYTES);

  static final long ONE_ADDRESS = MemoryCalls.addressOf(ONE);

  private Outcomes() {}

  static long bytes(ByteBuffer records, int record) {
    return records.getLong(record * BYTES);
  }

  static long handle(ByteBuffer records, int record) {
    return records.getLong(record * BYTES + 8);
  }

  static int source(ByteBuffer records, int record) {
    return records.getInt(record * BYTES + 16);
  }

  static int tag(ByteBuffer records, int record) {
    return records.getInt(record * BYTES + 20);
  }

  static int error(ByteBuffer records, int record) {
    return records.getInt(record * BYTES + 24);
  }

  static boolean isCancelled(ByteBuffer records, int record) {
    return records.getInt(record * BYTES + 28) != 0;
  }

  static int index(ByteBuffer records, int record) {
    return records.getInt(record * BYTES + 32);
  }

  /** The status of a message whose items have this size. */
  static Status status(ByteBuffer records, int record, long itemBytes) {
    return Status.of(
        source(records, record), tag(records, record), bytes(records, record), itemBytes);
  }
}
