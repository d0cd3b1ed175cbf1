package io.gangway;

import io.gangway.internal.objects.ItemCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s operations on the rows of a table, which work out the counts themselves.
 * A table is a two-dimensional array such as a {@code double[][]}, whose rows may differ in length,
 * or an array of records. Each call takes the table's class, and follows the rules of {@link
 * RecordMessages}. An array of records may be received as a list, and a list as an array.
 */
public sealed interface RowMessages permits Communicator {
  private <E> ItemCall<E> rows(String operation, Class<E[]> type) {
    return new ItemCall<>(operation, ((Communicator) this).comm, type.getComponentType());
  }

  /**
   * Sends the rows as one message ({@code MPI_Send}). If the receiver is late, this returns after a
   * tenth of a second, and the send goes on in the background.
   */
  default <E> void sendRows(Class<E[]> type, E[] rows, int destination, int tag) {
    rows("sendRows", type).send(ItemCall.listOf(rows), destination, tag);
  }

  /**
   * Starts {@link #sendRows} ({@code MPI_Isend}), and the request finishes when that would return.
   * The rows may be changed at once.
   */
  default <E> Request sendRowsAsync(Class<E[]> type, E[] rows, int destination, int tag) {
    return new Request(
        rows("sendRowsAsync", type).startSend(ItemCall.listOf(rows), destination, tag));
  }

  /**
   * Receives any number of rows ({@code MPI_Mprobe}, {@code MPI_Mrecv}). A message that holds
   * something else throws, and is gone. To learn the source or tag, use {@link
   * Message#receiveRows}.
   */
  default <E> E[] receiveRows(Class<E[]> type, int source, int tag) {
    ItemCall<E> call = rows("receiveRows", type);
    return call.arrayOf(call.receive(source, tag));
  }

  /**
   * The root's rows, on every rank ({@code MPI_Bcast}). The root gets a new array of its own rows,
   * and the others may pass null.
   */
  default <E> E[] broadcastRows(Class<E[]> type, E @Nullable [] rows, int root) {
    ItemCall<E> call = rows("broadcastRows", type);
    return call.arrayOf(call.broadcast(ItemCall.listOf(rows), root));
  }

  /** All ranks' rows in rank order on the root, and none elsewhere ({@code MPI_Gatherv}). */
  default <E> E[] gatherRows(Class<E[]> type, E[] rows, int root) {
    ItemCall<E> call = rows("gatherRows", type);
    return call.arrayOf(call.gather(ItemCall.listOf(rows), root));
  }

  /** All ranks' rows in rank order, on every rank ({@code MPI_Allgatherv}). */
  default <E> E[] allGatherRows(Class<E[]> type, E[] rows) {
    ItemCall<E> call = rows("allGatherRows", type);
    return call.arrayOf(call.allGather(ItemCall.listOf(rows)));
  }

  /**
   * This rank's share of the root's rows ({@code MPI_Scatterv}). The shares are consecutive, and
   * the lowest ranks get one more if the rows do not divide evenly. The others may pass null.
   */
  default <E> E[] scatterRows(Class<E[]> type, E @Nullable [] rows, int root) {
    ItemCall<E> call = rows("scatterRows", type);
    return call.arrayOf(call.scatter(ItemCall.listOf(rows), root));
  }

  /** Sends each rank its rows, and returns the rows from each ({@code MPI_Alltoallw}). */
  default <E> List<E[]> allToAllRows(Class<E[]> type, List<E[]> parts) {
    return rows("allToAllRows", type).allToAllArrays(parts);
  }
}
