package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;

/** Native memory that the collector frees, so that no buffer can outlive it. */
final class Allocation {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final AtomicLong LIVE_BYTES = new AtomicLong();
  private static volatile long collectAboveBytes = Runtime.getRuntime().maxMemory();

  private final long address;
  private final long bytes;

  Allocation(long bytes) {
    promptCollector(bytes);
    this.address = BlockPool.allocate(bytes);
    this.bytes = bytes;
    LIVE_BYTES.addAndGet(bytes);
  }

  /** The collector cannot see this memory, so prompt it, as the JDK does for direct buffers. */
  private static void promptCollector(long bytes) {
    long live = LIVE_BYTES.get();
    if (live > 0 && live + bytes > collectAboveBytes) {
      System.gc();
      collectAboveBytes = live + bytes + Runtime.getRuntime().maxMemory();
    }
  }

  long address() {
    return address;
  }

  /** Frees the memory once {@code user} is unreachable. */
  void keepFor(Object user) {
    CLEANER.register(user, this::free);
  }

  /** Keeps {@code kept} reachable for as long as {@code user} is. */
  @SuppressWarnings("ReachabilityFenceUsage") // The action only has to refer to it.
  static void keep(Object kept, Object user) {
    CLEANER.register(user, () -> Reference.reachabilityFence(kept));
  }

  private void free() {
    MemoryCalls.free(address);
    long live = LIVE_BYTES.addAndGet(-bytes);
    collectAboveBytes = Math.min(collectAboveBytes, live + Runtime.getRuntime().maxMemory());
  }
}
