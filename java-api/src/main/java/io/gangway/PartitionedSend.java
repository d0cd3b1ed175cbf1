package io.gangway;

import io.gangway.bridge.PartitionCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Call;
import io.gangway.internal.messages.Partitions;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * A send that is prepared once and filled part by part. After each {@link #start}, declare every
 * partition ready, from any threads; only then can that start's request finish.
 */
public final class PartitionedSend extends PersistentRequest {
  private final Partitions partitions;

  public PartitionedSend(Request pattern, long handle, Partitions partitions) {
    super(pattern, handle);
    this.partitions = partitions;
  }

  /**
   * Lets these partitions go ({@code MPI_Pready}, {@code MPI_Pready_list}). Leave them alone now.
   */
  public void ready(int... indices) {
    int[] chosen = indices.clone();
    try (Call call = Call.open("MPI_Pready")) {
      live(call);
      if (handle != 0 && active() == null) {
        throw call.refuse(ErrorClass.REQUEST, "start " + this + " first");
      }
      BitSet listed = new BitSet();
      for (int index : chosen) {
        partitions.requireIndex(call, index);
        if (partitions.isSettled(index) || listed.get(index)) {
          throw call.refuse(ErrorClass.ARGUMENT, "partition " + index + " is ready already");
        }
        listed.set(index);
      }
      for (int i = 0; i < chosen.length && handle != 0; i++) {
        partitions.settle(chosen[i]);
        call.check(PartitionCalls.ready(chosen[i], handle));
      }
      Activity.stir();
    }
  }

  /**
   * Lets the partitions from {@code first} to {@code last}, inclusive, go ({@code
   * MPI_Pready_range}).
   */
  public void readyRange(int first, int last) {
    try (Call call = Call.open("MPI_Pready_range")) {
      partitions.requireIndex(call, first);
      partitions.requireIndex(call, last);
      if (last < first) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "the range " + first + " to " + last + " is reversed");
      }
      ready(IntStream.rangeClosed(first, last).toArray());
    }
  }
}
