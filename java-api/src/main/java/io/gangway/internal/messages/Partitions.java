package io.gangway.internal.messages;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Library;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.bridge.PartitionCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.collectives.CollectiveQuirks;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.Staging;
import java.util.BitSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The memory of a partitioned message, which is staged partition by partition. Hold the gate. */
public final class Partitions implements Attachment {
  /** Makes either side's request. */
  public interface Factory<T> {
    T make(Request pattern, long handle, Partitions partitions);
  }

  private final boolean sends;
  private final Request pattern;
  private final Communicator comm;
  private final Data data;
  private final int count;
  private final @Nullable Block stage;

  /** The partitions of this start that are ready, or that have arrived. */
  private final BitSet settled = new BitSet();

  private @Nullable Runnable beforeRestart;

  private Partitions(boolean sends, Request pattern, Communicator comm, Data data, int count) {
    this.sends = sends;
    this.pattern = pattern;
    this.comm = comm;
    this.data = data;
    this.count = count;
    this.stage = Staging.stageIfNeeded(data, false);
    comm.retain();
    data.type.retain();
  }

  public static <T extends PersistentRequest> T prepare(
      boolean sends,
      Communicator comm,
      Data given,
      int count,
      int peer,
      int tag,
      Factory<T> factory) {
    String operation = sends ? "MPI_Psend_init" : "MPI_Precv_init";
    try (Call call = Call.open(operation)) {
      Library.load().require(Feature.PARTITIONED_COMMUNICATION, operation);
      // The receiver may use no wildcards either.
      long on = comm.checkSend(operation, peer, tag);
      given.type.live(call);
      Data data = withoutGaps(given);
      long type = data.type.handle;
      if (!sends) {
        data.requireWritable(operation);
      }
      if (count < 1 || given.count % count != 0) {
        throw call.refuse(ErrorClass.COUNT, given + " cannot have " + count + " equal partitions");
      }
      // These can be neither cancelled nor shorter than expected, so their status says nothing.
      Request pattern = new Request(operation, Request.Kind.OTHER);
      pattern.address(comm, peer, tag, data.bytes);
      Partitions partitions = new Partitions(sends, pattern, comm, data, count);
      pattern.attachment = partitions;
      long address = Staging.address(data, partitions.stage);
      LongSupplier init =
          () -> PartitionCalls.init(sends, address, count, data.count / count, type, peer, tag, on);
      long result = peer == Communicator.NO_RANK ? 0 : init.getAsLong();
      if (result < 0) {
        partitions.release();
      }
      T made = factory.make(pattern, Errors.result(result, operation), partitions);
      if (CollectiveQuirks.failsToRestartPartitions()) {
        partitions.beforeRestart =
            () -> {
              long old = made.handle;
              made.handle = Errors.result(init.getAsLong(), operation);
              Errors.check(RequestCalls.free(old), operation);
            };
      }
      return made;
    }
  }

  /** Open MPI 5.0 places partitions by their type's size and not by its extent. */
  private static Data withoutGaps(Data data) {
    Datatype element = data.type.element;
    return data.type.map.gapless
        ? data
        : Compaction.as(data, element != null && element.map.gapless ? element : Datatype.BYTE);
  }

  public void requireIndex(Call call, int index) {
    if (index < 0 || index >= count) {
      throw call.refuse(
          ErrorClass.ARGUMENT, "there is no partition " + index + ": use 0 to " + (count - 1));
    }
  }

  public boolean isSettled(int index) {
    return settled.get(index);
  }

  /** Copies a partition to or from its stage, once in each start. */
  public void settle(int index) {
    settled.set(index);
    if (stage == null) {
      return;
    }
    long items = data.count / count;
    long bytes = data.bytes / count;
    if (!sends) {
      Staging.copyOut(data, stage, index * items, bytes);
    } else if (bytes > 0) {
      Staging.copyIn(data, stage, index * items, bytes);
    }
  }

  @Override
  public void refill() {
    if (beforeRestart != null && !settled.isEmpty()) {
      beforeRestart.run();
    }
    settled.clear();
  }

  @Override
  public void succeeded(Status status) {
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
}
