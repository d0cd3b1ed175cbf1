package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.LayerCalls;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.quirks.GuardChoice;
import io.gangway.internal.quirks.Networks;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a message that is too long from writing past its receive buffer.
 *
 * <p>Open MPI's messaging layer ob1 (seen in 4.1.4 and 5.0.11) copies a long message whole into any
 * contiguous buffer, and only then reports truncation. For a short message to the rank itself it
 * reports none. It treats a buffer with gaps correctly. So a receive of unknown size describes its
 * buffer, a gap, and some spill room of the shim's, and Gangway compares the sizes afterwards. That
 * gives up the single-copy protocol, so a large blocking receive probes first and needs no guard.
 *
 * <p>MVAPICH2 cannot truncate a long message at all, so there the spill room takes the whole rest.
 */
public final class OverrunGuard {
  // As in overrun_guard.h.
  static final int UNGUARDED = 0;
  private static final int PREDEFINED = 1;
  private static final int DERIVED = 2;

  /** From this size on, the single copy saves more than a probe costs. */
  private static final long PROBE_FIRST_BYTES = 64 * 1024;

  private static boolean needed;

  /** Whether the library must never truncate, not even into a buffer with gaps. */
  private static boolean wide;

  private OverrunGuard() {}

  /** Guards receives if that is wanted and the library, which must be running, needs it. */
  public static void start(GuardChoice choice, @Nullable Networks networks) {
    needed = choice.guards(networks) && (networks == null || LayerCalls.usesOb1());
    wide = needed && Quirk.TRUNCATION_CRASHES.applies();
    if (wide) {
      PointToPointCalls.widenGuard();
    }
  }

  /** How the shim must guard a receive of a message whose size is not known. */
  static int of(Span data) {
    if (data.plainType != 0 || data.copiedWhole) {
      return ofPlain();
    } else if (!needed || (!wide && WireType.describesStrides(data))) {
      return UNGUARDED;
    }
    boolean predefined =
        data.type.category != TypeHandle.Category.DERIVED
            && data.count <= Integer.MAX_VALUE
            && !WireType.describesStrides(data);
    return predefined ? PREDEFINED : DERIVED;
  }

  /** The same, for data that has a {@link Span#plainType}. */
  static int ofPlain() {
    return Settled.PLAIN;
  }

  /** The first receive comes after {@link #start}, and a constant spares each one a load. */
  private static final class Settled {
    static final int PLAIN = needed ? PREDEFINED : UNGUARDED;
  }

  /** The count for a guarded receive, which is 0 whenever there is no room at all. */
  static int count(Span data) {
    return data.bytes == 0 ? 0 : data.wireCount;
  }

  /** Whether a blocking receive should learn its message's size before it is posted. */
  static boolean prefersProbe(Span data) {
    return data.bytes >= PROBE_FIRST_BYTES && needed;
  }

  /** The error for a message that the library let pass because of the guard. */
  static MpiException tooLong(String operation, Span data) {
    return Errors.refuse(operation, ErrorClass.TRUNCATE, "the message is longer than " + data);
  }
}
