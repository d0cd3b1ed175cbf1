package io.gangway.internal.trace;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * The call ring, which all threads share. It has a lock of its own, because regions and the ends of
 * waits are recorded outside the gate, and must not wait for another thread's collective.
 */
final class CallLog implements AutoCloseable {
  private static final int SPINS = 200;

  private final AtomicBoolean held = new AtomicBoolean();
  private final Ring ring;
  private long latest;
  private int requests;
  private boolean ended;

  CallLog(Ring ring, long anchor) {
    this.ring = ring;
    latest = anchor;
  }

  /** Takes the lock, which every method but {@link #count} needs, until {@link #close}. */
  CallLog lock() {
    for (int round = 0; !held.compareAndSet(false, true); round++) {
      if (round < SPINS) {
        Thread.onSpinWait();
      } else {
        // The holder has lost its core, perhaps to this thread.
        LockSupport.parkNanos(1_000);
      }
    }
    return this;
  }

  @Override
  public void close() {
    held.setRelease(false);
  }

  /** Drops all later records. */
  void end() {
    ended = true;
  }

  /** Adds a record, and returns how many there have been. */
  long add(long time, long head, long third, long fourth, long value, long last) {
    if (!ended) {
      // Threads read the clock before they take the lock.
      latest = Math.max(latest, time);
      ring.add(latest, head, third, fourth, value, last);
    }
    return ring.count();
  }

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
    long oldest = Math.max(0, ring.count() - 2);
    for (long number = ring.count() - 1; !ended && number >= oldest; number--) {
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
