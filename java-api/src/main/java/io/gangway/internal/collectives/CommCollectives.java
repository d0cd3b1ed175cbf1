package io.gangway.internal.collectives;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.PartSizes;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator in one form. Each method works out and checks this rank's
 * counts, and returns what {@link #run} does. In place, one side is {@link #IN_PLACE}.
 */
public final class CommCollectives extends CollectiveRunner {
  public CommCollectives(Form form, CommHandle comm) {
    super(form, comm);
  }

  public @Nullable Object barrier() {
    return run(CollectiveKind.BARRIER, UNUSED, 0, null, UNUSED, 0, null, null, NO_ROOT);
  }

  public @Nullable Object broadcast(Span data, int root) {
    CollectiveKind kind = CollectiveKind.BCAST;
    return comm.isRoot(kind.function(form), root) || root == Ranks.NO_RANK
        ? run(kind, data, data.count, null, UNUSED, 0, null, null, root)
        : run(kind, UNUSED, 0, null, data, data.count, null, null, root);
  }

  public @Nullable Object gather(Span part, Span whole, @Nullable BlockTable blocks, int root) {
    CollectiveKind kind = blocks == null ? CollectiveKind.GATHER : CollectiveKind.GATHERV;
    return rooted(kind, part, whole, blocks, root);
  }

  public @Nullable Object scatter(Span whole, @Nullable BlockTable blocks, Span part, int root) {
    CollectiveKind kind = blocks == null ? CollectiveKind.SCATTER : CollectiveKind.SCATTERV;
    return rooted(kind, part, whole, blocks, root);
  }

  private @Nullable Object rooted(
      CollectiveKind kind, Span part, Span whole, @Nullable BlockTable blocks, int root) {
    String operation = kind.function(form);
    boolean gathers = kind == CollectiveKind.GATHER || kind == CollectiveKind.GATHERV;
    boolean isRoot = comm.isRoot(operation, root);
    long each = isRoot ? share(operation, part, whole, blocks) : 0;
    if (blocks == null && needsBlocks()) {
      BlockTable equal = BlockTable.equal(each, comm.peers);
      return gathers ? gather(part, whole, equal, root) : scatter(whole, equal, part, root);
    }
    // In place, the other ranks pass their part where the root passes the whole.
    Span given = isRoot ? part : source(operation, part, whole);
    Span own = comm.inter && root < 0 ? UNUSED : given;
    Span all = isRoot ? whole : UNUSED;
    BlockTable placed = isRoot ? blocks : null;
    if (blocks != null && LargeCounts.exceedsRooted(blocks)) {
      return LargeCounts.exchangeRooted(this, gathers, own, all, placed, root);
    }
    return gathers
        ? run(kind, own, own.count, null, all, each, placed, null, root)
        : run(kind, all, each, placed, own, own.count, null, null, root);
  }

  public @Nullable Object allGather(Span part, Span whole, @Nullable BlockTable blocks) {
    if (blocks != null
        && !comm.inter
        && comm.peers == 1
        && blocks.size() == 1
        && blocks.displacement(0) != 0
        && Quirk.LONE_ALL_GATHER_MISPLACES.applies()) {
      return gather(part, whole, blocks, 0);
    }
    CollectiveKind kind = blocks == null ? CollectiveKind.ALLGATHER : CollectiveKind.ALLGATHERV;
    long each = share(kind.function(form), part, whole, blocks);
    return blocks == null && needsBlocks()
        ? allGather(part, whole, BlockTable.equal(each, comm.peers))
        : run(kind, part, part.count, null, whole, each, blocks, null, NO_ROOT);
  }

  /** Gathers a primitive array from each rank. The counts are null if they are all equal. */
  public static void allGatherNumbers(
      CommHandle comm, Object part, Object whole, int @Nullable [] counts) {
    BlockTable blocks = counts == null ? null : BlockTable.of(counts);
    new CommCollectives(Form.BLOCKING, comm).allGather(Span.of(part), Span.of(whole), blocks);
  }

  public @Nullable Object allToAll(Span send, Span receive) {
    String operation = CollectiveKind.ALLTOALL.function(form);
    long sent = PartSizes.equalShare(operation, send, comm.peers);
    long each =
        sizesItself(operation, send)
            ? PartSizes.equalShare(operation, receive, comm.peers)
            : PartSizes.matching(operation, send, sent, receive, comm.peers);
    if (form == Form.BLOCKING
        && Quirk.ALL_TO_ALL_IGNORES_LAYOUTS.applies()
        && !(isPlainType(receive) && (!isReal(send) || isPlainType(send)))) {
      Span out = isReal(send) ? Compaction.as(send, TypeHandle.BYTE) : send;
      Span in = Compaction.as(receive, TypeHandle.BYTE);
      long outBytes = isReal(send) ? sent * send.type.size() : sent;
      long inBytes = each * receive.type.size();
      return run(CollectiveKind.ALLTOALL, out, outBytes, null, in, inBytes, null, null, NO_ROOT);
    }
    return run(CollectiveKind.ALLTOALL, send, sent, null, receive, each, null, null, NO_ROOT);
  }

  private static boolean isPlainType(Span data) {
    return data.type.isPredefined() && data.type.map.gapless;
  }

  public @Nullable Object allToAll(Span send, BlockTable sent, Span receive, BlockTable received) {
    String operation = CollectiveKind.ALLTOALLV.function(form);
    received.requireFits(operation, comm.peers, receive);
    if (isReal(send)) {
      sent.requireFits(operation, comm.peers, send);
    }
    if (!sizesItself(operation, send)) {
      int rank = comm.rank();
      PartSizes.requireOwnBlock(operation, send, sent.count(rank), receive, received.count(rank));
    }
    Quirk fault =
        form.called() == Form.BLOCKING
            ? Quirk.ALL_TO_ALL_IN_PLACE_CRASHES
            : Quirk.ALL_TO_ALL_IN_PLACE_HANGS;
    Span out = fault.applies() && send.equals(IN_PLACE) ? receive : send;
    return run(CollectiveKind.ALLTOALLV, out, 0, sent, receive, 0, received, null, NO_ROOT);
  }

  /** Exchanges parts that each have their own memory and type; in place if there is no send. */
  public @Nullable Object allToAll(Span @Nullable [] send, Span[] receive) {
    CollectiveKind kind = CollectiveKind.ALLTOALLW;
    if (send == null) {
      comm.requireOneGroup(kind.function(form));
    } else if (!comm.inter && send.length == comm.peers && receive.length == comm.peers) {
      Span own = send[comm.rank()];
      Span room = receive[comm.rank()];
      PartSizes.requireOwnBlock(kind.function(form), own, own.count, room, room.count);
    }
    return new TypedExchange(this, kind).run(send, comm.peers, receive, comm.peers);
  }

  public @Nullable Object reduce(Span input, Span result, OpHandle op, int root) {
    CollectiveKind kind = CollectiveKind.REDUCE;
    String operation = kind.function(form);
    Span source = source(operation, input, result);
    if (!comm.isRoot(operation, root)) {
      return run(kind, source, source.count, null, UNUSED, 0, null, op, root);
    }
    if (comm.inter) {
      return run(kind, UNUSED, 0, null, result, result.count, null, op, root);
    }
    PartSizes.requireResult(operation, source, result, source.count);
    // An input that overlaps the result is sent from a copy.
    Span sent = root != 0 && Quirk.REDUCE_IN_PLACE_CRASHES.applies() ? source : input;
    return run(kind, sent, source.count, null, result, source.count, null, op, root);
  }

  /** An all-reduce, a scan or an exclusive scan. */
  public @Nullable Object everywhere(CollectiveKind kind, Span input, Span result, OpHandle op) {
    String operation = kind.function(form);
    Span source = source(operation, input, result);
    if (kind != CollectiveKind.ALLREDUCE) {
      comm.requireOneGroup(operation);
    }
    PartSizes.requireResult(operation, source, result, source.count);
    return run(kind, input, source.count, null, result, source.count, null, op, NO_ROOT);
  }

  public @Nullable Object reduceScatter(
      Span input, @Nullable BlockTable blocks, Span result, OpHandle op) {
    CollectiveKind kind =
        blocks == null ? CollectiveKind.REDUCE_SCATTER_BLOCK : CollectiveKind.REDUCE_SCATTER;
    String operation = kind.function(form);
    Span source = source(operation, input, result);
    long own;
    if (blocks == null) {
      own = PartSizes.equalShare(operation, source, comm.size());
    } else {
      blocks.requireFits(operation, comm.size(), source);
      blocks.requireConsecutive(operation);
      own = blocks.count(comm.rank());
    }
    PartSizes.requireResult(operation, source, result, own);
    return run(kind, input, 0, blocks, result, own, null, op, NO_ROOT);
  }

  /** Whether parts of equal size must also be described by blocks. */
  private boolean needsBlocks() {
    return form == Form.PERSISTENT && Quirk.PERSISTENT_COPIES_GO_STALE.applies();
  }

  /** The items per rank in the whole, or 0 if it has blocks, once it is known to fit the part. */
  private long share(String operation, Span part, Span whole, @Nullable BlockTable blocks) {
    boolean alone = sizesItself(operation, part);
    if (blocks == null) {
      return alone
          ? PartSizes.equalShare(operation, whole, comm.peers)
          : PartSizes.matching(operation, part, part.count, whole, comm.peers);
    }
    blocks.requireFits(operation, comm.peers, whole);
    if (!alone) {
      PartSizes.requireOwnBlock(operation, part, part.count, whole, blocks.count(comm.rank()));
    }
    return 0;
  }

  /** Whether this rank's own part says nothing about the size of the other ranks' parts. */
  private boolean sizesItself(String operation, Span part) {
    return !isReal(source(operation, part, UNUSED)) || comm.inter;
  }

  /** Where this rank's data really is: in place, on the other side. */
  private Span source(String operation, Span data, Span otherSide) {
    if (data.equals(IN_PLACE)) {
      comm.requireOneGroup(operation);
      return otherSide;
    }
    return data;
  }
}
