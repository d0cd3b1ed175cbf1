package io.gangway.internal.windows;

import io.gangway.internal.memory.Block;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * The local memory of a window's unfinished accesses, by target. Being listed here keeps it alive,
 * and staged results are copied back as they complete. Entries are reused. Hold the gate.
 */
final class PendingAccesses {
  private static final int NONE = -1;

  private static final class Entry {
    Span data = Span.empty();
    @Nullable Block stage;
    boolean receives;
    long serial;
  }

  private static final class Queue {
    Entry[] entries = {new Entry()};
    int size;
    boolean listed;
  }

  private final @Nullable Queue[] queues;

  /** The targets that have been accessed since all were last complete. */
  private final int[] accessed;

  private int accessedCount;
  private long serial;

  // One access to native memory needs no queue. Its data outlasts a flush, since a loop tends to
  // use
  // the same again, and storing a reference costs G1 a fence.
  private Span latest = Span.empty();
  private int latestTarget = NONE;
  private long latestSerial;

  PendingAccesses(int ranks) {
    queues = new Queue[ranks];
    accessed = new int[ranks];
  }

  /** Names the accesses so far, since other threads may add more during a synchronisation. */
  long mark() {
    return serial;
  }

  @SuppressWarnings("ReferenceEquality") // The same data needs no second entry.
  void add(int target, Span data, @Nullable Block stage, boolean receives) {
    if (stage == null
        && (latestTarget == NONE || (latestTarget == target && latest == data))
        && data.bytes > 0) {
      if (latest != data) {
        latest = data;
      }
      latestTarget = target;
      latestSerial = ++serial;
    } else if (stage != null || data.bytes > 0) {
      enqueue(target, data, stage, receives);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The same data needs no second entry.
  private void enqueue(int target, Span data, @Nullable Block stage, boolean receives) {
    Queue queue = queues[target];
    if (queue == null || !queue.listed) {
      queue = list(target);
    }
    int size = queue.size;
    if (stage == null && size > 0) {
      Entry last = queue.entries[size - 1];
      if (last.data == data && last.stage == null) {
        last.serial = ++serial;
        return;
      }
    }
    if (size == queue.entries.length) {
      Entry[] old = queue.entries;
      queue.entries = new Entry[2 * size];
      Arrays.setAll(queue.entries, i -> i < old.length ? old[i] : new Entry());
    }
    Entry entry = queue.entries[queue.size++];
    entry.data = data;
    if (stage != null) {
      entry.stage = stage;
      entry.receives = receives;
    }
    entry.serial = ++serial;
  }

  private Queue list(int target) {
    Queue queue = queues[target];
    if (queue == null) {
      queue = new Queue();
      queues[target] = queue;
    }
    queue.listed = true;
    accessed[accessedCount++] = target;
    return queue;
  }

  /** The accesses to a target up to a {@link #mark} have completed here. */
  void complete(int target, long mark) {
    if (target == latestTarget && latestSerial <= mark) {
      latestTarget = NONE;
    }
    Queue queue = accessedCount == 0 ? null : queues[target];
    if (queue != null) {
      dequeue(queue, mark);
    }
  }

  /** Lets go of the latest data, if its access has completed. */
  void forgetLatest() {
    if (latestTarget == NONE) {
      latest = Span.empty();
    }
  }

  @SuppressWarnings("NullAway") // Entries past the size are never read.
  private static void dequeue(Queue queue, long mark) {
    int done = 0;
    for (; done < queue.size && queue.entries[done].serial <= mark; done++) {
      Entry entry = queue.entries[done];
      if (entry.stage != null) {
        Staging.finish(entry.data, entry.stage, entry.receives ? entry.data.bytes : 0);
        entry.stage = null;
      }
      entry.data = null;
    }
    if (done < queue.size) {
      Collections.rotate(Arrays.asList(queue.entries).subList(0, queue.size), -done);
    }
    queue.size -= done;
  }

  /** The accesses to all targets up to a {@link #mark} have completed here. */
  void completeAll(long mark) {
    if (latestSerial <= mark) {
      latestTarget = NONE;
    }
    forgetLatest();
    int left = 0;
    for (int i = 0; i < accessedCount; i++) {
      int target = accessed[i];
      complete(target, mark);
      Queue queue = queues[target];
      if (queue != null && queue.size == 0) {
        queue.listed = false;
      } else {
        accessed[left++] = target;
      }
    }
    accessedCount = left;
  }
}
