package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.bridge.PartitionCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The memory of a partitioned message, which is staged partition by partition. Hold the gate. */
public final class Partitions implements Attachment {
  public final PersistentHandle prepared;

  private final boolean sends;
  private final CommHandle comm;
  private final Span data;
  private final int count;
  private final @Nullable Block stage;

  /** The partitions of this start that are ready, or that have arrived. */
  private final BitSet settled = new BitSet();

  private Partitions(boolean sends, RequestState pattern, CommHandle comm, Span data, int count) {
    this.sends = sends;
    this.comm = comm;
    this.data = data;
    this.count = count;
    stage = Staging.stageIfNeeded(data, false);
    pattern.attachment = this;
    prepared = new PersistentHandle(pattern, 0);
    comm.retain();
    data.type.retain();
  }

  public static Partitions prepare(
      boolean sends, CommHandle comm, Span given, int count, int peer, int tag) {
    String operation = sends ? "MPI_Psend_init" : "MPI_Precv_init";
    try (Call call = Call.open(operation)) {
      Vendor.load().require(Feature.PARTITIONED_COMMUNICATION, operation);
      // The receiver may use no wildcards either.
      long on = comm.checkSend(operation, peer, tag);
      given.type.live(call);
      Span data = withoutGaps(given);
      if (!sends) {
        data.requireWritable(operation);
      }
      if (count < 1 || given.count % count != 0) {
        throw call.refuse(ErrorClass.COUNT, given + " cannot have " + count + " equal partitions");
      }
      // These can be neither cancelled nor shorter than expected, so their status says nothing.
      RequestState pattern =
          new RequestState(operation, RequestState.Kind.OTHER, comm, peer, tag, data.bytes);
      Partitions made = new Partitions(sends, pattern, comm, data, count);
      long address = Staging.address(data, made.stage);
      long items = data.count / count;
      if (peer != Ranks.NO_RANK) {
        made.prepared.init(
            () ->
                PartitionCalls.init(sends, address, count, items, data.type.handle, peer, tag, on),
            Quirk.PARTITIONS_DO_NOT_RESTART.applies());
      }
      return made;
    }
  }

  /** Open MPI 5.0 places partitions by their type's size and not by its extent. */
  private static Span withoutGaps(Span data) {
    TypeHandle element = data.type.element;
    return data.type.map.gapless
        ? data
        : Compaction.as(data, element != null && element.map.gapless ? element : TypeHandle.BYTE);
  }

  private void requireIndex(Call call, int index) {
    if (index < 0 || index >= count) {
      throw call.refuse(
          ErrorClass.ARGUMENT, "there is no partition " + index + ": use 0 to " + (count - 1));
    }
  }

  /** Copies a partition to or from its stage, once in each start. */
  private void settle(int index) {
    long bytes = data.bytes / count;
    if (stage != null && bytes > 0) {
      Staging.copy(sends, data, stage, index * (data.count / count), bytes);
    }
    settled.set(index);
  }

  @Override
  public void refill() {
    settled.clear();
  }

  @Override
  public void succeeded(long received) {
    if (sends) {
      comm.countSent(prepared.pattern.peer, data.bytes);
      return;
    }
    for (int i = settled.nextClearBit(0); i < count; i = settled.nextClearBit(i)) {
      settle(i);
    }
    comm.countReceived(prepared.pattern.peer, data.bytes);
  }

  @Override
  public void release() {
    Staging.finish(data, stage, 0);
    data.type.release();
    comm.release();
  }

  public boolean hasArrived(int index) {
    try (Call call = Call.open("MPI_Parrived")) {
      prepared.live(call);
      requireIndex(call, index);
      if (!prepared.isActive() || settled.get(index)) {
        return true;
      }
      if (Quirk.PARTITIONS_ARRIVE_EARLY.applies()) {
        OpenRequests.poll(1);
        return !prepared.isActive();
      }
      if (call.ask(out -> PartitionCalls.arrived(prepared.handle, index, out)).asInt() != 0) {
        settle(index);
      }
      return settled.get(index);
    }
  }

  public void ready(int... indices) {
    int[] chosen = indices.clone();
    try (Call call = Call.open("MPI_Pready")) {
      prepared.live(call);
      if (prepared.handle != 0 && !prepared.isActive()) {
        throw call.refuse(ErrorClass.REQUEST, "start " + prepared + " first");
      }
      BitSet listed = new BitSet();
      for (int index : chosen) {
        requireIndex(call, index);
        if (settled.get(index) || listed.get(index)) {
          throw call.refuse(ErrorClass.ARGUMENT, "partition " + index + " is ready already");
        }
        listed.set(index);
      }
      for (int i = 0; i < chosen.length && prepared.handle != 0; i++) {
        settle(chosen[i]);
        call.check(PartitionCalls.ready(chosen[i], prepared.handle));
      }
      Activity.stir();
    }
  }

  public void readyRange(int first, int last) {
    try (Call call = Call.open("MPI_Pready_range")) {
      requireIndex(call, first);
      requireIndex(call, last);
      if (last < first) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "the range " + first + " to " + last + " is reversed");
      }
      ready(IntStream.rangeClosed(first, last).toArray());
    }
  }
}
