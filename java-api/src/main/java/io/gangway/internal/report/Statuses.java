package io.gangway.internal.report;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;

/** The statuses that the layers hand to the program. */
public final class Statuses {
  private static final Values.Maker MAKER = Values.maker();

  /** The status of an operation that receives nothing. */
  public static final Status EMPTY = of(Ranks.ANY_SOURCE, Ranks.ANY_TAG, 0, 1);

  public static final Status FROM_NO_RANK = of(Ranks.NO_RANK, Ranks.ANY_TAG, 0, 1);
  public static final Status CANCELLED = MAKER.cancelled();

  /** Ends a blocking receive in place of an {@link OutOfMemoryError}, which invites a repeat. */
  @SuppressWarnings("StaticAssignmentOfThrowable") // It is for when no other can be made.
  public static final MpiException NO_ROOM =
      Errors.refuse(
          "receive",
          ErrorClass.NO_MEMORY,
          "the message has been received, but the heap is too full for its status");

  static {
    NO_ROOM.setStackTrace(new StackTraceElement[0]);
  }

  private Statuses() {}

  public static Status of(int source, int tag, long bytes, long itemBytes) {
    return MAKER.status(source, tag, bytes, itemBytes);
  }
}
