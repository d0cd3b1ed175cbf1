package mpi;

import io.gangway.Data;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the {@link Data} of recent direct buffers, because finding a buffer's address costs a
 * native call.
 *
 * <p>Entries are held weakly, so they keep no buffer alive. Threads share the table without a lock:
 * a race only makes an entry twice.
 */
final class DirectBuffers {
  private static final class Entry {
    final Buffer buffer;
    final Data whole;
    Data latest;

    Entry(Buffer buffer) {
      this.buffer = buffer;
      whole = Data.of(buffer.duplicate().clear());
      latest = whole;
    }
  }

  private static final class Slot extends WeakReference<Entry> {
    Slot(Entry entry) {
      super(entry);
    }
  }

  private static final @Nullable Slot[] SLOTS = new Slot[4096];

  private DirectBuffers() {}

  static Data whole(Buffer buffer) {
    return entry(buffer).whole;
  }

  static Data items(Buffer buffer, io.gangway.Datatype type, long count) {
    Entry entry = entry(buffer);
    Data data = entry.latest;
    if (data == null || data.count() != count || !data.type().equals(type)) {
      data = entry.whole.as(type, count);
      entry.latest = data;
    }
    return data;
  }

  @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
  private static Entry entry(Buffer buffer) {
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
