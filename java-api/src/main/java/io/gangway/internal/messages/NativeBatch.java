package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.Status;
import io.gangway.bridge.Constants;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Staging;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Persistent messages that the shim starts and tests as one request ({@code batches.c}). Its block
 * holds the count, how many are open, an outcome for each, and room for MPI's list. Hold the gate.
 */
public final class NativeBatch implements Attachment {
  /** Marks a handle as a batch's address, as in {@code batches.h}. */
  private static final long MARK = 1L << 62;

  private static final int HEAD_WORDS = 2;

  private final PersistentRequest[] members;

  /** The members that have a real peer, and each one's index among all. */
  private final PersistentRequest[] messages;

  private final int[] indices;
  private final Request[] patterns;
  private final int[] worldRanks;
  private final Request[] stagedSends;
  private final Block block;
  private final long[] records;
  private final long largest;
  private boolean running;
  private boolean broken;
  private boolean closed;

  public NativeBatch(PersistentRequest[] members) {
    this.members = members;
    indices = IntStream.range(0, members.length).filter(i -> members[i].handle != 0).toArray();
    messages = Arrays.stream(indices).mapToObj(i -> members[i]).toArray(PersistentRequest[]::new);
    patterns = Arrays.stream(messages).map(message -> message.pattern).toArray(Request[]::new);
    worldRanks =
        Arrays.stream(patterns)
            .mapToInt(
                one ->
                    one.peer < 0
                        ? -1
                        : Objects.requireNonNull(one.communicator).worldRank(one.peer))
            .toArray();
    stagedSends =
        Arrays.stream(patterns)
            .filter(one -> one.kind == Request.Kind.SEND && one.stage != null)
            .toArray(Request[]::new);
    largest = Arrays.stream(patterns).mapToLong(one -> one.bytes).max().orElse(0);
    int count = messages.length;
    records = new long[count * Outcomes.WORDS];
    block = BlockPool.take((HEAD_WORDS + (long) records.length + count) * Long.BYTES);
    block.longs().put(0, count);
    for (int i = 0; i < count; i++) {
      block.longs().put(HEAD_WORDS + i * Outcomes.WORDS + Outcomes.HANDLE, messages[i].handle);
      messages[i].retain();
    }
  }

  public static MpiException broken() {
    return Errors.refuse(
        RequestBatch.OPERATION,
        ErrorClass.REQUEST,
        "the library has freed an operation that failed: make a new batch");
  }

  public Request start() {
    if (broken) {
      throw broken();
    }
    Request request = new Request(RequestBatch.OPERATION, Request.Kind.OTHER);
    if (messages.length == 0) {
      request.succeed(Status.EMPTY);
      return request;
    }
    for (Request send : stagedSends) {
      Staging.copyIn(Objects.requireNonNull(send.data), Objects.requireNonNull(send.stage));
    }
    // After a failure here some may be running, so their memory stays for ever.
    running = true;
    int error = RequestCalls.startBatch(block.address());
    broken = error != 0;
    Errors.check(error, RequestBatch.OPERATION);
    request.bytes = largest;
    request.attachment = this;
    request.testedAlone = true;
    return OpenRequests.started(request, MARK | block.address());
  }

  @Override
  public void succeeded(Status status) {
    long[] words = records;
    block.longs().get(HEAD_WORDS, words);
    MpiException failure = null;
    for (int i = 0; i < patterns.length; i++) {
      MpiException own = settle(i, words, i * Outcomes.WORDS);
      failure = failure == null ? own : failure;
    }
    if (failure != null) {
      throw failure;
    }
  }

  private @Nullable MpiException settle(int index, long[] words, int at) {
    Request pattern = patterns[index];
    int error = Outcomes.error(words[at + Outcomes.VERDICT]);
    long bytes = words[at];
    if (error != 0) {
      if (words[at + Outcomes.HANDLE] == Constants.REQUEST_NULL) {
        broken = true;
        messages[index].freedByLibrary();
      }
      return Errors.fromCode(error, pattern.toString());
    } else if (pattern.kind == Request.Kind.SEND) {
      Counters.sent(worldRanks[index], pattern.bytes);
    } else if (bytes > pattern.bytes) {
      return OverrunGuard.tooLong(pattern.toString(), Objects.requireNonNull(pattern.data));
    } else {
      if (pattern.stage != null) {
        Staging.copyOut(Objects.requireNonNull(pattern.data), pattern.stage, 0, bytes);
      }
      if (worldRanks[index] >= 0) {
        Counters.received(worldRanks[index], bytes);
      } else {
        Objects.requireNonNull(pattern.communicator)
            .countReceived(Outcomes.source(words[at + Outcomes.ENVELOPE]), bytes);
      }
    }
    return null;
  }

  /** The status of a member after a start that succeeded. */
  public Status status(int member) {
    if (members[member].pattern.kind == Request.Kind.SEND) {
      return Status.EMPTY;
    }
    int index = Arrays.binarySearch(indices, member);
    if (index < 0) {
      return Status.FROM_NO_RANK;
    }
    int at = index * Outcomes.WORDS;
    return Objects.requireNonNull(patterns[index].data)
        .status(records[at + Outcomes.ENVELOPE], records[at]);
  }

  @Override
  public void release() {
    running = false;
    freeIfUnused();
  }

  public void close() {
    closed = true;
    freeIfUnused();
  }

  private void freeIfUnused() {
    if (closed && !running) {
      BlockPool.give(block);
      Arrays.stream(messages).forEach(PersistentRequest::release);
    }
  }
}
