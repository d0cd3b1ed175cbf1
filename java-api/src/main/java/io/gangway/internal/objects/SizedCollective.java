package io.gangway.internal.objects;

import static io.gangway.internal.collectives.Form.BLOCKING;

import io.gangway.ErrorClass;
import io.gangway.internal.collectives.CommCollectives;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of a collective that sizes itself: an exchange of headers, then one of the parts. A rank
 * that cannot make its parts still takes part in both, sending the reason, and throws afterwards.
 */
public final class SizedCollective<T extends @Nullable Object> {
  private static final int NOTHING = -1;

  private final String operation;
  private final CommHandle comm;
  private final CommCollectives plain;
  private final ValueFormat<T> format;
  private @Nullable Throwable failure;

  public SizedCollective(CommHandle comm, ValueFormat<T> format) {
    this.operation = format.operation;
    this.comm = comm;
    this.plain = new CommCollectives(BLOCKING, comm);
    this.format = format;
  }

  /** The root's value. Ranks of an inter-communicator that take no part get their own back. */
  @SuppressWarnings("NullAway") // A root's null goes to the format, which sends or refuses it.
  public T broadcast(@Nullable T value, int root) {
    boolean isRoot = comm.isRoot(operation, root);
    if (isRoot || root == Ranks.NO_RANK) {
      try (Bundle out = isRoot ? pack(value) : new Bundle(operation, 0)) {
        plain.broadcast(Span.of(out.headers), root);
        plain.broadcast(out.data, root);
      }
      throwOwnFailure();
      return value;
    }
    long[] header = new long[1];
    plain.broadcast(Span.of(header), root);
    try (Bundle in = new Bundle(operation, header)) {
      plain.broadcast(in.data, root);
      throwOwnFailure();
      return in.unpack(0, root, format);
    }
  }

  /** Every rank's value on the root, and none elsewhere. */
  public List<T> gather(T value, int root) {
    boolean isRoot = comm.isRoot(operation, root);
    try (Bundle out = root >= 0 ? pack(value) : new Bundle(operation)) {
      if (comm.inter) {
        return exchange(out, peer -> peer == root ? 0 : NOTHING, peer -> isRoot);
      }
      // Every rank needs the sizes, since a total past 2 GiB changes the call on MPI 3.1.
      long[] headers = allHeaders(out);
      try (Bundle in = isRoot ? new Bundle(operation, headers) : new Bundle(operation)) {
        plain.gather(out.data, in.data, isRoot ? in.blocks : Bundle.layOut(headers), root);
        return unpack(in, peer -> isRoot);
      }
    }
  }

  public List<T> allGather(T value) {
    try (Bundle out = pack(value)) {
      if (comm.inter) {
        return exchange(out, peer -> 0, peer -> true);
      }
      try (Bundle in = new Bundle(operation, allHeaders(out))) {
        plain.allGather(out.data, in.data, in.blocks);
        return unpack(in, peer -> true);
      }
    }
  }

  /** This rank's value. On the root's side of an inter-communicator that is null. */
  @SuppressWarnings("NullAway") // Only that side gets a null that nobody sent, as documented.
  public T scatter(List<? extends T> values, int root) {
    boolean isRoot = comm.isRoot(operation, root);
    try (Bundle out = isRoot ? packEach(values, comm.peers) : new Bundle(operation)) {
      if (comm.inter) {
        List<T> own = exchange(out, peer -> isRoot ? peer : NOTHING, peer -> peer == root);
        return own.isEmpty() ? null : own.get(0);
      }
      long[] headers = isRoot ? out.headers : new long[comm.peers];
      plain.broadcast(Span.of(headers), root);
      try (Bundle in = new Bundle(operation, headers[comm.rank()])) {
        plain.scatter(out.data, Bundle.layOut(headers), in.data, root);
        throwOwnFailure();
        return in.unpack(0, root, format);
      }
    }
  }

  public List<T> allToAll(List<? extends T> values) {
    try (Bundle out = packEach(values, comm.peers)) {
      return exchange(out, peer -> peer, peer -> true);
    }
  }

  /** All values combined in rank order on the root, and null elsewhere. */
  public @Nullable T reduce(T value, BinaryOperator<T> operator, int root) {
    List<T> all = gather(value, root);
    return all.isEmpty() ? null : fold(all, operator);
  }

