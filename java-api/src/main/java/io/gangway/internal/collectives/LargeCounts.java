package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.UNUSED;
import static io.gangway.internal.collectives.CollectiveCall.isReal;

import io.gangway.Feature;
import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.DerivedTypes;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collectives whose counts or totals pass an {@code int}. They use MPI 4's functions if the library
 * has them, and are emulated otherwise. Where that changes the calls, every rank must decide alike,
 * so the decision rests only on counts that all ranks know.
 */
final class LargeCounts {
  private static final long PIECE_ITEMS = 1 << 27;

  /** The most items that a plain call may count. Tests lower it, to get here with little data. */
  @SuppressWarnings("FieldCanBeFinal")
  private static long limit = Integer.MAX_VALUE;

  private LargeCounts() {}

  /** A quick test that is true for all calls that are large, and for few others. */
  static boolean mayApply(
      CommHandle comm, long count, @Nullable BlockTable a, @Nullable BlockTable b) {
    return count > limit || count * comm.peers > limit || reach(a) > limit || reach(b) > limit;
  }

  private static long reach(@Nullable BlockTable blocks) {
    return blocks == null ? 0 : blocks.reach();
  }

  private static boolean isNative() {
    return Vendor.load().supports(Feature.LARGE_COUNTS);
  }

  static @Nullable Object run(CollectiveArguments call) {
    long count = Math.max(call.send().count(), call.receive().count());
    if (!mayApply(call.comm(), count, call.send().blocks(), call.receive().blocks())) {
      return call.execute(false);
    }
    BlockTable blocks = call.receive().blocks();
    boolean hangs =
        call.kind() == Collective.ALLGATHERV
            && blocks != null
            && blocks.total() > Integer.MAX_VALUE
            && Quirk.LONG_ALL_GATHER_HANGS.applies();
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
    List<TypeHandle> types = new ArrayList<>();
    try {
      Side send = asSingleItems(call.operation(), call.send(), types);
      Side receive = asSingleItems(call.operation(), call.receive(), types);
      return call.with(send, receive, call.written() / Math.max(1, call.receive().count()))
          .execute(false);
    } finally {
      types.forEach(TypeHandle::close);
    }
  }

  private static Side asSingleItems(String operation, Side side, List<TypeHandle> types) {
    if (!isReal(side.data()) || side.count() == 0) {
      return side;
    }
    Span data = unstrided(operation, side.data());
    TypeHandle part = DerivedTypes.contiguous(data.type, side.count());
    types.add(part);
    long parts = data.count / side.count();
    return new Side(new Span(data.memory, data.offset, part, parts, data.writable), 1, null);
  }

  /** Reductions work item by item, so reducing piece by piece gives the same result. */
  private static List<RequestState> reduceInPieces(CollectiveArguments call) {
    requireSplittable(call);
    Span send = unstrided(call.operation(), apart(call.send().data(), call.receive().data()));
    Span receive = unstrided(call.operation(), call.receive().data());
    long count = Math.max(call.send().count(), call.receive().count());
    long most = Math.min(limit, PIECE_ITEMS);
    List<RequestState> started = new ArrayList<>();
    RuntimeException thrown = null;
    for (long done = 0; done < count || done == 0; done += most) {
      long items = Math.min(most, count - done);
      CollectiveArguments piece =
          call.with(
              piece(send, done, items),
              piece(receive, done, items),
              Math.min(call.written(), items));
      try {
        if (piece.execute(false) instanceof RequestState request) {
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

  private static Side piece(Span data, long start, long items) {
    return new Side(isReal(data) ? data.slice(start, items) : data, items, null);
  }

  /** Reduces each rank's block to that rank. */
  private static @Nullable Object reduceToEach(CollectiveArguments call) {
    CommHandle comm = call.comm();
    BlockTable blocks = call.send().blocks();
    long own = call.receive().count();
    if ((blocks == null ? own * comm.size() : blocks.total()) <= limit) {
      return call.execute(false);
    }
    requireSplittable(call);
    if (comm.inter) {
      throw WireType.tooLarge(call.operation(), "so long a reduction between two groups");
    }
    Span result = call.receive().data();
    Span input = unstrided(call.operation(), apart(call.source(), result));
    List<RequestState> started = new ArrayList<>();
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
      throw WireType.tooLarge(call.operation(), "so long a persistent reduction");
    }
  }

  private static @Nullable Object finish(CollectiveArguments call, List<RequestState> started) {
    return call.form() == Form.BLOCKING ? null : JoinedRequest.of(call.operation(), started);
  }

  /** The input, or a copy if an early piece of the result could overwrite it. */
  private static Span apart(Span input, Span result) {
    if (!isReal(input) || !isReal(result) || !Staging.mayOverlap(input, result)) {
      return input;
    }
    Span copy = Span.allocate(input.type, input.count);
    Compaction.copy(input, copy);
    return copy;
  }

  /** Data that can be sliced. */
  private static Span unstrided(String operation, Span data) {
    if (data.stride == 0) {
      return data;
    }
    if (data.type.map.first < 0 || data.type.map.end > data.type.extent()) {
      throw WireType.tooLarge(operation, "so long a strided message of " + data.type);
    }
    return Compaction.withoutStrides(data);
  }

  /** Whether a gather or scatter with these blocks must be {@link #exchangeRooted}. */
  static boolean exceedsRooted(BlockTable blocks) {
    return (blocks.largest() > limit || blocks.total() > 2 * limit) && !isNative();
  }

  /**
   * A gather or scatter as an {@code MPI_Alltoallw}. Only the root has the whole and its blocks.
   */
  static @Nullable Object exchangeRooted(
      Form form,
      CommHandle comm,
      boolean gathers,
      Span own,
      Span whole,
      @Nullable BlockTable blocks,
      int root) {
    Span[] withRoot = each(comm, Span.empty());
    Span[] withAll = blocks == null ? each(comm, Span.empty()) : slices(whole, blocks);
    if (isReal(own)) {
      withRoot[root] = own;
    } else if (root >= 0) {
      withAll[root] = Span.empty();
    }
    return gathers
        ? CopyingCollectives.allToAll(form, comm, withRoot, withAll)
        : CopyingCollectives.allToAll(form, comm, withAll, withRoot);
  }

  private static @Nullable Object exchangeAll(CollectiveArguments call, BlockTable blocks) {
    CommHandle comm = call.comm();
    if (comm.inter) {
      throw WireType.tooLarge(call.operation(), "so long a gather between two groups");
    }
    Span[] receive = slices(call.receive().data(), blocks);
    boolean inPlace = !isReal(call.send().data());
    Span[] send = each(comm, inPlace ? receive[comm.rank()] : call.send().data());
    if (inPlace) {
      send[comm.rank()] = Span.empty();
      receive[comm.rank()] = Span.empty();
    }
    return CopyingCollectives.allToAll(call.form(), comm, send, receive);
  }

  private static Span[] each(CommHandle comm, Span part) {
    Span[] parts = new Span[comm.peers];
    Arrays.fill(parts, part);
    return parts;
  }

  private static Span[] slices(Span whole, BlockTable blocks) {
    Span data = unstrided("MPI_Alltoallw", whole);
    Span[] parts = new Span[blocks.size()];
    Arrays.setAll(
        parts,
        i ->
            blocks.count(i) == 0
                ? Span.empty()
                : data.slice(blocks.displacement(i), blocks.count(i)));
    return parts;
  }
}
