package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Allocation;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Memory from {@code MPI_Alloc_mem}. Java touches it only under the open gate, since it may vanish
 * when MPI finishes. The collector may not call MPI, so allocating frees what has become garbage.
 */
public final class LibraryMemory {
  private static final Set<Long> LIVE = ConcurrentHashMap.newKeySet();
  private static final Queue<Long> GARBAGE = new ConcurrentLinkedQueue<>();

  private LibraryMemory() {}

  static NativeMemory allocate(long bytes) {
    Allocation.collectIfGrown();
    try (Call call = Call.open("MPI_Alloc_mem")) {
      for (Long garbage = GARBAGE.poll(); garbage != null; garbage = GARBAGE.poll()) {
        LIVE.remove(garbage);
        call.check(DatatypeCalls.deallocate(garbage));
      }
      long size = Math.max(bytes, 1);
      long address =
          call.ask(out -> DatatypeCalls.allocate(size, Constants.INFO_NULL, out)).asLong();
      NativeMemory memory = new NativeMemory(MemoryCalls.view(address, 1));
      LIVE.add(address);
      Allocation.track(memory, bytes, () -> GARBAGE.add(address));
      return memory;
    }
  }

  /** Throws if the memory is the library's, which no buffer may view. */
  public static void requireOurs(String operation, NativeMemory memory) {
    if (!LIVE.isEmpty() && LIVE.contains(memory.address())) {
      String reason = "a buffer could outlive the library's memory: reach it with Data.copyTo";
      throw Errors.refuse(operation, ErrorClass.BUFFER, reason);
    }
  }
}
