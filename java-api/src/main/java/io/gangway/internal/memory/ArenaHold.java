package io.gangway.internal.memory;

import io.gangway.ErrorClass;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.SegmentCalls;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the arena of a {@code MemorySegment} open while its memory is in use, so that closing it
 * throws. Only the first hold asks the JDK. Whichever thread completes an operation can therefore
 * copy its data, even if the arena is confined to another.
 */
public final class ArenaHold {
  /** Whether this JDK has segments. Where it has none, the compiler removes every test for them. */
  public static final boolean POSSIBLE =
      Integer.parseInt(System.getProperty("java.specification.version")) >= 21;

  /** What {@link #addressUnlessSegment} returns for a buffer that was made from a segment. */
  static final long SEGMENT = -1;

  private static final String CLOSED = "the data's arena has been closed, or its window freed";
  private static final String CONFINED =
      "the data's arena is confined to another thread: use Arena.ofShared()";

  private static volatile @Nullable Boolean findsSegments;
  private static volatile boolean findsScopes;

  private final Object scope;
  private int holds;

  private ArenaHold(Object scope) {
    this.scope = scope;
  }

  static long addressUnlessSegment(Buffer buffer) {
    return POSSIBLE && findsSegments()
        ? SegmentCalls.addressUnlessSegment(buffer)
        : MemoryCalls.addressOf(buffer);
  }

  private static boolean findsSegments() {
    Boolean known = findsSegments;
    if (known == null) {
      known = SegmentCalls.prepare(Buffer.class);
      findsSegments = known;
      if (!known) {
        Notices.print("this JDK hides a buffer's arena: close none while MPI uses its memory");
      }
    }
    return known;
  }

  /** For a buffer that was made from a segment. Null if its arena cannot be closed. */
  static @Nullable ArenaHold of(Buffer buffer) {
    if (!findsScopes) {
      try {
        Class<?> session = Class.forName("jdk.internal.foreign.MemorySessionImpl");
        SegmentCalls.prepareScopes(Buffer.class, session);
      } catch (ClassNotFoundException | LinkageError e) {
        String reason = "this JDK's arenas cannot be kept open: use Buffers or Data.allocate";
        throw Errors.refuse("MemorySegment", ErrorClass.UNSUPPORTED_OPERATION, reason, e);
      }
      findsScopes = true;
    }
    Object scope = SegmentCalls.closeableScope(buffer);
    return scope == null ? null : new ArenaHold(scope);
  }

  /** Takes a hold, or throws if the arena is closed or belongs to another thread. */
  synchronized void take() {
    if (holds == 0) {
      try {
        SegmentCalls.acquire(scope);
      } catch (IllegalStateException e) {
        throw Errors.refuse("MemorySegment", ErrorClass.BUFFER, CLOSED, e);
      } catch (RuntimeException e) {
        throw Errors.refuse("MemorySegment", ErrorClass.BUFFER, CONFINED, e);
      }
    }
    holds++;
  }

  /** Ends what {@link Memory#hold} returned, on any thread. */
  public static void release(@Nullable ArenaHold hold) {
    if (hold != null) {
      hold.leave();
    }
  }

  private synchronized void leave() {
    if (--holds == 0) {
      SegmentCalls.release(scope);
    }
  }
}
