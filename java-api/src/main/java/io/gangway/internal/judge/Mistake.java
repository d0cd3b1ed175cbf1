package io.gangway.internal.judge;

import java.util.List;
import java.util.Map;

/** What a program did wrong, and who took part. */
public record Mistake(Kind kind, List<Side> sides) {
  /** How each report begins. */
  public static final String HEADING = "gangway: verify: ";

  private static final int LISTED = 16;

  private static final Map<String, String> JAVA_TYPES =
      Map.of(
          "MPI_INT8_T", "byte",
          "MPI_INT16_T", "short",
          "MPI_UINT16_T", "char",
          "MPI_INT32_T", "int",
          "MPI_INT64_T", "long",
          "MPI_FLOAT", "float",
          "MPI_DOUBLE", "double",
          "MPI_C_BOOL", "boolean");

  /** The classes of mistake, each with its name and its cure. */
  public enum Kind {
    TYPES(
        "type mismatch between a send and its receive",
        "Use the same types on both sides, and give messages of different types different tags."),
    TOO_LONG(
        "a message is too long for its receive",
        "Give the receive room for all of it, or let receiveArray find the length."),
    CHANGED(
        "a buffer changed while a send from it was in flight",
        "Complete the operation before you write to its buffer, or send a copy."),
    OVERLAP(
        "overlapping buffers",
        "Give each operation its own memory, or complete the first before you start the second."),
    REPLACED_ROW(
        "a row was replaced after Data.of",
        "A Data keeps the rows that its array had. Call Data.of again, or write into the old row."),
    DEADLOCK(
        "deadlock",
        "Reorder the calls so that one of these ranks can go on, or start them with sendAsync and"
            + " receiveAsync and then wait for all."),
    TAGS(
        "deadlock, because a send and a receive differ in tag or communicator",
        "Use the same tag and communicator on both sides, or receive the messages in the order in"
            + " which they are sent."),
    BUFFERING(
        "deadlock, which buffering can hide",
        "A send may wait until its message is received, as a long one does. Use sendReceive, or"
            + " post the receive first, or send with sendAsync and wait for it later."),
    NEVER_SENT(
        "deadlock, because a rank has finished without sending",
        "Send the message, or check the receive's source and tag."),
    COLLECTIVES(
        "collective mismatch",
        "All ranks of a communicator must make the same collective calls in the same order, with"
            + " the same root, reduction, type and count."),
    ABSENT(
        "deadlock, because some ranks never call a collective",
        "Call it on every rank of the communicator, outside any test of the rank."),
    NEVER_RECEIVED(
        "a message was never received",
        "Receive it, or check the destination, tag and communicator on both sides."),
    NEVER_COMPLETED(
        "a request was never completed",
        "Wait for it before the job ends. If no message is to come, cancel the receive."),
    EPOCH(
        "one-sided access outside an epoch",
        "Access a window only between two fences, under a lock, or between start and complete."),
    OUTSIDE(
        "one-sided access outside the window",
        "Check the displacement and the count against the memory that the target exposes."),
    CONFLICT(
        "conflicting one-sided accesses in one epoch",
        "Put a fence or a flush between them, let them touch different places, or use accumulate"
            + " with one operation for both.");

    private final String title;
    private final String cure;

    Kind(String title, String cure) {
      this.title = title;
      this.cure = cure;
    }
  }

  /** What one rank did, as the rest of a sentence that begins with the rank, and where. */
  public record Side(int rank, String deed, String site) {}

  public static Mistake of(Kind kind, Side... sides) {
    return new Mistake(kind, List.of(sides));
  }

  /** The report, with a line feed at its end. */
  public String report() {
    StringBuilder report = new StringBuilder(HEADING).append(kind.title).append('\n');
    for (Side side : sides.subList(0, Math.min(LISTED, sides.size()))) {
      report.append("  rank ").append(side.rank).append(' ').append(withJavaTypes(side.deed));
      report.append(side.site.isEmpty() ? "" : "\n    at ").append(side.site).append('\n');
    }
    if (sides.size() > LISTED) {
      report.append("  and ").append(sides.size() - LISTED).append(" more\n");
    }
    return report.append("  Cure: ").append(kind.cure).append('\n').toString();
  }

  private static String withJavaTypes(String deed) {
    String text = deed;
    for (Map.Entry<String, String> type : JAVA_TYPES.entrySet()) {
      text = text.replaceAll(type.getKey() + "\\b", type.getValue());
    }
    return text;
  }
}
