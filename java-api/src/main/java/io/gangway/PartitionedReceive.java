package io.gangway;

import io.gangway.bridge.PartitionCalls;
import io.gangway.internal.collectives.CollectiveQuirks;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.Partitions;

/** A receive that is prepared once, and whose partitions can be used as they arrive. */
public final class PartitionedReceive extends PersistentRequest {
  private final Partitions partitions;

  public PartitionedReceive(Request pattern, long handle, Partitions partitions) {
    super(pattern, handle);
    this.partitions = partitions;
  }

  /**
   * Whether a partition of the latest start is in the data ({@code MPI_Parrived}). As in MPI, it is
   * true while no start is open.
   */
  public boolean hasArrived(int index) {
    try (Call call = Call.open("MPI_Parrived")) {
      live(call);
      partitions.requireIndex(call, index);
      if (active() == null || partitions.isSettled(index)) {
        return true;
      }
      if (CollectiveQuirks.reportsPartitionsEarly()) {
        OpenRequests.poll(1);
        return active() == null;
      }
      Block arrived = call.out();
      call.check(PartitionCalls.arrived(handle, index, arrived.address()));
      if (arrived.asInt() != 0) {
        partitions.settle(index);
      }
      return arrived.asInt() != 0;
    }
  }
}
