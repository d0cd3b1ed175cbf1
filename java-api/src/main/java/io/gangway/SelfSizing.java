package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.CopiedSends;
import io.gangway.internal.objects.SizedCollective;
import io.gangway.internal.objects.SizedReceives;
import io.gangway.internal.objects.ValueFormat;
import io.gangway.internal.types.Span;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s operations on strings and primitive arrays whose sizes only their
 * senders know. {@code A} stands for any primitive array type, such as {@code double[]}.
 *
 * <p>The collectives exchange the sizes first, so they match only themselves. If a rank's argument
 * is unfit, that rank and those that wait for its part throw, and no rank is left waiting.
 */
public sealed interface SelfSizing permits Communicator {
  private CommHandle comm() {
    return ((Communicator) this).comm;
  }

  private <A> SizedCollective<A> arrays(String operation, @Nullable A sample) {
    return new SizedCollective<>(comm(), new ValueFormat<A>(operation, sample));
  }

  private static Span utf8(String text) {
    return Span.of(text.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * Receives a plain message into a new array of just its length ({@code MPI_Mprobe}, {@code
   * MPI_Mrecv}). A message that is no whole array of this type throws, and can still be received.
   * To learn the source or tag, use {@link Message#receiveArray}.
   */
  default <A> A receiveArray(Class<A> type, int source, int tag) {
    return SizedReceives.array("receiveArray", comm(), type, source, tag);
  }

  /**
   * Sends the text as UTF-8 with no terminator, which C receives as chars ({@code MPI_Send}). If
   * the receiver is late, this returns after a tenth of a second, and the send goes on in the
   * background.
   */
  default void sendString(String text, int destination, int tag) {
    CopiedSends.send(comm(), utf8(text), destination, tag);
  }

  /**
   * Starts {@link #sendString} ({@code MPI_Isend}). The request finishes when that would return.
   */
  default Request sendStringAsync(String text, int destination, int tag) {
    return new Request(CopiedSends.start(comm(), utf8(text), destination, tag));
  }

  /** Receives a message of any length as UTF-8 text ({@code MPI_Mprobe}, {@code MPI_Mrecv}). */
  default String receiveString(int source, int tag) {
    return ValueFormat.text(
        SizedReceives.array("receiveString", comm(), byte[].class, source, tag));
  }

  /**
   * The root's text, on every rank ({@code MPI_Bcast} of its size in bytes as an {@code int64_t},
   * then of its UTF-8). The other ranks' argument is ignored.
   */
  default String broadcastString(@Nullable String text, int root) {
    return new SizedCollective<>(comm(), ValueFormat.ofText("broadcastString"))
        .broadcast(text, root);
  }

  /** The root's array, on every rank ({@code MPI_Bcast}). The other ranks may pass null. */
  default <A> A broadcastArray(@Nullable A array, int root) {
    return this.<A>arrays("broadcastArray", array).broadcast(array, root);
  }

  /** Every rank's array on the root, and an empty list elsewhere ({@code MPI_Gatherv}). */
  default <A> List<A> gatherArrays(A part, int root) {
    return this.<A>arrays("gatherArrays", part).gather(part, root);
  }

  /** Every rank's array, on every rank ({@code MPI_Allgatherv}). */
  default <A> List<A> allGatherArrays(A part) {
    return this.<A>arrays("allGatherArrays", part).allGather(part);
  }

  /**
   * This rank's array from the root's list, which has one for each rank ({@code MPI_Scatterv}). The
   * other ranks' list is ignored. The root's own side of an inter-communicator gets null.
   */
  default <A> A scatterArrays(List<A> parts, int root) {
    return this.<A>arrays("scatterArrays", null).scatter(parts, root);
  }

  /** Sends each rank its array, and returns the array from each ({@code MPI_Alltoallw}). */
  default <A> List<A> allToAllArrays(List<A> parts) {
    // A null list must fail inside the collective, where the other ranks learn of it.
    A sample = parts == null || parts.isEmpty() ? null : parts.get(0);
    return this.<A>arrays("allToAllArrays", sample).allToAll(parts);
  }
}
