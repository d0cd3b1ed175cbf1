package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.UNUSED;
import static io.gangway.internal.collectives.CollectiveCall.isReal;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Library;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.Staging;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collectives whose counts or totals pass an {@code int}. They use MPI 4's functions if the library
 * has them, and are emulated otherwise. Where that changes the calls, every rank must decide alike,
 * so the decision rests only on counts that all ranks know.
 */
public final class LargeCounts {
  private static final long PIECE_ITEMS = 1 << 27;

  /** The most items that a plain call may count. Tests lower it, to get here with little data. */
  @SuppressWarnings("FieldCanBeFinal")
  private static long limit = Integer.MAX_VALUE;

  private LargeCounts() {}

  /** A quick test that is true for all calls that are large, and for few others. */
  public static boolean mayApply(Communicator comm, long count, @Nullable Blocks a, @Nullable Blocks b) {
    return count > limit || count * comm.peers > limit || reach(a) > limit || reach(b) > limit;
  }

  private static long reach(@Nullable Blocks blocks) {
    return blocks == null ? 0 : blocks.reach();
  }

  private static boolean isNative() {
    return Library.load().supports(Feature.LARGE_COUNTS);
  }

  public static MpiException refuse(String operation, String what) {
    return Errors.refuse(
        operation,
        ErrorClass.COUNT,
        what + " needs the large counts of MPI 4.0, which " + Library.load() + " lacks");
  }

  public static @Nullable Object run(CollectiveArguments call) {
    long count = Math.max(call.send().count(), call.receive().count());
    if (!mayApply(call.comm(), count, call.send().blocks(), call.receive().blocks())) {
      return call.execute(false);
    }
    Blocks blocks = call.receive().blocks();
    boolean hangs =
        call.kind() == Collective.ALLGATHERV
            && blocks != null
            && blocks.total() > Integer.MAX_VALUE
            && VendorFaults.hangsOnLongAllGather();
    if (isNative() && !hangs) {
      return call.execute(true);
    }
    return switch (call.kind()) {
      case REDUCE, ALLREDUCE, SCAN, EXSCAN ->
          count > limit ? finish(call, reduceInPieces(call)) : call.execute(false);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceToEach(call);
      case BCAST -> count > limit ? asSingleItems(call) : call.execute(false);
      case GATHER, SCATTER, ALLGATHER, ALLTOALL, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL ->
          asSingleItems(call);
      case ALLGATHERV ->
          blocks != null && blocks.total() > limit
              ? exchangeAll(call, blocks)
              : call.execute(false);
      default -> call.execute(false);
    };
  }

  /** Describes each rank's part as one item of a long type, which other ranks cannot notice. */
  private static @Nullable Object asSingleItems(CollectiveArguments call) {
    List<Datatype> types = new ArrayList<>();
    try {
      Side send = asSingleItems(call.operation(), call.send(), types);
      Side receive = asSingleItems(call.operation(), call.receive(), types);
      return call.with(send, receive, call.written() / Math.max(1, call.receive().count()))
          .execute(false);
    } finally {
      types.forEach(Datatype::close);
    }
  }

  private static Side asSingleItems(String operation, Side side, List<Datatype> types) {
    if (!isReal(side.data()) || side.count() == 0) {
      return side;
    }
    Data data = unstrided(operation, side.data());
    Datatype part = data.type.contiguous(side.count());
    types.add(part);
    long parts = data.count / side.count();
    return new Side(new Data(data.memory, data.offset, part, parts, data.writable), 1, null);
  }

  /** Reductions work item by item, so reducing piece by piece gives the same result. */
  private static List<Request> reduceInPieces(CollectiveArguments call) {
    requireSplittable(call);
    Data send = unstrided(call.operation(), apart(call.send().data(), call.receive().data()));
    Data receive = unstrided(call.operation(), call.receive().data());
    long count = Math.max(call.send().count(), call.receive().count());
    long most = Math.min(limit, PIECE_ITEMS);
    List<Request> started = new ArrayList<>();
    RuntimeException thrown = null;
    for (long done = 0; done < count || done == 0; done += most) {
      long items = Math.min(most, count - done);
      CollectiveArguments piece =
          call.with(
              piece(send, done, items),
              piece(receive, done, items),
              Math.min(call.written(), items));
      try {
        if (piece.execute(false) instanceof Request request) {
          started.add(request);
        }
      } catch (RuntimeException e) {
        // If a lambda threw, the other ranks still wait for the remaining pieces.
        thrown = thrown == null ? e : thrown;
      }
    }
    if (thrown != null) {
      throw thrown;
    }
    return started;
  }

  private static Side piece(Data data, long start, long items) {
    return new Side(isReal(data) ? data.slice(start, items) : data, items, null);
  }

