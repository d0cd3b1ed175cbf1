package io.gangway.internal.objects;

import io.gangway.ErrorClass;
import io.gangway.Status;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.CopiedSends;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call that moves items, which are records or the rows of an array. */
public final class ItemCall<E> {
  private final String operation;
  private final CommHandle comm;
  private final ItemFormat<E> format;

  /** The type is that of one item. */
  public ItemCall(String operation, CommHandle comm, Class<?> type) {
    this.operation = operation;
    this.comm = comm;
    this.format = new ItemFormat<>(operation, type);
  }

  /** A view of the array. A null is passed on, to be refused where the other ranks learn of it. */
  public static <E> @Nullable List<E> listOf(E @Nullable [] items) {
    return items == null ? null : Arrays.asList(items);
  }

  @SuppressWarnings("unchecked") // The type is E's.
  public E[] arrayOf(List<E> items) {
    return items.toArray((E[]) Array.newInstance(format.type, 0));
  }

  public void send(@Nullable List<E> items, int destination, int tag) {
    Copy out = encode(items, destination, tag);
    CopiedSends.send(comm, out.data, out.block, destination, tag);
  }

  public RequestState startSend(@Nullable List<E> items, int destination, int tag) {
    Copy out = encode(items, destination, tag);
    return CopiedSends.start(comm, out.data, out.block, destination, tag);
  }

  /** What a send reads, and the pool's block if it lies in one. */
  private record Copy(Span data, @Nullable Block block) {}

  private Copy encode(@Nullable List<E> items, int destination, int tag) {
    comm.checkSend(operation, destination, tag);
    Bundle.Encoder encoder = format.pack(items);
    if (Observation.VERIFIES) {
      // The verifier watches a send's memory until it is awaited, when a block is long gone.
      byte[] bytes = new byte[(int) encoder.bytes()];
      encoder.writer().accept(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
      return new Copy(Span.of(bytes), null);
    }
    Parcel out = new Parcel(operation, encoder.bytes());
    try {
      encoder.writer().accept(out.buffer(0, encoder.bytes()));
      return new Copy(out.data, out.block);
    } catch (RuntimeException | Error e) {
      out.close();
      throw e;
    }
  }

  public List<E> receive(int source, int tag) {
    format.requireFit();
    return receive(Probing.await(operation, comm, source, tag, true));
  }

  /** Consumes the message, unless the class cannot travel. */
  public List<E> receive(MessageHandle message) {
    format.requireFit();
    Status status = message.status();
    if (status.source() == Ranks.NO_RANK) {
      return new ArrayList<>();
    }
    try (Parcel in = new Parcel(operation, status.byteSize())) {
      message.fill(in.data);
      return format.read(status.source(), in.buffer(0, status.byteSize()));
    }
  }

  public List<E> broadcast(@Nullable List<E> items, int root) {
    return orEmpty(collective().broadcast(items, root));
  }

  @SuppressWarnings("NullAway") // The format refuses a null.
  public List<E> gather(@Nullable List<E> items, int root) {
    return joined(collective().gather(items, root));
  }

  @SuppressWarnings("NullAway") // The format refuses a null.
  public List<E> allGather(@Nullable List<E> items) {
    return joined(collective().allGather(items));
  }

  public List<E> scatter(@Nullable List<E> items, int root) {
    SizedCollective<List<E>> call = collective();
    List<List<E>> shares =
        comm.isRoot(operation, root) ? call.prepare(() -> evenShares(items)) : List.of();
    return orEmpty(call.scatter(shares, root));
  }

  public List<List<E>> allToAll(List<? extends List<E>> parts) {
    return collective().allToAll(parts);
  }

  public List<E> allToAll(List<E> items, ToIntFunction<? super E> destination) {
    SizedCollective<List<E>> call = collective();
    return joined(call.allToAll(call.prepare(() -> sortedOut(items, destination))));
  }

  public List<E[]> allToAllArrays(List<E[]> parts) {
    SizedCollective<List<E>> call = collective();
    List<List<E>> lists =
        call.prepare(() -> parts.stream().map(part -> format.present(listOf(part))).toList());
    List<E[]> arrays = new ArrayList<>();
    call.allToAll(lists).forEach(part -> arrays.add(arrayOf(part)));
    return arrays;
  }

  public @Nullable E reduce(E item, BinaryOperator<E> operator, int root) {
    List<E> result = collective().treeReduce(alone(item), onLists(operator), root);
    return result == null ? null : result.get(0);
  }

  public E allReduce(E item, BinaryOperator<E> operator) {
    return collective().allReduce(alone(item), onLists(operator), true).get(0);
  }

  private BinaryOperator<List<E>> onLists(BinaryOperator<E> operator) {
    return (left, right) -> alone(operator.apply(left.get(0), right.get(0)));
  }

  /** Unlike {@code List.of}, this leaves a null for the format to refuse. */
  private List<E> alone(E item) {
    return Collections.singletonList(item);
  }

  private SizedCollective<List<E>> collective() {
    return new SizedCollective<>(comm, format);
  }

  /** Consecutive shares, of which the first are longer by one if the items do not divide evenly. */
  private List<List<E>> evenShares(@Nullable List<E> items) {
    List<E> all = new ArrayList<>(format.present(items));
    int each = all.size() / comm.peers;
    int extra = all.size() % comm.peers;
    IntUnaryOperator start = peer -> peer * each + Math.min(peer, extra);
    return IntStream.range(0, comm.peers)
        .mapToObj(peer -> all.subList(start.applyAsInt(peer), start.applyAsInt(peer + 1)))
        .toList();
  }

  private List<List<E>> sortedOut(List<E> items, ToIntFunction<? super E> destination) {
    List<List<E>> parts = new ArrayList<>();
    for (int peer = 0; peer < comm.peers; peer++) {
      parts.add(new ArrayList<>());
    }
    for (E item : format.present(items)) {
      int peer = destination.applyAsInt(item);
      if (peer < 0 || peer >= comm.peers) {
        String reason = "there is no rank %s: use 0 to %s as the destination of %s";
        throw Errors.refuse(
            operation, ErrorClass.RANK, reason.formatted(peer, comm.peers - 1, item));
      }
      parts.get(peer).add(item);
    }
    return parts;
  }

  private List<E> joined(List<List<E>> parts) {
    List<E> all = new ArrayList<>(parts.stream().mapToInt(List::size).reduce(0, Math::addExact));
    parts.forEach(all::addAll);
    return all;
  }

  private List<E> orEmpty(@Nullable List<E> items) {
    return items == null ? new ArrayList<>() : items;
  }
}
