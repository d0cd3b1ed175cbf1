package io.gangway.internal.trace;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The call ring, which all threads share. It has a lock of its own, because regions and the ends of
 * waits are recorded outside the gate, and must not wait for another thread's collective.
 */
final class CallLog {
  private static final int FREE = 0;
  private static final int HELD = 1;
  private static final int CLOSED = 2;
  private static final int SPINS = 200;

  private final AtomicInteger state = new AtomicInteger();
  private final Ring ring;
  private long latest;
  private int requests;

  CallLog(Ring ring, long anchor) {
    this.ring = ring;
    latest = anchor;
  }

  /** Takes the lock, which every other method needs, unless the log is closed. */
  boolean lock() {
    return state.compareAndSet(FREE, HELD) || contend();
  }

  void unlock() {
    state.setRelease(FREE);
  }

  /** Gives up the lock for good. */
  void close() {
    state.set(CLOSED);
  }

  private boolean contend() {
    for (int round = 0; !state.compareAndSet(FREE, HELD); round++) {
      if (state.get() == CLOSED) {
        return false;
      }
      if (round < SPINS) {
        Thread.onSpinWait();
      } else {
        // The holder has lost its core, perhaps to this thread.
        LockSupport.parkNanos(1_000);
      }
    }
    return true;
  }

  void add(long time, long head, long third, long fourth, long value, long last) {
    // Threads read the clock before they take the lock.
    latest = Math.max(latest, time);
    ring.add(latest, head, third, fourth, value, last);
  }

  /** How many records there have been. */
  long count() {
    return ring.count();
  }

  int newRequest() {
    requests = requests == Integer.MAX_VALUE ? 1 : requests + 1;
    return requests;
  }

  /** Counts a poll or step into a recent record of its type and thread, or else begins one. */
  void addRepeated(long head, long from, long until, long longestGap) {
    ByteBuffer memory = ring.memory;
    for (long number = ring.count() - 1; number >= Math.max(0, ring.count() - 2); number--) {
      int at = ring.offsetOf(number);
      int repeats = memory.getInt(at + Ring.SEQUENCE);
      if (memory.getInt(at + Ring.HEAD) == (int) head
          && from - memory.getLong(at + Ring.VALUE) <= longestGap
          && repeats < Integer.MAX_VALUE) {
        memory.putLong(at + Ring.VALUE, until);
        VarHandle.releaseFence();
        memory.putInt(at + Ring.SEQUENCE, repeats + 1);
        return;
      }
    }
    add(from, head, 0, 0, Math.max(latest, until), 1);
  }
}