  /** Reduces each rank's block to that rank. */
  private static @Nullable Object reduceToEach(CollectiveArguments call) {
    Communicator comm = call.comm();
    Blocks blocks = call.send().blocks();
    long own = call.receive().count();
    if ((blocks == null ? own * comm.size() : blocks.total()) <= limit) {
      return call.execute(false);
    }
    requireSplittable(call);
    if (comm.inter) {
      throw refuse(call.operation(), "so long a reduction between two groups");
    }
    Data result = call.receive().data();
    Data input = unstrided(call.operation(), apart(call.source(), result));
    List<Request> started = new ArrayList<>();
    RuntimeException thrown = null;
    long start = 0;
    for (int root = 0; root < comm.size(); root++) {
      long count = blocks == null ? own : blocks.count(root);
      boolean mine = root == comm.rank();
      Side send = new Side(input.slice(start, count), count, null);
      Side receive = new Side(mine ? result : UNUSED, mine ? count : 0, null);
      try {
        started.addAll(
            reduceInPieces(
                new CollectiveArguments(
                    Collective.REDUCE,
                    call.form(),
                    comm,
                    send,
                    receive,
                    receive.count(),
                    call.op(),
                    root)));
      } catch (RuntimeException e) {
        thrown = thrown == null ? e : thrown;
      }
      start += count;
    }
    if (thrown != null) {
      throw thrown;
    }
    return finish(call, started);
  }

  private static void requireSplittable(CollectiveArguments call) {
    if (call.form() == Form.PERSISTENT) {
      throw refuse(call.operation(), "so long a persistent reduction");
    }
  }

  private static @Nullable Object finish(CollectiveArguments call, List<Request> started) {
    return call.form() == Form.BLOCKING ? null : JoinedRequest.of(call.operation(), started);
  }

  /** The input, or a copy if an early piece of the result could overwrite it. */
  private static Data apart(Data input, Data result) {
    if (!isReal(input) || !isReal(result) || !Staging.mayOverlap(input, result)) {
      return input;
    }
    Data copy = Data.allocate(input.type, input.count);
    input.copyTo(copy);
    return copy;
  }

  /** Data that can be sliced. */
  private static Data unstrided(String operation, Data data) {
    if (data.stride == 0) {
      return data;
    }
    if (data.type.map.first < 0 || data.type.map.end > data.type.extent()) {
      throw refuse(operation, "so long a strided message of " + data.type);
    }
    return Compaction.withoutStrides(data);
  }

  /** Whether a gather or scatter with these blocks must be {@link #exchangeRooted}. */
  public static boolean exceedsRooted(Blocks blocks) {
    return (blocks.largest() > limit || blocks.total() > 2 * limit) && !isNative();
  }

  /**
   * A gather or scatter as an {@code MPI_Alltoallw}. Only the root has the whole and its blocks.
   */
  public static @Nullable Object exchangeRooted(
      Form form,
      Communicator comm,
      boolean gathers,
      Data own,
      Data whole,
      @Nullable Blocks blocks,
      int root) {
    Data[] withRoot = each(comm, Data.empty());
    Data[] withAll = blocks == null ? each(comm, Data.empty()) : slices(whole, blocks);
    if (isReal(own)) {
      withRoot[root] = own;
    } else if (root >= 0) {
      withAll[root] = Data.empty();
    }
    return gathers
        ? CopyingCollectives.allToAll(form, comm, withRoot, withAll)
        : CopyingCollectives.allToAll(form, comm, withAll, withRoot);
  }

  private static @Nullable Object exchangeAll(CollectiveArguments call, Blocks blocks) {
    Communicator comm = call.comm();
    if (comm.inter) {
      throw refuse(call.operation(), "so long a gather between two groups");
    }
    Data[] receive = slices(call.receive().data(), blocks);
    boolean inPlace = !isReal(call.send().data());
    Data[] send = each(comm, inPlace ? receive[comm.rank()] : call.send().data());
    if (inPlace) {
      send[comm.rank()] = Data.empty();
      receive[comm.rank()] = Data.empty();
    }
    return CopyingCollectives.allToAll(call.form(), comm, send, receive);
  }

  private static Data[] each(Communicator comm, Data part) {
    Data[] parts = new Data[comm.peers];
    Arrays.fill(parts, part);
    return parts;
  }

  private static Data[] slices(Data whole, Blocks blocks) {
    Data data = unstrided("MPI_Alltoallw", whole);
    Data[] parts = new Data[blocks.size()];
    Arrays.setAll(
        parts,
        i ->
            blocks.count(i) == 0
                ? Data.empty()
                : data.slice(blocks.displacement(i), blocks.count(i)));
    return parts;
  }
}
