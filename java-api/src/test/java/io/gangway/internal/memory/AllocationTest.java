package io.gangway.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The sizes that these tests claim dwarf the heap, and no memory stands behind them. */
class AllocationTest {
  private static final long TERABYTE = 1L << 40;

  private final AtomicInteger live = new AtomicInteger();

  private Object allocate() {
    Allocation.collectIfGrown();
    Object user = new Object();
    live.incrementAndGet();
    Allocation.track(user, TERABYTE, live::decrementAndGet);
    return user;
  }

  @Test
  void garbageStaysInProportionToWhatIsHeld() {
    List<Object> held = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Object user = allocate();
      if (i % 10 == 0) {
        held.add(user);
      }
      // The cleaner's thread may be in the middle of one, and the latest is not yet counted.
      assertThat(live.get()).isBetween(held.size(), 2 * (held.size() + 2) + 1);
    }
    Reference.reachabilityFence(held);
  }

  @Test
  void aKeptObjectLastsAsLongAsItsUser() {
    Object user = new Object();
    WeakReference<Object> kept = keptBy(user);
    for (int i = 0; i < 30; i++) {
      allocate();
    }
    assertThat(kept.refersTo(null)).isFalse();
    Reference.reachabilityFence(user);
  }

  private static WeakReference<Object> keptBy(Object user) {
    Object kept = new Object();
    Allocation.keep(kept, user);
    return new WeakReference<>(kept);
  }
}
