package io.gangway.internal.windows;

import io.gangway.internal.memory.Block;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The local memory of a window's unfinished accesses, by target. Being listed here keeps it alive,
 * and staged results are copied back as they complete. Entries are reused. Hold the gate.
 */
@SuppressWarnings("ReferenceEquality") // The same data needs no second entry.
final class PendingAccesses {
  private static final int NONE = -1;

  /** The most pieces of local memory in one access, which a compare-and-swap has. */
  private static final int MOST_PIECES = 3;

  private static final class Entry {
    Span data = Span.empty();
    @Nullable Block stage;
    boolean receives;
    long serial;
  }

  /** By target, the entries. The first {@link #lengths} are in use, oldest first. */
  private final List<List<Entry>> queues;

  private final int[] lengths;

  /** The targets that have had entries since all were last complete. */
  private final BitSet accessed;

  private long serial;

  /** The sum of the lengths, which is quicker to reach than one of them. */
  private int queued;

  // One access to native memory needs no queue. Its data outlasts a flush, since a loop tends to
  // use the same again, and storing a reference costs G1 a fence.
  private Span latest = Span.empty();
  private int latestTarget = NONE;
  private long latestSerial;

  PendingAccesses(int ranks) {
    queues = new ArrayList<>(Collections.nCopies(ranks, List.of()));
    lengths = new int[ranks];
    accessed = new BitSet(ranks);
  }

  /** Names the accesses so far, since other threads may add more during a synchronisation. */
  long mark() {
    return serial;
  }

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

  /** Makes sure that adding the memory of one access allocates nothing. */
  void reserve(int target) {
    reserve(target, MOST_PIECES);
  }

  private void reserve(int target, int entries) {
    if (queues.get(target).isEmpty()) {
      queues.set(target, new ArrayList<>());
    }
    while (queues.get(target).size() < lengths[target] + entries) {
      queues.get(target).add(new Entry());
    }
  }

  private void enqueue(int target, Span data, @Nullable Block stage, boolean receives) {
    reserve(target, 1);
    List<Entry> queue = queues.get(target);
    Entry entry = lengths[target] == 0 ? null : queue.get(lengths[target] - 1);
    if (entry == null || entry.data != data || entry.stage != null || stage != null) {
      entry = queue.get(lengths[target]++);
      queued++;
      entry.data = data;
      entry.stage = stage;
      entry.receives = receives;
      accessed.set(target);
    }
    entry.serial = ++serial;
  }

  /** The accesses to a target up to a {@link #mark} have completed here. */
  void complete(int target, long mark) {
    if (target == latestTarget && latestSerial <= mark) {
      latestTarget = NONE;
    }
    if (queued > 0) {
      dequeue(target, mark);
    }
  }

  @SuppressWarnings("NullAway") // The data of an entry that is not in use is never read.
  private void dequeue(int target, long mark) {
    List<Entry> queue = queues.get(target);
    int done = 0;
    for (; done < lengths[target] && queue.get(done).serial <= mark; done++) {
      Entry entry = queue.get(done);
      Staging.finish(entry.data, entry.stage, entry.receives ? entry.data.bytes : 0);
      entry.data = null;
      entry.stage = null;
    }
    if (done < lengths[target]) {
      Collections.rotate(queue.subList(0, lengths[target]), -done);
    }
    lengths[target] -= done;
    queued -= done;
  }

  /** The accesses to all targets up to a {@link #mark} have completed here. */
  void completeAll(long mark) {
    if (latestSerial <= mark) {
      latestTarget = NONE;
    }
    for (int rank = accessed.nextSetBit(0); rank >= 0; rank = accessed.nextSetBit(rank + 1)) {
      dequeue(rank, mark);
      accessed.set(rank, lengths[rank] > 0);
    }
    forgetLatest();
  }

  /** Lets go of the latest data, if its access has completed. */
  void forgetLatest() {
    if (latestTarget == NONE) {
      latest = Span.empty();
    }
  }
}
