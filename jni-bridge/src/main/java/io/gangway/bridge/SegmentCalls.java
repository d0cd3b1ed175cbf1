package io.gangway.bridge;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The arenas behind buffers that were made from memory segments ({@code segments.c}). */
public final class SegmentCalls {
  private SegmentCalls() {}

  /** Must come before all other calls. Returns false if none of them can work on this JDK. */
  public static native boolean prepare(Class<Buffer> buffer);

  /** Must come before the calls that deal with a scope. An unknown JDK gives a linkage error. */
  public static native void prepareScopes(Class<Buffer> buffer, Class<?> session);

  /** The address of a direct buffer's element 0, or -1 if it was made from a segment. */
  public static native long addressUnlessSegment(Buffer buffer);

  /** The scope of a buffer that was made from a segment, or null if nobody can close it. */
  public static native @Nullable Object closeableScope(Buffer buffer);

  /** Keeps a scope from being closed. Throws if it is closed, or confined to another thread. */
  public static native void acquire(Object scope);

  /** Undoes one {@link #acquire}, on any thread. */
  public static native void release(Object scope);

  /** Makes a new buffer, which nobody has seen yet, end together with another. */
  public static native void shareScope(Buffer from, Buffer to);
}
