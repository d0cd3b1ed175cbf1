package io.gangway.internal.messages;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or receive that has outlived its call. It keeps the message's memory alive. */
public final class MessageRequest extends RequestState {
  private @Nullable Span data;
  private @Nullable Block stage;

  MessageRequest(String operation, Kind kind) {
    super(operation, kind);
  }

  private MessageRequest(
      String operation, Kind kind, CommHandle comm, Span data, int peer, int tag, long bytes) {
    super(operation, kind, comm, peer, tag, bytes);
    this.data = data;
  }

  static MessageRequest of(
      String operation, Kind kind, CommHandle comm, Span data, int peer, int tag) {
    // A check for null between the allocation and its stores would bring back their barriers.
    long bytes = data.bytes;
    return new MessageRequest(operation, kind, comm, data, peer, tag, bytes);
  }

  /** Ties a message to a spare request. */
  MessageRequest reuse(String name, CommHandle comm, Span message, int with, int messageTag) {
    reuse(name);
    address(comm, with, messageTag, message.bytes);
    data = message;
    return this;
  }

  /** The message's memory, until this has finished. */
  public Span data() {
    return Objects.requireNonNull(data);
  }

  /** Takes over the stage and returns the shim's result, or throws if that is an error. */
  long keep(@Nullable Block block, long result) {
    if (block != null) {
      stage = block;
    }
    if (result < 0) {
      release();
      throw Errors.fromCode((int) -result, operation);
    }
    return result;
  }

  /** Finishes an open send, and returns the request that carries it on and keeps its memory. */
  MessageRequest finishEarly() {
    CommHandle comm = (CommHandle) Objects.requireNonNull(communicator);
    MessageRequest heir = of(operation, kind, comm, Objects.requireNonNull(data), peer, tag);
    heir.stage = stage;
    stage = null;
    OpenRequests.replace(this, heir);
    finish();
    return heir;
  }

  @Override
  protected long take(long size, long envelope, boolean cancelled) {
    Span room = data;
    if (kind == Kind.SEND || room == null) {
      return 0;
    } else if (cancelled) {
      setStatus(Statuses.CANCELLED);
      return 0;
    } else if (size > bytes) {
      throw OverrunGuard.tooLong(operation, room);
    }
    if (stage != null) {
      Staging.copyOut(room, stage, 0, size);
    }
    received(Outcomes.source(envelope), Outcomes.tag(envelope), size, room.itemBytes);
    ((CommHandle) Objects.requireNonNull(communicator)).countReceived(peer, size);
    return size;
  }

  @Override
  protected void release() {
    Block block = stage;
    data = null;
    if (block != null) {
      stage = null;
      BlockPool.give(block);
    }
  }
}
