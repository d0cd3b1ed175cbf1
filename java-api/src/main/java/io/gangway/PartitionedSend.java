package io.gangway;

import io.gangway.internal.messages.Partitions;

/**
 * A send that is prepared once and filled part by part. After each {@link #start}, declare every
 * partition ready, from any threads; only then can that start's request finish.
 */
public final class PartitionedSend extends PersistentRequest {
  private final Partitions partitions;

  PartitionedSend(Partitions partitions) {
    super(partitions.prepared);
    this.partitions = partitions;
  }

  /** Lets these partitions go ({@code MPI_Pready}, {@code MPI_Pready_list}): leave them alone. */
  public void ready(int... indices) {
    partitions.ready(indices);
  }

  /** Lets partitions {@code first} to {@code last}, inclusive, go ({@code MPI_Pready_range}). */
  public void readyRange(int first, int last) {
    partitions.readyRange(first, last);
  }
}