  /** Like {@link #reduce}, in a tree. A rank that fails sends the reason up in place of a value. */
  public @Nullable T treeReduce(T value, BinaryOperator<T> operator, int root) {
    if (comm.inter) {
      return reduce(value, operator, root);
    }
    boolean isRoot = comm.isRoot(operation, root);
    T result = value;
    try (ReductionTree tree = new ReductionTree(operation, comm, root)) {
      if (isRoot || !tree.children.isEmpty()) {
        // The operator may change its arguments, so it gets a copy.
        try (Bundle own = pack(value)) {
          result = unlessFailed(() -> own.unpack(0, comm.rank(), format), value);
        }
      }
      for (int child : tree.children) {
        try (Bundle in = tree.receive(child)) {
          T held = result;
          result = unlessFailed(() -> combine(held, in, child, operator), value);
        }
      }
      if (!isRoot) {
        try (Bundle out = pack(result)) {
          tree.sendToParent(out);
        }
      }
    }
    throwOwnFailure();
    return isRoot ? result : null;
  }

  private T combine(T held, Bundle in, int child, BinaryOperator<T> operator) {
    T other = in.unpack(0, child, format);
    return child < comm.rank() ? operator.apply(other, held) : operator.apply(held, other);
  }

  /** The result of {@link #reduce} or {@link #treeReduce} on every rank. */
  public T allReduce(T value, BinaryOperator<T> operator, boolean asTree) {
    if (comm.inter) {
      return fold(allGather(value), operator);
    }
    T result = null;
    try {
      result = asTree ? treeReduce(value, operator, 0) : reduce(value, operator, 0);
    } catch (Throwable e) {
      // The other ranks are waiting for the broadcast.
      failure = e;
    }
    return broadcast(result, 0);
  }

  /** Makes this rank's parts. If that throws, the collective that follows tells the others. */
  List<T> prepare(Supplier<List<T>> parts) {
    return unlessFailed(parts, List.of());
  }

  /** Takes a step unless one has failed, and keeps its failure for the end of the call. */
  private <V extends @Nullable Object> V unlessFailed(Supplier<V> step, V otherwise) {
    try {
      return failure == null ? step.get() : otherwise;
    } catch (Throwable e) {
      failure = e;
      return otherwise;
    }
  }

  private T fold(List<T> values, BinaryOperator<T> operator) {
    T result = values.get(0);
    for (T next : values.subList(1, values.size())) {
      result = operator.apply(result, next);
    }
    return result;
  }

  private long[] allHeaders(Bundle out) {
    long[] headers = new long[comm.peers];
    plain.allGather(Span.of(out.headers), Span.of(headers), null);
    return headers;
  }

  /**
   * Sends each peer the part that {@code partFor} names, if any, and returns the values of the
   * senders. This is {@code MPI_Alltoallw}, which takes any sizes on any library although no rank
   * knows them all.
   */
  private List<T> exchange(Bundle out, IntUnaryOperator partFor, IntPredicate senders) {
    long[] sentHeaders = new long[comm.peers];
    Span[] sent = new Span[comm.peers];
    for (int peer = 0; peer < comm.peers; peer++) {
      int part = partFor.applyAsInt(peer);
      sentHeaders[peer] = part == NOTHING ? 0 : out.headers[part];
      sent[peer] = part == NOTHING ? Span.empty() : out.part(part);
    }
    long[] headers = new long[comm.peers];
    plain.allToAll(Span.of(sentHeaders), Span.of(headers));
    try (Bundle in = new Bundle(operation, headers)) {
      Span[] received = new Span[comm.peers];
      Arrays.setAll(received, in::part);
      plain.allToAll(sent, received);
      return unpack(in, senders);
    }
  }

  private Bundle pack(T value) {
    return packEach(Collections.singletonList(value), 1);
  }

  private Bundle packEach(List<? extends T> values, int parts) {
    if (failure == null) {
      try {
        if (values.size() != parts) {
          String reason = values.size() + " parts do not suit " + parts + " ranks";
          throw Errors.refuse(operation, ErrorClass.COUNT, reason);
        }
        return Bundle.of(operation, values.stream().map(format::pack).toList());
      } catch (Throwable e) {
        failure = e;
      }
    }
    return Bundle.ofFailure(operation, parts, failure);
  }

  private List<T> unpack(Bundle in, IntPredicate senders) {
    throwOwnFailure();
    List<T> values = new ArrayList<>();
    for (int peer = 0; peer < comm.peers; peer++) {
      if (senders.test(peer)) {
        values.add(in.unpack(peer, peer, format));
      }
    }
    return values;
  }

  private void throwOwnFailure() {
    if (failure != null) {
      throw Errors.unchecked(failure);
    }
  }
}
