package io.gangway.internal.memory;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Native memory that ends when its user is unreachable, so that no buffer can outlive it.
 *
 * <p>The collector cannot see this memory, and a program that makes little other garbage may never
 * run it. So growth prompts a collection. The growth allowed is in proportion to the heap, which
 * sets a collection's cost, and to the native memory that the program is known to hold.
 */
public final class Allocation extends PhantomReference<Object> {
  private static final long LEAST_GROWTH_BYTES = 64L << 20;

  /** About what the records of one allocation take, so that many small ones count too. */
  private static final long RECORD_BYTES = 256;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Allocation> ALL = ConcurrentHashMap.newKeySet();
  private static final AtomicLong TOTAL_BYTES = new AtomicLong();

  /** The lowest total since the last prompted collection. */
  private static final AtomicLong HELD_BYTES = new AtomicLong();

  private final Cleaner.Cleanable end;
  private final boolean keepsAnother;

  private Allocation(Object user, long bytes, boolean keepsAnother, Runnable free) {
    super(user, null);
    this.keepsAnother = keepsAnother;
    try {
      end =
          CLEANER.register(
              user,
              () -> {
                free.run();
                ALL.remove(this);
                HELD_BYTES.accumulateAndGet(
                    TOTAL_BYTES.addAndGet(-bytes - RECORD_BYTES), Math::min);
              });
      TOTAL_BYTES.addAndGet(bytes + RECORD_BYTES);
      ALL.add(this);
    } finally {
      Reference.reachabilityFence(user);
    }
  }

  /** Counts the memory until {@code user} is unreachable, and then frees it, on any thread. */
  public static void track(Object user, long bytes, Runnable free) {
    new Allocation(user, bytes, false, free);
  }

  /** Keeps {@code kept} reachable for as long as {@code user} is. */
  @SuppressWarnings("ReachabilityFenceUsage") // The action only has to refer to it.
  static void keep(Object kept, Object user) {
    new Allocation(user, 0, true, () -> Reference.reachabilityFence(kept));
  }

  /** Frees what has become garbage, if there may be much of it. Call it before allocating. */
  public static void collectIfGrown() {
    if (hasGrown()) {
      synchronized (ALL) {
        if (hasGrown()) {
          collect();
        }
      }
    }
  }

  private static boolean hasGrown() {
    long held = HELD_BYTES.get();
    long growth = TOTAL_BYTES.get() - held;
    Runtime heap = Runtime.getRuntime();
    return growth > Math.max(LEAST_GROWTH_BYTES, held)
        && growth > heap.totalMemory() - heap.freeMemory();
  }

  /** The cleaner's thread may be slow to get a core, so this one does its work. */
  private static void collect() {
    // What a dropped buffer kept reachable becomes garbage only in a second collection.
    int passes = ALL.stream().anyMatch(allocation -> allocation.keepsAnother) ? 2 : 1;
    for (int pass = 0; pass < passes; pass++) {
      System.gc();
      for (Allocation allocation : ALL) {
        if (allocation.refersTo(null)) {
          allocation.end.clean();
        }
      }
    }
    HELD_BYTES.set(TOTAL_BYTES.get());
  }
}
