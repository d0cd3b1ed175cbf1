package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveKind.REDUCE;
import static io.gangway.internal.collectives.CollectiveRunner.UNUSED;
import static io.gangway.internal.collectives.CollectiveRunner.isReal;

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
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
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
    long count = Math.max(call.out().count(), call.in().count());
    BlockTable blocks = call.in().blocks();
    if (!mayApply(call.runner().comm, count, call.out().blocks(), blocks)) {
      return call.execute(false);
    }
    long gathered = call.kind() == CollectiveKind.ALLGATHERV && blocks != null ? blocks.total : 0;
    if (isNative() && !(gathered > Integer.MAX_VALUE && Quirk.LONG_ALL_GATHER_HANGS.applies())) {
      return call.execute(true);
    }
    return switch (call.kind()) {
      case REDUCE, ALLREDUCE, SCAN, EXSCAN ->
          count > limit ? runAll(call, pieces(call)) : call.execute(false);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceToEach(call);
      case BCAST -> count > limit ? asSingleItems(call) : call.execute(false);
      case GATHER, SCATTER, ALLGATHER, ALLTOALL, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL ->
          asSingleItems(call);
      default ->
          blocks != null && gathered > limit ? exchangeAll(call, blocks) : call.execute(false);
    };
  }

  /** Describes each rank's part as one item of a long type, which other ranks cannot notice. */
  private static @Nullable Object asSingleItems(CollectiveArguments call) {
    List<TypeHandle> types = new ArrayList<>();
    try {
      Side out = asSingleItems(call.operation(), call.out(), types);
      return call.with(out, asSingleItems(call.operation(), call.in(), types)).execute(false);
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
  private static List<CollectiveArguments> pieces(CollectiveArguments call) {
    if (call.runner().form == Form.PERSISTENT) {
      throw WireType.tooLarge(call.operation(), "so long a persistent reduction");
    }
    Span out = unstrided(call.operation(), apart(call.out().data(), call.in().data()));
    Span in = unstrided(call.operation(), call.in().data());
    long count = Math.max(call.out().count(), call.in().count());
    long most = Math.min(limit, PIECE_ITEMS);
    List<CollectiveArguments> pieces = new ArrayList<>();
    for (long done = 0; done < count || done == 0; done += most) {
      long items = Math.min(most, count - done);
      pieces.add(call.with(piece(out, done, items), piece(in, done, items)));
    }
    return pieces;
  }

  private static Side piece(Span data, long start, long items) {
    return new Side(isReal(data) ? data.slice(start, items) : data, items, null);
  }

  /** Reduces each rank's block to that rank. */
  private static @Nullable Object reduceToEach(CollectiveArguments call) {
    CommHandle comm = call.runner().comm;
    BlockTable given = call.out().blocks();
    BlockTable blocks = given != null ? given : BlockTable.equal(call.in().count(), comm.size());
    if (blocks.total <= limit) {
      return call.execute(false);
    }
    if (call.runner().form == Form.PERSISTENT || comm.inter) {
      String what = comm.inter ? "a reduction between two groups" : "a persistent reduction";
      throw WireType.tooLarge(call.operation(), "so long " + what);
    }
    Span[] inputs = slices(call.operation(), apart(call.source().data(), call.in().data()), blocks);
    List<CollectiveArguments> pieces = new ArrayList<>();
    for (int root = 0; root < comm.size(); root++) {
      Side out = new Side(inputs[root], blocks.count(root), null);
      Side in = root == comm.rank() ? call.in() : new Side(UNUSED, 0, null);
      pieces.addAll(
          pieces(new CollectiveArguments(call.runner(), REDUCE, out, in, call.op(), root)));
    }
    return runAll(call, pieces);
  }

  private static @Nullable Object runAll(
      CollectiveArguments call, List<CollectiveArguments> pieces) {
    List<RequestState> started = new ArrayList<>();
    RuntimeException thrown = null;
    for (CollectiveArguments piece : pieces) {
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
    return call.runner().form == Form.BLOCKING ? null : JoinedRequest.of(call.operation(), started);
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
    return (blocks.largest > limit || blocks.total > 2 * limit) && !isNative();
  }

  /** A gather or scatter as an {@code MPI_Alltoallw}. Only the root has the whole and blocks. */
  static @Nullable Object exchangeRooted(
      CommCollectives via,
      boolean gathers,
      Span own,
      Span whole,
      @Nullable BlockTable blocks,
      int root) {
    Span[] withRoot = each(via.comm, Span.empty());
    Span[] withAll = blocks == null ? withRoot.clone() : slices("MPI_Alltoallw", whole, blocks);
    if (isReal(own)) {
      withRoot[root] = own;
    } else if (root >= 0) {
      withAll[root] = Span.empty();
    }
    return gathers ? via.allToAll(withRoot, withAll) : via.allToAll(withAll, withRoot);
  }

  private static @Nullable Object exchangeAll(CollectiveArguments call, BlockTable blocks) {
    CommHandle comm = call.runner().comm;
    if (comm.inter) {
      throw WireType.tooLarge(call.operation(), "so long a gather between two groups");
    }
    Span[] in = slices("MPI_Alltoallw", call.in().data(), blocks);
    boolean inPlace = !isReal(call.out().data());
    Span[] out = each(comm, inPlace ? in[comm.rank()] : call.out().data());
    if (inPlace) {
      out[comm.rank()] = Span.empty();
      in[comm.rank()] = Span.empty();
    }
    return new CommCollectives(call.runner().form, comm).allToAll(out, in);
  }

  private static Span[] each(CommHandle comm, Span part) {
    return Collections.nCopies(comm.peers, part).toArray(Span[]::new);
  }

  /** An empty block may lie anywhere, even outside the whole. */
  private static Span[] slices(String operation, Span whole, BlockTable blocks) {
    Span data = unstrided(operation, whole);
    return IntStream.range(0, blocks.size())
        .mapToObj(i -> data.slice(Math.min(blocks.displacement(i), data.count), blocks.count(i)))
        .toArray(Span[]::new);
  }
}
