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
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The memory of a partitioned message, which is staged partition by partition. Hold the gate. */
public final class Partitions implements Attachment {

  private final boolean sends;
  private final RequestState pattern;
  private final CommHandle comm;
  private final Span data;
  private final int count;
  private final @Nullable Block stage;

  /** The partitions of this start that are ready, or that have arrived. */
  private final BitSet settled = new BitSet();

  private @Nullable PersistentHandle prepared;

  private Partitions(boolean sends, RequestState pattern, CommHandle comm, Span data, int count) {
    this.sends = sends;
    this.pattern = pattern;
    this.comm = comm;
    this.data = data;
    this.count = count;
    this.stage = Staging.stageIfNeeded(data, false);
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
      long type = data.type.handle;
      if (!sends) {
        data.requireWritable(operation);
      }
      if (count < 1 || given.count % count != 0) {
        throw call.refuse(ErrorClass.COUNT, given + " cannot have " + count + " equal partitions");
      }
      // These can be neither cancelled nor shorter than expected, so their status says nothing.
      RequestState pattern =
          new RequestState(operation, RequestState.Kind.OTHER, comm, peer, tag, data.bytes);
      Partitions partitions = new Partitions(sends, pattern, comm, data, count);
      pattern.attachment = partitions;
      long address = Staging.address(data, partitions.stage);
      LongSupplier init =
          () -> PartitionCalls.init(sends, address, count, data.count / count, type, peer, tag, on);
      long result = peer == Ranks.NO_RANK ? 0 : init.getAsLong();
      if (result < 0) {
        partitions.release();
      }
      PersistentHandle made = new PersistentHandle(pattern, Errors.result(result, operation));
      partitions.prepared = made;
      if (Quirk.PARTITIONS_DO_NOT_RESTART.applies()) {
        made.renewForEachStart(init);
      }
      return partitions;
    }
  }

  /** Open MPI 5.0 places partitions by their type's size and not by its extent. */
  private static Span withoutGaps(Span data) {
    TypeHandle element = data.type.element;
    return data.type.map.gapless
        ? data
        : Compaction.as(data, element != null && element.map.gapless ? element : TypeHandle.BYTE);
  }

  void requireIndex(Call call, int index) {
    if (index < 0 || index >= count) {
      throw call.refuse(
          ErrorClass.ARGUMENT, "there is no partition " + index + ": use 0 to " + (count - 1));
    }
  }

  boolean isSettled(int index) {
    return settled.get(index);
  }

  /** Copies a partition to or from its stage, once in each start. */
  void settle(int index) {
    long items = data.count / count;
    long bytes = data.bytes / count;
    if (stage != null && !sends) {
      Staging.copyOut(data, stage, index * items, bytes);
    } else if (stage != null && bytes > 0) {
      Staging.copyIn(data, stage, index * items, bytes);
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
      comm.countSent(pattern.peer, data.bytes);
      return;
    }
    for (int i = settled.nextClearBit(0); i < count; i = settled.nextClearBit(i)) {
      settle(i);
    }
    comm.countReceived(pattern.peer, data.bytes);
  }

  @Override
  public void release() {
    Staging.finish(data, stage, 0);
    data.type.release();
    comm.release();
  }

  public PersistentHandle prepared() {
    return Objects.requireNonNull(prepared);
  }

  public boolean hasArrived(int index) {
    try (Call call = Call.open("MPI_Parrived")) {
      prepared().live(call);
      requireIndex(call, index);
      if (!prepared().isActive() || isSettled(index)) {
        return true;
      }
      if (Quirk.PARTITIONS_ARRIVE_EARLY.applies()) {
        OpenRequests.poll(1);
        return !prepared().isActive();
      }
      Block arrived = call.out();
      call.check(PartitionCalls.arrived(prepared().handle, index, arrived.address()));
      if (arrived.asInt() != 0) {
        settle(index);
      }
      return arrived.asInt() != 0;
    }
  }

  public void ready(int... indices) {
    int[] chosen = indices.clone();
    try (Call call = Call.open("MPI_Pready")) {
      prepared().live(call);
      if (prepared().handle != 0 && !prepared().isActive()) {
        throw call.refuse(ErrorClass.REQUEST, "start " + prepared() + " first");
      }
      BitSet listed = new BitSet();
      for (int index : chosen) {
        requireIndex(call, index);
        if (isSettled(index) || listed.get(index)) {
          throw call.refuse(ErrorClass.ARGUMENT, "partition " + index + " is ready already");
        }
        listed.set(index);
      }
      for (int i = 0; i < chosen.length && prepared().handle != 0; i++) {
        settle(chosen[i]);
        call.check(PartitionCalls.ready(chosen[i], prepared().handle));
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
