package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Memory from {@code MPI_Alloc_mem}. Java touches it only under the open gate, since it may vanish
 * when MPI finishes. The collector may not call MPI, so allocating frees what has become garbage.
 */
public final class LibraryMemory {
  private static final long LEAST_SLACK_BYTES = 64L << 20;

  private static final ReferenceQueue<NativeMemory> GARBAGE = new ReferenceQueue<>();

  private static final class Allocation extends PhantomReference<NativeMemory> {
    final long address;
    final long bytes;

    Allocation(NativeMemory user, long address, long bytes) {
      super(user, GARBAGE);
      this.address = address;
      this.bytes = bytes;
    }
  }

  /** By address. Changed under the gate. */
  private static final Map<Long, Allocation> LIVE = new ConcurrentHashMap<>();

  private static long liveBytes;
  private static long collectAboveBytes = LEAST_SLACK_BYTES;

  private LibraryMemory() {}

  static NativeMemory allocate(long bytes) {
    try (Call call = Call.open("MPI_Alloc_mem")) {
      while (GARBAGE.poll() instanceof Allocation garbage) {
        free(call, garbage);
      }
      if (liveBytes > 0 && bytes > collectAboveBytes - liveBytes) {
        // The collector cannot see this memory, so prompt it, as the JDK does for direct buffers.
        System.gc();
        freeGarbage(call);
        collectAboveBytes = 2 * liveBytes + LEAST_SLACK_BYTES;
      }
      long size = Math.max(bytes, 1);
      long address =
          call.ask(out -> DatatypeCalls.allocate(size, Constants.INFO_NULL, out)).asLong();
      NativeMemory memory = new NativeMemory(MemoryCalls.view(address, 1));
      LIVE.put(address, new Allocation(memory, address, bytes));
      liveBytes += bytes;
      return memory;
    }
  }

  /** The queue fills only some time after a collection, so this looks at each allocation. */
  private static void freeGarbage(Call call) {
    for (Allocation allocation : LIVE.values()) {
      if (allocation.refersTo(null)) {
        free(call, allocation);
      }
    }
  }

  private static void free(Call call, Allocation allocation) {
    if (LIVE.remove(allocation.address, allocation)) {
      liveBytes -= allocation.bytes;
      call.check(DatatypeCalls.deallocate(allocation.address));
    }
  }

  /** Throws if the memory is the library's, which no buffer may view. */
  public static void requireOurs(String operation, NativeMemory memory) {
    if (!LIVE.isEmpty() && LIVE.containsKey(memory.address())) {
      throw Errors.refuse(
          operation,
          ErrorClass.BUFFER,
          "a buffer could outlive the library's memory: reach it with Data.copyTo");
    }
  }
}
