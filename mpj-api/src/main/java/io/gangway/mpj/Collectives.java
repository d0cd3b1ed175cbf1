package io.gangway.mpj;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import io.gangway.Request;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The collectives with equal parts. They use the library's non-blocking forms, since MPJ Express
 * lets other threads and receives of objects go on meanwhile. An argument is null where it has no
 * meaning.
 */
public final class Collectives {
  public final Exchanges exchanges;

  private final Communicator comm;
  private final int rank;
  private final int size;

  public Collectives(Communicator comm) {
    this.comm = comm;
    exchanges = new Exchanges(comm);
    rank = comm.rank();
    size = comm.size();
  }

  public void close() {
    exchanges.close();
  }

  /** Whether this rank is the root, if that is one of the ranks. */
  public boolean isRoot(int root) {
    if (root < 0 || root >= size) {
      throw new IllegalArgumentException("there is no root " + root + ": use 0 to " + (size - 1));
    }
    return root == rank;
  }

  /** Runs one of the library's collectives on primitive items, through copies if they have gaps. */
  private static void run(
      @Nullable Items out, @Nullable Items in, BiFunction<Data, Data, Request> collective) {
    boolean shared = out != null && in != null && out.array.equals(in.array);
    Data sent = out == null ? Data.empty() : (shared ? out.copy() : out).flat();
    if (in == null || in.view != null) {
      collective.apply(sent, in == null ? Data.empty() : in.flat()).await();
    } else {
      Object flat = in.newArray(in.elements);
      collective.apply(sent, in.layout.element.data(flat)).await();
      in.scatter(flat, in.elements);
    }
  }

  public void barrier() {
    comm.barrierAsync().await();
  }

  public void broadcast(Items items, int root) {
    boolean sends = isRoot(root);
    if (!items.sizesItself()) {
      run(
          sends ? items : null,
          sends ? null : items,
          (out, in) -> comm.broadcastAsync(sends ? out : in, root));
      return;
    }
    byte[] bytes = sends ? Packing.pack(items) : new byte[0];
    int[] length = {bytes.length};
    comm.broadcastAsync(Data.of(length), root).await();
    bytes = sends ? bytes : new byte[length[0]];
    comm.broadcastAsync(Data.of(bytes), root).await();
    if (!sends) {
      Packing.unpackSized(bytes, 0, items);
    }
  }

  public void gather(Items part, @Nullable Items whole, int root) {
    if (part.sizesItself()) {
      List<Items> parts = whole == null ? null : Parts.equal(whole, size);
      exchanges.run(
          peer -> peer == root ? part : null, peer -> parts == null ? null : parts.get(peer));
    } else {
      run(part, whole, (out, in) -> comm.gatherAsync(out, in, root));
    }
  }

  public void scatter(@Nullable Items whole, Items part, int root) {
    if (part.sizesItself()) {
      List<Items> parts = whole == null ? null : Parts.equal(whole, size);
      exchanges.run(
          peer -> parts == null ? null : parts.get(peer), peer -> peer == root ? part : null);
    } else {
      run(whole, part, (out, in) -> comm.scatterAsync(out, in, root));
    }
  }

  public void allGather(Items part, Items whole) {
    if (part.sizesItself()) {
      exchanges.run(peer -> part, Parts.equal(whole, size)::get);
    } else {
      run(part, whole, comm::allGatherAsync);
    }
  }

  public void allToAll(Items sent, Items received) {
    if (sent.sizesItself()) {
      exchanges.run(Parts.equal(sent, size)::get, Parts.equal(received, size)::get);
    } else {
      run(sent, received, comm::allToAllAsync);
    }
  }

  private static @Nullable Op builtIn(Reducer reducer, Items items) {
    if (reducer.builtIn() != null && items.sizesItself()) {
      throw new IllegalArgumentException("objects need an Op made from a User_function");
    }
    return reducer.builtIn();
  }

  /** Bytes are untyped in messages, and numbers here. */
  private static Data numbers(Data data) {
    return data.type().equals(Datatype.BYTE) ? data.as(Datatype.INT8) : data;
  }

  public void reduce(Items own, @Nullable Items result, Reducer reducer, int root) {
    Op op = builtIn(reducer, own);
    if (own.elements == 0) {
      return;
    } else if (op != null) {
      run(own, result, (out, in) -> comm.reduceAsync(numbers(out), numbers(in), op, root));
      return;
    }
    Items sum = exchanges.reduce(own, reducer.function());
    exchanges.run(
        peer -> rank == 0 && peer == root ? sum : null, peer -> peer == 0 ? result : null);
  }

  public void allReduce(Items own, Items result, Reducer reducer) {
    Op op = builtIn(reducer, own);
    if (op != null && own.elements > 0) {
      run(own, result, (out, in) -> comm.allReduceAsync(numbers(out), numbers(in), op));
    } else {
      reduce(own, rank == 0 ? result : null, reducer, 0);
      broadcast(result, 0);
    }
  }

  public void scan(Items own, Items result, Reducer reducer) {
    Op op = builtIn(reducer, own);
    if (op == null) {
      exchanges.scan(own, reducer.function()).copyTo(result);
    } else if (own.elements > 0) {
      run(own, result, (out, in) -> comm.scanAsync(numbers(out), numbers(in), op));
    }
  }

  /** The counts are one for each rank. */
  public void reduceScatter(Items own, Items result, int[] counts, Reducer reducer) {
    Op op = builtIn(reducer, own);
    if (op != null && own.elements > 0) {
      Blocks blocks =
          Blocks.of(Arrays.stream(counts).map(each -> each * own.layout.size).toArray());
      run(
          own,
          result,
          (out, in) -> {
            Data room = in.count() == 0 ? numbers(out).slice(0, 0) : numbers(in);
            return comm.reduceScatterAsync(numbers(out), blocks, room, op);
          });
    } else if (own.elements > 0) {
      Items sum = exchanges.reduce(own, reducer.function());
      exchanges.run(
          peer -> rank == 0 ? sum.part(Arrays.stream(counts, 0, peer).sum(), counts[peer]) : null,
          peer -> peer == 0 ? result : null);
    }
  }
}
