package io.gangway;

import io.gangway.internal.core.Caller;
import io.gangway.internal.report.Errors;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known about a message that was received or probed ({@code MPI_Status}). Immutable. */
public final class Status {
  static final Status CANCELLED =
      new Status(Communicator.ANY_SOURCE, Communicator.ANY_TAG, 0, 1, true);

  /** Loops receive the same few envelopes again and again, and so need not allocate. */
  private static final @Nullable Status[] RECENT = new Status[1024];

  private final int source;
  private final int tag;
  private final long bytes;
  private final long itemBytes;
  private final boolean cancelled;

  private Status(int source, int tag, long bytes, long itemBytes, boolean cancelled) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    this.itemBytes = itemBytes;
    this.cancelled = cancelled;
  }

  static Status of(int source, int tag, long bytes, long itemBytes) {
    int slot = (source * 37 + tag + (int) (bytes ^ bytes >>> 10) * 101) & RECENT.length - 1;
    Status status = RECENT[slot];
    if (status == null
        || status.source != source
        || status.tag != tag
        || status.bytes != bytes
        || status.itemBytes != itemBytes) {
      status = new Status(source, tag, bytes, itemBytes, false);
      RECENT[slot] = status;
    }
    return status;
  }

  /** The sender's rank, or {@link Communicator#NO_RANK} after a receive from no rank. */
  public int source() {
    return source;
  }

  /** The message's tag. */
  public int tag() {
    return tag;
  }

  /** The message's size in bytes. */
  public long byteSize() {
    return bytes;
  }

  /**
   * The number of items that arrived, in the type of the data that received them ({@code
   * MPI_Get_count}). A probe has no data, so its status counts bytes.
   */
  public long count() {
    return items(itemBytes);
  }

  /** The message's size as items of a type ({@code MPI_Get_count}). */
  public long count(Datatype type) {
    return items(type.size());
  }

  /** The message's basic elements, even if it ends inside an item ({@code MPI_Get_elements}). */
  public long elements(Datatype type) {
    return type.elementsIn(bytes);
  }

  /** Whether the operation was cancelled, and so received nothing ({@code MPI_Test_cancelled}). */
  public boolean isCancelled() {
    return cancelled;
  }

  private long items(long size) {
    if (bytes != 0 && (size == 0 || bytes % size != 0)) {
      throw Errors.refuse(
          "MPI_Get_count",
          ErrorClass.TYPE,
          "the message's " + bytes + " bytes are not a whole number of items of " + size);
    }
    return bytes == 0 ? 0 : bytes / size;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Status that
        && source == that.source
        && tag == that.tag
        && bytes == that.bytes
        && cancelled == that.cancelled;
  }

  @Override
  public int hashCode() {
    return Objects.hash(source, tag, bytes, cancelled);
  }

  @Override
  public String toString() {
    return cancelled ? "cancelled" : Caller.describe("message", source, tag, bytes);
  }
}
