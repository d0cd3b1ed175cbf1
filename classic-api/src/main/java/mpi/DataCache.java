package mpi;

import io.gangway.Data;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the {@link Data} of recent arrays and buffers. Making one allocates, and finding a
 * direct buffer's address costs a native call.
 *
 * <p>Entries are held weakly, so they keep no buffer alive. Threads share the table without a lock:
 * a race only makes an entry twice.
 */
final class DataCache {
  private static final class Entry {
    final Object buffer;
    final Data whole;
    Data latest;

    Entry(Object buffer) {
      this.buffer = buffer;
      whole = Memory.whole(buffer);
      latest = whole;
    }
  }

  private static final class Slot extends WeakReference<Entry> {
    Slot(Entry entry) {
      super(entry);
    }
  }

  private static final @Nullable Slot[] SLOTS = new Slot[4096];

  private DataCache() {}

  static Data whole(Object buffer) {
    return entry(buffer).whole;
  }

  static Data items(Object buffer, io.gangway.Datatype type, long count) {
    Entry entry = entry(buffer);
    Data data = entry.latest;
    if (data == null || data.count() != count || !data.type().equals(type)) {
      data = entry.whole.as(type, count);
      entry.latest = data;
    }
    return data;
  }

  @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
  private static Entry entry(Object buffer) {
    int index = System.identityHashCode(buffer) & (SLOTS.length - 1);
    Slot slot = SLOTS[index];
    Entry entry = slot == null ? null : slot.get();
    if (entry == null || entry.buffer != buffer) {
      entry = new Entry(buffer);
      SLOTS[index] = new Slot(entry);
    }
    return entry;
  }
}
