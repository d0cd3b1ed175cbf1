package mpi;

import io.gangway.Data;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.memory.Placement;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The direct buffers that {@link MPI} has allocated. A datatype with negative displacements reaches
 * from a slice back into the buffer that it was cut from, and a slice does not tell which that is.
 */
final class Allocations {
  private static final Set<Room> LIVE = ConcurrentHashMap.newKeySet();
  private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

  private static final class Room extends WeakReference<ByteBuffer> {
    final int bytes;

    Room(ByteBuffer room, int bytes) {
      super(room, COLLECTED);
      this.bytes = bytes;
    }
  }

  private Allocations() {}

  static ByteBuffer allocate(int elements, int elementBytes) {
    int most = Integer.MAX_VALUE / elementBytes;
    if (elements < 0 || elements > most) {
      throw new IllegalArgumentException(
          "a buffer holds 0 to " + most + " such elements, not " + elements);
    }
    for (Object gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
      LIVE.remove(gone);
    }
    int bytes = elements * elementBytes;
    ByteBuffer room = Placement.allocate(bytes);
    LIVE.add(new Room(room, bytes));
    return Placement.buffer(room, bytes);
  }

  /**
   * The memory from the start of the slice's allocation to the end of the slice; just the slice if
   * that is unknown.
   */
  static Data upToEndOf(Buffer slice) {
    Data own = DataCache.whole(slice);
    long start = new NativeMemory(slice).address();
    for (Room reference : LIVE) {
      ByteBuffer room = reference.get();
      ByteBuffer allocation = room == null ? null : Placement.buffer(room, reference.bytes);
      long before = allocation == null ? -1 : start - new NativeMemory(allocation).address();
      if (allocation != null && before >= 0 && before + own.byteSize() <= allocation.capacity()) {
        return DataCache.whole(allocation).slice(0, before + own.byteSize());
      }
    }
    return own;
  }
}
