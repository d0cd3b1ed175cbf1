package io.gangway;

import io.gangway.internal.objects.ItemCall;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s operations on lists of records, which work out the counts themselves and
 * use no Java serialization. {@link RowMessages} has the same for arrays of records.
 *
 * <p>A component may be a primitive, a string, an enum, another record, or an array of any of
 * these, and may not be null. Any other is refused by name, before a record is sent. What arrives
 * is a new list that may be changed.
 *
 * <p>The collectives exchange the sizes first, so they match only themselves. If a rank's argument
 * is unfit, that rank and those that wait for its part throw, and no rank is left waiting.
 */
public sealed interface RecordMessages permits Communicator {
  private <R> ItemCall<R> records(String operation, Class<R> type) {
    return new ItemCall<>(operation, ((Communicator) this).comm, type);
  }

  /**
   * Sends the records as one message ({@code MPI_Send}). If the receiver is late, this returns
   * after a tenth of a second, and the send goes on in the background.
   */
  default <R extends Record> void sendRecords(
      Class<R> type, List<R> records, int destination, int tag) {
    records("sendRecords", type).send(records, destination, tag);
  }

  /**
   * Starts {@link #sendRecords} ({@code MPI_Isend}), and the request finishes when that would
   * return. The list may be changed at once.
   */
  default <R extends Record> Request sendRecordsAsync(
      Class<R> type, List<R> records, int destination, int tag) {
    return new Request(records("sendRecordsAsync", type).startSend(records, destination, tag));
  }

  /**
   * Receives any number of records ({@code MPI_Mprobe}, {@code MPI_Mrecv}). A message that holds
   * something else throws, and is gone. To learn the source or tag, use {@link
   * Message#receiveRecords}.
   */
  default <R extends Record> List<R> receiveRecords(Class<R> type, int source, int tag) {
    return records("receiveRecords", type).receive(source, tag);
  }

  /**
   * The root's records, on every rank ({@code MPI_Bcast}). The root gets its own list back, and the
   * others may pass null.
   */
  default <R extends Record> List<R> broadcastRecords(
      Class<R> type, @Nullable List<R> records, int root) {
    return records("broadcastRecords", type).broadcast(records, root);
  }

  /** All ranks' records in rank order on the root, and none elsewhere ({@code MPI_Gatherv}). */
  default <R extends Record> List<R> gatherRecords(Class<R> type, List<R> records, int root) {
    return records("gatherRecords", type).gather(records, root);
  }

  /** All ranks' records in rank order, on every rank ({@code MPI_Allgatherv}). */
  default <R extends Record> List<R> allGatherRecords(Class<R> type, List<R> records) {
    return records("allGatherRecords", type).allGather(records);
  }

  /**
   * This rank's share of the root's records ({@code MPI_Scatterv}). The shares are consecutive, and
   * the lowest ranks get one more if the records do not divide evenly. The others may pass null.
   */
  default <R extends Record> List<R> scatterRecords(
      Class<R> type, @Nullable List<R> records, int root) {
    return records("scatterRecords", type).scatter(records, root);
  }

  /**
   * Sends each record to the rank that the function names, and returns those that were sent here,
   * in the order of their senders' ranks and lists ({@code MPI_Alltoallw}).
   */
  default <R extends Record> List<R> allToAllRecords(
      Class<R> type, List<R> records, ToIntFunction<? super R> destination) {
    return records("allToAllRecords", type).allToAll(records, destination);
  }

  /** Sends each rank its list, and returns the list from each ({@code MPI_Alltoallw}). */
  default <R extends Record> List<List<R>> allToAllRecords(
      Class<R> type, List<? extends List<R>> parts) {
    return records("allToAllRecords", type).allToAll(parts);
  }

  /**
   * One record from each rank combined on the root, and null elsewhere (like {@code MPI_Reduce}).
   * They are combined as by {@link ObjectMessages#treeReduceObjects}.
   */
  default <R extends Record> @Nullable R reduceRecords(
      Class<R> type, R record, BinaryOperator<R> operator, int root) {
    return records("reduceRecords", type).reduce(record, operator, root);
  }

  /**
   * The result of {@link #reduceRecords} on every rank (like {@code MPI_Allreduce}). If the
   * operator throws, every rank throws.
   */
  default <R extends Record> R allReduceRecords(
      Class<R> type, R record, BinaryOperator<R> operator) {
    return records("allReduceRecords", type).allReduce(record, operator);
  }
}
