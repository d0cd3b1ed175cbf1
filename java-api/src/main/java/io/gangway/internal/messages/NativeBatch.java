package io.gangway.internal.messages;

import io.gangway.MpiException;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Staging;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Persistent messages that the shim starts and tests as one request ({@code batches.c}). Its block
 * holds the count, how many are open, whether to test them singly, an outcome for each, and room
 * for MPI's list. Hold the gate.
 */
final class NativeBatch extends BatchHandle {
  /** Marks a handle as a batch's address, as in {@code batches.h}. */
  private static final long MARK = 1L << 62;

  private static final int HEAD_WORDS = 3;

  /** The verdict of a member that has not completed, as in {@code batches.c}. */
  private static final long OPEN = -1;

  /** The members that have a real peer, and each one's index among all. */
  private final PersistentMessage[] messages;

  private final int[] indices;
  private final int[] worldRanks;
  private final PersistentMessage[] stagedSends;
  private final Block block;
  private final long[] records;
  private final long largest;
  private final Attachment activation = new Activation();
  private boolean broken;

  /** Whether the receives of the latest start have been asked to cancel. */
  private boolean withdrawn;

  NativeBatch(PersistentMessage[] members) {
    super(members);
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
    records = new long[count * Outcomes.WORDS];
    block = BlockPool.take((HEAD_WORDS + (long) records.length + count) * Long.BYTES);
    block.longs.put(0, count);
    block.longs.put(2, Quirk.LISTS_HIDE_PERSISTENT_FAILURES.applies() ? 1 : 0);
    for (int i = 0; i < count; i++) {
      block.longs.put(HEAD_WORDS + i * Outcomes.WORDS + Outcomes.HANDLE, messages[i].handle);
    }
  }

  static boolean canHold(PersistentHandle member) {
    return member instanceof PersistentMessage message
        && message.mode != SendMode.BUFFERED
        && !message.renewsLate;
  }

  @Override
  RequestState startMembers() {
    if (broken) {
      throw broken();
    }
    if (messages.length == 0) {
      return RequestState.finished(OPERATION);
    }
    RequestState request = new Start();
    for (PersistentMessage send : stagedSends) {
      Staging.copyIn(send.data, Objects.requireNonNull(send.stage));
    }
    OpenRequests.admit(0);
    // After a failure here some may be running, so their memory stays for ever.
    retain();
    int error = RequestCalls.startBatch(block.address());
    broken = error != 0;
    withdrawn = false;
    Errors.check(error, OPERATION);
    request.bytes = largest;
    request.attachment = activation;
    return OpenRequests.started(request, -(MARK | block.address()));
  }

  private final class Start extends RequestState {
    Start() {
      super(OPERATION, Kind.OTHER);
    }

    @Override
    protected void withdrawParts() {
      for (int i = 0; i < messages.length; i++) {
        int at = HEAD_WORDS + i * Outcomes.WORDS;
        if (!messages[i].sends() && block.longs.get(at + Outcomes.VERDICT) == OPEN) {
          Errors.check(RequestCalls.cancel(block.longs.get(at + Outcomes.HANDLE)), "MPI_Cancel");
          withdrawn = true;
        }
      }
    }
  }

  private boolean isCancelled(long verdict) {
    return withdrawn && Outcomes.isCancelled(verdict);
  }

  private final class Activation implements Attachment {
    @Override
    public void succeeded(long received) {
      block.longs.get(HEAD_WORDS, records);
      MpiException failure = null;
      for (int i = 0; i < messages.length; i++) {
        MpiException own = settle(i, records, i * Outcomes.WORDS);
        failure = failure == null ? own : failure;
      }
      if (failure != null) {
        throw failure;
      }
    }

    @Override
    public void release() {
      NativeBatch.this.release();
    }
  }

  private @Nullable MpiException settle(int index, long[] words, int at) {
    PersistentMessage message = messages[index];
    long verdict = words[at + Outcomes.VERDICT];
    int error = Outcomes.error(verdict);
    long bytes = words[at];
    if (error != 0) {
      if (Outcomes.isFreed(verdict)) {
        message.freedByLibrary();
        broken |= message.isFreedByLibrary();
      }
      return Errors.fromCode(error, message.pattern.toString());
    } else if (message.sends()) {
      Counters.sent(worldRanks[index], message.data.bytes);
    } else if (isCancelled(verdict)) {
      return null;
    } else if (bytes > message.data.bytes) {
      return OverrunGuard.tooLong(message.pattern.toString(), message.data);
    } else {
      if (message.stage != null) {
        Staging.copyOut(message.data, message.stage, 0, bytes);
      }
      if (worldRanks[index] >= 0) {
        Counters.received(worldRanks[index], bytes);
      } else {
        message.comm.countReceived(Outcomes.source(words[at + Outcomes.ENVELOPE]), bytes);
      }
    }
    return null;
  }

  @Override
  Status statusOf(int member) {
    if (members[member].pattern.kind == RequestState.Kind.SEND) {
      return Statuses.EMPTY;
    }
    int index = Arrays.binarySearch(indices, member);
    if (index < 0) {
      return Statuses.FROM_NO_RANK;
    }
    int at = index * Outcomes.WORDS;
    if (isCancelled(records[at + Outcomes.VERDICT])) {
      return Statuses.CANCELLED;
    }
    return messages[index].data.status(records[at + Outcomes.ENVELOPE], records[at]);
  }

  @Override
  public int freeHandle() {
    BlockPool.give(block);
    return super.freeHandle();
  }
}
