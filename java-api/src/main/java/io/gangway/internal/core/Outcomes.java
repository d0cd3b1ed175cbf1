package io.gangway.internal.core;

import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.memory.NativeMemory;
import java.nio.LongBuffer;

/** Reads the shim's {@code gw_outcome} records, its one form of {@code MPI_Status}. */
public final class Outcomes {
  public static final int WORDS = 4;

  // Where the words of a record are. The first is the size.
  public static final int HANDLE = 1;
  public static final int ENVELOPE = 2;
  public static final int VERDICT = 3;

  /** Room for the record of a receive or probe, for whoever holds the gate. */
  private static final LongBuffer ONE = NativeMemory.longs(WORDS);

  private Outcomes() {}

  /** Tells the shim where the one record is. */
  public static void share() {
    PointToPointCalls.useOutcome(MemoryCalls.addressOf(ONE));
  }

  // The size, the matched message and the envelope in the one record.
  public static long bytes() {
    return ONE.get(0);
  }

  public static long handle() {
    return ONE.get(HANDLE);
  }

  public static long envelope() {
    return ONE.get(ENVELOPE);
  }

  public static long envelope(int source, int tag) {
    return (long) tag << 32 | Integer.toUnsignedLong(source);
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

  /** Whether the operation failed, and the library freed its request. */
  public static boolean isFreed(long verdict) {
    return (verdict >> 33 & 1) != 0;
  }

  static int slot(long verdict) {
    return (int) (verdict >>> 34);
  }
}
