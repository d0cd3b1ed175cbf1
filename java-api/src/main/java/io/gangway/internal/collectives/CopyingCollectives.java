package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.IN_PLACE;
import static io.gangway.internal.collectives.CollectiveCall.NO_ROOT;
import static io.gangway.internal.collectives.CollectiveCall.UNUSED;
import static io.gangway.internal.collectives.CollectiveCall.run;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.PartSizes;
import io.gangway.internal.types.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Works out and checks each rank's counts for the collectives that move data. Each method serves
 * every {@link Form}, and returns what {@link CollectiveCall#run} does.
 */
public final class CopyingCollectives {
  private CopyingCollectives() {}

  public static @Nullable Object barrier(Form form, CommHandle comm) {
    return run(Collective.BARRIER, form, comm, UNUSED, 0, UNUSED, 0, 0, null, NO_ROOT);
  }

  public static @Nullable Object broadcast(Form form, CommHandle comm, Span data, int root) {
    Collective kind = Collective.BCAST;
    return comm.isRoot(kind.function(form), root) || root == Ranks.NO_RANK
        ? run(kind, form, comm, data, data.count, UNUSED, 0, 0, null, root)
        : run(kind, form, comm, UNUSED, 0, data, data.count, data.count, null, root);
  }

  /** Gathers parts of equal size, or by blocks. In place, the root's part is where it belongs. */
  public static @Nullable Object gather(
      Form form, CommHandle comm, Span part, Span whole, @Nullable BlockTable blocks, int root) {
    if (blocks == null && form == Form.PERSISTENT && Quirk.PERSISTENT_COPIES_GO_STALE.applies()) {
      BlockTable equal = equalBlocks(Collective.GATHER.function(form), comm, part, whole, root);
      return gather(form, comm, part, whole, equal, root);
    }
    Collective kind = blocks == null ? Collective.GATHER : Collective.GATHERV;
    String operation = kind.function(form);
    boolean exchanged = blocks != null && LargeCounts.exceedsRooted(blocks);
    if (!comm.isRoot(operation, root)) {
      Span own = ownPart(operation, comm, part, whole, root);
      return exchanged
          ? LargeCounts.exchangeRooted(form, comm, true, own, UNUSED, null, root)
          : run(kind, form, comm, own, own.count, UNUSED, 0, 0, null, root);
    }
    long each = share(operation, comm, part, whole, blocks);
    Span own = comm.inter ? UNUSED : part;
    if (exchanged) {
      return LargeCounts.exchangeRooted(form, comm, true, own, whole, blocks, root);
    }
    return run(
        kind, form, comm, own, own.count, null, whole, each, blocks, each * comm.peers, null, root);
  }

  public static @Nullable Object scatter(
      Form form, CommHandle comm, Span whole, @Nullable BlockTable blocks, Span part, int root) {
    if (blocks == null && form == Form.PERSISTENT && Quirk.PERSISTENT_COPIES_GO_STALE.applies()) {
      BlockTable equal = equalBlocks(Collective.SCATTER.function(form), comm, part, whole, root);
      return scatter(form, comm, whole, equal, part, root);
    }
    Collective kind = blocks == null ? Collective.SCATTER : Collective.SCATTERV;
    String operation = kind.function(form);
    boolean exchanged = blocks != null && LargeCounts.exceedsRooted(blocks);
    if (!comm.isRoot(operation, root)) {
      Span own = ownPart(operation, comm, part, whole, root);
      return exchanged
          ? LargeCounts.exchangeRooted(form, comm, false, own, UNUSED, null, root)
          : run(kind, form, comm, UNUSED, 0, own, own.count, own.count, null, root);
    }
    long each = share(operation, comm, part, whole, blocks);
    Span own = comm.inter ? UNUSED : part;
    if (exchanged) {
      return LargeCounts.exchangeRooted(form, comm, false, own, whole, blocks, root);
    }
    return run(kind, form, comm, whole, each, blocks, own, own.count, null, own.count, null, root);
  }

  public static @Nullable Object allGather(
      Form form, CommHandle comm, Span part, Span whole, @Nullable BlockTable blocks) {
    if (blocks == null && form == Form.PERSISTENT && Quirk.PERSISTENT_COPIES_GO_STALE.applies()) {
      long[] counts = new long[comm.peers];
      Arrays.fill(counts, share(Collective.ALLGATHER.function(form), comm, part, whole, null));
      return allGather(form, comm, part, whole, BlockTable.of(counts));
    }
    if (blocks != null
        && !comm.inter
        && comm.peers == 1
        && blocks.size() == 1
        && blocks.displacement(0) != 0
        && Quirk.LONE_ALL_GATHER_MISPLACES.applies()) {
      return gather(form, comm, part, whole, blocks, 0);
    }
    Collective kind = blocks == null ? Collective.ALLGATHER : Collective.ALLGATHERV;
    long each = share(kind.function(form), comm, part, whole, blocks);
    long written = each * comm.peers;
    return run(
        kind, form, comm, part, part.count, null, whole, each, blocks, written, null, NO_ROOT);
  }

  public static @Nullable Object allToAll(Form form, CommHandle comm, Span send, Span receive) {
    Collective kind = Collective.ALLTOALL;
    String operation = kind.function(form);
    long sent = PartSizes.equalShare(operation, send, comm.peers);
    long each =
        sizesItself(operation, comm, send)
            ? PartSizes.equalShare(operation, receive, comm.peers)
            : PartSizes.matching(operation, send, sent, receive, comm.peers);
    return run(kind, form, comm, send, sent, receive, each, each * comm.peers, null, NO_ROOT);
  }

  public static @Nullable Object allToAll(
      Form form,
      CommHandle comm,
      Span send,
      BlockTable sendBlocks,
      Span receive,
      BlockTable blocks) {
    Collective kind = Collective.ALLTOALLV;
    String operation = kind.function(form);
    blocks.requireFits(operation, comm.peers, receive);
    if (CollectiveCall.isReal(send)) {
      sendBlocks.requireFits(operation, comm.peers, send);
    }
    if (!sizesItself(operation, comm, send)) {
      int rank = comm.rank();
      PartSizes.requireOwnBlock(
          operation, send, sendBlocks.count(rank), receive, blocks.count(rank));
    }
    boolean hangs = form != Form.BLOCKING && Quirk.ALL_TO_ALL_IN_PLACE_HANGS.applies();
    Span sent = hangs && send.equals(IN_PLACE) ? receive : send;
    return run(kind, form, comm, sent, 0, sendBlocks, receive, 0, blocks, 0, null, NO_ROOT);
  }

  /** Exchanges parts that each have their own memory and type; in place if there is no send. */
  public static @Nullable Object allToAll(
      Form form, CommHandle comm, Span @Nullable [] send, Span[] receive) {
    Collective kind = Collective.ALLTOALLW;
    String operation = kind.function(form);
    int rank = comm.rank();
    if (send == null) {
      comm.requireOneGroup(operation);
    } else if (!comm.inter && send.length == comm.peers && receive.length == comm.peers) {
      PartSizes.requireOwnBlock(
          operation, send[rank], send[rank].count, receive[rank], receive[rank].count);
    }
    return TypedExchange.run(kind, form, comm, send, comm.peers, receive, comm.peers);
  }

  private static BlockTable equalBlocks(
      String operation, CommHandle comm, Span part, Span whole, int root) {
    long[] counts = new long[comm.peers];
    if (comm.isRoot(operation, root)) {
      Arrays.fill(counts, share(operation, comm, part, whole, null));
    }
    return BlockTable.of(counts);
  }

  /** The data of a rank other than the root. An in-place call has only one to choose from. */
  private static Span ownPart(String operation, CommHandle comm, Span part, Span whole, int root) {
    if (part.equals(IN_PLACE)) {
      comm.requireOneGroup(operation);
      return whole;
    }
    return root == Ranks.NO_RANK ? UNUSED : part;
  }

  /** The items per rank in the whole, or 0 if it has blocks, once it is known to fit the part. */
  private static long share(
      String operation, CommHandle comm, Span part, Span whole, @Nullable BlockTable blocks) {
    boolean alone = sizesItself(operation, comm, part);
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
  private static boolean sizesItself(String operation, CommHandle comm, Span part) {
    if (part.equals(IN_PLACE)) {
      comm.requireOneGroup(operation);
      return true;
    }
    return comm.inter;
  }

  /** Gathers a primitive array from each rank. The counts are null if they are all equal. */
  public static void allGatherNumbers(
      CommHandle comm, Object part, Object whole, int @Nullable [] counts) {
    allGather(
        Form.BLOCKING,
        comm,
        Span.of(part),
        Span.of(whole),
        counts == null ? null : BlockTable.of(counts));
  }
}
