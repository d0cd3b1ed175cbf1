package io.gangway;

import io.gangway.internal.messages.Partitions;

/** A receive that is prepared once, and whose partitions can be used as they arrive. */
public final class PartitionedReceive extends PersistentRequest {
  private final Partitions partitions;

  PartitionedReceive(Partitions partitions) {
    super(partitions.prepared);
    this.partitions = partitions;
  }

  /**
   * Whether a partition of the latest start is in the data ({@code MPI_Parrived}). As in MPI, it is
   * true while no start is open.
   */
  public boolean hasArrived(int index) {
    return partitions.hasArrived(index);
  }
}
