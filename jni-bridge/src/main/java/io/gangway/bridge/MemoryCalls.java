package io.gangway.bridge;

import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Native memory ({@code memory.c}). */
public final class MemoryCalls {
  private MemoryCalls() {}

  /** Returns zeroed memory, or 0 if there is none. */
  public static native long allocate(long bytes);

  /** Frees what {@link #allocate} returned. */
  public static native void free(long address);

  /** Copies between regions that do not overlap. */
  public static native void copy(long from, long to, long bytes);

  /** Whether two regions hold the same bytes. */
  public static native boolean equal(long first, long second, long bytes);

  /** The address of a direct buffer's element 0. */
  public static native long addressOf(Buffer buffer);

  /** A buffer over memory that it does not own. */
  public static native ByteBuffer view(long address, int bytes);
}
