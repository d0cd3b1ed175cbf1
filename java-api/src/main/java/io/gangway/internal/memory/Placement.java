package io.gangway.internal.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Starts long buffers in the middle of a page. The C library starts them 16 bytes into one, and MPI
 * and the kernel copy them to and from the starts of theirs. AMD's Zen 3 takes three times as long
 * for a copy whose two ends lie that close within their pages.
 */
public final class Placement {
  private static final int PAGE_BYTES = 4096;

  /** The C library puts shorter buffers anywhere, and a page more would be a large share. */
  private static final int LONG_BYTES = 64 << 10;

  private Placement() {}

  /** How much to allocate for a buffer of this size. */
  static long padded(long bytes) {
    return bytes < LONG_BYTES ? bytes : bytes + PAGE_BYTES;
  }

  /** Where the buffer starts in such an allocation. */
  static long start(long allocation, long bytes) {
    return allocation
        + (bytes < LONG_BYTES ? 0 : Math.floorMod(PAGE_BYTES / 2 - allocation, PAGE_BYTES));
  }

  /** Zeroed room for a buffer, which {@link #buffer} cuts from it. This needs no MPI library. */
  public static ByteBuffer allocate(int bytes) {
    Allocation.collectIfGrown();
    int padded = (int) padded(bytes);
    ByteBuffer room = ByteBuffer.allocateDirect(padded < 0 ? bytes : padded);
    // The JDK frees it, but prompts a collection only when such buffers equal the largest heap.
    Allocation.track(room, bytes, () -> {});
    return room.order(ByteOrder.nativeOrder());
  }

  /** The buffer in its room, in native order. Its views keep the room alive, and not the buffer. */
  public static ByteBuffer buffer(ByteBuffer room, int bytes) {
    int offset = room.alignmentOffset(0, PAGE_BYTES);
    int skipped = (int) start(offset, bytes) - offset;
    return room.capacity() == bytes
        ? room
        : room.slice(skipped, bytes).order(ByteOrder.nativeOrder());
  }
}
