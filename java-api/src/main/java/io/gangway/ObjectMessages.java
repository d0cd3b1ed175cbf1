package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.CopiedSends;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.objects.ObjectFuture;
import io.gangway.internal.objects.SizedCollective;
import io.gangway.internal.types.Span;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s operations on objects, which its {@link Codec} turns into bytes. A
 * point-to-point object is one plain message. A receive consumes its message even if it throws.
 *
 * <p>The collectives exchange the sizes first, so they match only themselves. If a rank cannot
 * encode its object, that rank and those that wait for the object throw. If it cannot decode one,
 * it alone throws. No rank is left waiting in the call.
 */
public sealed interface ObjectMessages permits Communicator {
  private CommHandle comm() {
    return ((Communicator) this).comm;
  }

  private <T extends @Nullable Object> SizedCollective<T> objects(String operation) {
    return new SizedCollective<T>(comm(), CodecFormat.<T>on(operation, comm(), Object.class));
  }

  private Span encode(String operation, @Nullable Object value) {
    return Span.of(CodecFormat.<@Nullable Object>on(operation, comm(), Object.class).pack(value));
  }

  /** This rank's codec for this communicator: at first {@link JavaSerialization#standard}. */
  default Codec codec() {
    return CodecFormat.codecOf(comm());
  }

  /**
   * Replaces this rank's codec. Communicators made from this one afterwards start with the same,
   * except those that reach through a port or socket. Set it on every rank.
   */
  default void setCodec(Codec codec) {
    comm().codec.set(Objects.requireNonNull(codec));
  }

  /**
   * Sends an object ({@code MPI_Send}). If the receiver is late, this returns after a tenth of a
   * second, and the send goes on in the background.
   */
  default void sendObject(@Nullable Object value, int destination, int tag) {
    CopiedSends.send(comm(), encode("sendObject", value), destination, tag);
  }

  /**
   * Starts {@link #sendObject} ({@code MPI_Isend}), and the request finishes when that would
   * return. The object may be changed at once.
   */
  default Request sendObjectAsync(@Nullable Object value, int destination, int tag) {
    return new Request(
        CopiedSends.start(comm(), encode("sendObjectAsync", value), destination, tag));
  }

  /**
   * Receives an object of any size up to the codec's limit ({@code MPI_Mprobe}, {@code MPI_Mrecv}).
   * To learn the source or tag, use {@link Message#receiveObject}.
   *
   * @return null if that was sent, or if the source is {@link Communicator#NO_RANK}
   */
  default <T> @Nullable T receiveObject(Class<T> type, int source, int tag) {
    String operation = "receiveObject";
    return CodecFormat.<T>on(operation, comm(), type)
        .receive(Probing.await(operation, comm(), source, tag, true));
  }

  /**
   * Starts {@link #receiveObject} ({@code MPI_Improbe}, {@code MPI_Imrecv}). Receives of objects
   * get their messages in the order in which they were started. The future's callbacks run on
   * Gangway's callback threads.
   *
   * <p>Cancelling the future, {@code orTimeout}, completing it by hand and leaving its {@link
   * RequestScope} all withdraw the receive, which then takes no message. If a message has come
   * first, they have no effect, and the future gets its object.
   */
  default <T> CompletableFuture<@Nullable T> receiveObjectAsync(
      Class<T> type, int source, int tag) {
    return ObjectFuture.start(comm(), type, source, tag);
  }

  /** The root's object, on every rank ({@code MPI_Bcast}). The others' argument is ignored. */
  default <T extends @Nullable Object> T broadcastObject(@Nullable T value, int root) {
    return this.<T>objects("broadcastObject").broadcast(value, root);
  }

  /** Every rank's object on the root, and an empty list elsewhere ({@code MPI_Gatherv}). */
  default <T extends @Nullable Object> List<T> gatherObjects(T value, int root) {
    return this.<T>objects("gatherObjects").gather(value, root);
  }

  /** Every rank's object, on every rank ({@code MPI_Allgatherv}). */
  default <T extends @Nullable Object> List<T> allGatherObjects(T value) {
    return this.<T>objects("allGatherObjects").allGather(value);
  }

  /**
   * This rank's object from the root's list, which has one for each rank ({@code MPI_Scatterv}).
   * The other ranks' list is ignored. The root's own side of an inter-communicator gets null.
   */
  default <T extends @Nullable Object> T scatterObjects(List<T> values, int root) {
    return this.<T>objects("scatterObjects").scatter(values, root);
  }

  /** Sends each rank its object, and returns the object from each ({@code MPI_Alltoallw}). */
  default <T extends @Nullable Object> List<T> allToAllObjects(List<T> values) {
    return this.<T>objects("allToAllObjects").allToAll(values);
  }

  /**
   * All ranks' objects combined on the root, and null elsewhere (like {@code MPI_Reduce}). The root
   * combines copies from left to right in rank order, so the operator may change its arguments.
   */
  default <T extends @Nullable Object> @Nullable T reduceObjects(
      T value, BinaryOperator<T> operator, int root) {
    return this.<T>objects("reduceObjects").reduce(value, operator, root);
  }

  /**
   * The result of {@link #reduceObjects} on every rank (like {@code MPI_Allreduce}). If the
   * operator throws, every rank throws.
   */
  default <T extends @Nullable Object> T allReduceObjects(T value, BinaryOperator<T> operator) {
    return this.<T>objects("allReduceObjects").allReduce(value, operator, false);
  }

  /**
   * Like {@link #reduceObjects}, but the ranks share the work in a tree, and none holds more than
   * two objects. The operator must be associative. It need not be commutative, because its first
   * argument always stands for the ranks just below those of its second, and it may change both.
   * Between two groups, the root combines all objects itself.
   */
  default <T extends @Nullable Object> @Nullable T treeReduceObjects(
      T value, BinaryOperator<T> operator, int root) {
    return this.<T>objects("treeReduceObjects").treeReduce(value, operator, root);
  }

  /**
   * The result of {@link #treeReduceObjects} on every rank (like {@code MPI_Allreduce}). If the
   * operator throws, every rank throws.
   */
  default <T extends @Nullable Object> T treeAllReduceObjects(T value, BinaryOperator<T> operator) {
    return this.<T>objects("treeAllReduceObjects").allReduce(value, operator, true);
  }
}
