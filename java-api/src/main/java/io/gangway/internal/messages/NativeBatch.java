package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Staging;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Persistent messages that the shim starts and tests as one request ({@code batches.c}). Its block
 * holds the count, how many are open, an outcome for each, and room for MPI's list. Hold the gate.
 */
final class NativeBatch implements Attachment {
  /** Marks a handle as a batch's address, as in {@code batches.h}. */
  private static final long MARK = 1L << 62;

  private static final int HEAD_WORDS = 2;
  private static final int WORDS = Outcomes.BYTES / Long.BYTES;

  private final PersistentMessage[] members;

  /** The members that have a real peer, and each one's index among all. */
  private final PersistentMessage[] messages;

  private final int[] indices;
  private final int[] worldRanks;
  private final PersistentMessage[] stagedSends;
  private final Block block;
  private final long[] records;
  private final long largest;
  private boolean running;
  private boolean broken;
  private boolean closed;

  NativeBatch(PersistentMessage[] members) {
    this.members = members;
    indices = IntStream.range(0, members.length).filter(i -> members[i].handle != 0).toArray();
    messages = Arrays.stream(indices).mapToObj(i -> members[i]).toArray(PersistentMessage[]::new);
    worldRanks =
        Arrays.stream(messages)
            .mapToInt(one -> one.pattern.peer < 0 ? -1 : one.comm.worldRank(one.pattern.peer))
            .toArray();
    stagedSends =
        Arrays.stream(messages)
            .filter(one -> one.sends() && one.stage != null)
            .toArray(PersistentMessage[]::new);
    largest = Arrays.stream(messages).mapToLong(one -> one.data.bytes).max().orElse(0);
    int count = messages.length;
    records = new long[count * WORDS];
    block = BlockPool.take((HEAD_WORDS + (long) records.length + count) * Long.BYTES);
    block.longs().put(0, count);
    for (int i = 0; i < count; i++) {
      block.longs().put(HEAD_WORDS + i * WORDS + Outcomes.HANDLE / Long.BYTES, messages[i].handle);
      messages[i].retain();
    }
  }

  static MpiException broken() {
    return Errors.refuse(
        BatchHandle.OPERATION,
        ErrorClass.REQUEST,
        "the library has freed an operation that failed: make a new batch");
  }

  RequestState start() {
    if (broken) {
      throw broken();
    }
    RequestState request = new RequestState(BatchHandle.OPERATION, RequestState.Kind.OTHER);
    if (messages.length == 0) {
      request.succeed(Statuses.EMPTY);
      return request;
    }
    for (PersistentMessage send : stagedSends) {
      Staging.copyIn(send.data, Objects.requireNonNull(send.stage));
    }
    OpenRequests.admit(0);
    // After a failure here some may be running, so their memory stays for ever.
    running = true;
    int error = RequestCalls.startBatch(block.address());
    broken = error != 0;
    Errors.check(error, BatchHandle.OPERATION);
    request.bytes = largest;
    request.attachment = this;

    return OpenRequests.started(request, -(MARK | block.address()));
  }

  @Override
  public void succeeded(long received) {
    long[] words = records;
    block.longs().get(HEAD_WORDS, words);
    MpiException failure = null;
    for (int i = 0; i < messages.length; i++) {
      MpiException own = settle(i, words, i * WORDS);
      failure = failure == null ? own : failure;
    }
    if (failure != null) {
      throw failure;
    }
  }

  private @Nullable MpiException settle(int index, long[] words, int at) {
    PersistentMessage message = messages[index];
    int error = Outcomes.error(words[at + Outcomes.VERDICT / Long.BYTES]);
    long bytes = words[at];
    if (error != 0) {
      if (Outcomes.isFreed(words[at + Outcomes.VERDICT / Long.BYTES])) {
        broken = true;
        message.freedByLibrary();
      }
      return Errors.fromCode(error, message.pattern.toString());
    } else if (message.sends()) {
      Counters.sent(worldRanks[index], message.data.bytes);
    } else if (bytes > message.data.bytes) {
      return OverrunGuard.tooLong(message.pattern.toString(), message.data);
    } else {
      if (message.stage != null) {
        Staging.copyOut(message.data, message.stage, 0, bytes);
      }
      if (worldRanks[index] >= 0) {
        Counters.received(worldRanks[index], bytes);
      } else {
        message.comm.countReceived(
            Outcomes.source(words[at + Outcomes.ENVELOPE / Long.BYTES]), bytes);
      }
    }
    return null;
  }

  /** The status of a member after a start that succeeded. */
  Status status(int member) {
    if (members[member].sends()) {
      return Statuses.EMPTY;
    }
    int index = Arrays.binarySearch(indices, member);
    if (index < 0) {
      return Statuses.FROM_NO_RANK;
    }
    int at = index * WORDS;
    return messages[index].data.status(records[at + Outcomes.ENVELOPE / Long.BYTES], records[at]);
  }

  @Override
  public void release() {
    running = false;
    freeIfUnused();
  }

  void close() {
    closed = true;
    freeIfUnused();
  }

  private void freeIfUnused() {
    if (closed && !running) {
      BlockPool.give(block);
      Arrays.stream(messages).forEach(PersistentMessage::release);
    }
  }
}
