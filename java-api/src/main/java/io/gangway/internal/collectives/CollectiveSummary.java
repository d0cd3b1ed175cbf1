package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.isReal;

import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeHandle.Category;
import io.gangway.internal.types.TypeSignature;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one rank expects of a collective, in terms that {@link CollectiveCheck} can compare.
 *
 * @param call the function, root and operation, which must be the same on all ranks
 * @param common the amount that must be the same on all ranks
 * @param sent by rank, the amount that the receiver must expect
 * @param expected by rank, the amount that the sender must send
 */
record CollectiveSummary(
    String operation,
    Form form,
    CommHandle comm,
    String call,
    Amount common,
    IntFunction<Amount> sent,
    IntFunction<Amount> expected) {

  /** Some items. Untyped bytes match any items of the same size. */
  record Amount(long bytes, long signature, boolean untyped, String text) {
    static final Amount NOTHING = new Amount(0, 0, false, "nothing");

    static Amount of(Span data, long count) {
      TypeHandle type = data.type;
      if (count * type.size() == 0) {
        return NOTHING;
      }
      Category category = type.element == null ? Category.DERIVED : type.element.category;
      return new Amount(
          count * type.size(),
          TypeSignature.of(type.map, count).hash(),
          category == Category.UNTYPED || category == Category.PACKED,
          count + " " + type);
    }

    boolean matches(Amount other) {
      return bytes == other.bytes && (untyped || other.untyped || signature == other.signature);
    }
  }

  static CollectiveSummary of(CollectiveArguments call) {
    CommHandle comm = call.comm();
    Side send = call.send();
    Side receive = call.receive();
    Side given = isReal(send.data()) ? send : receive;
    int root = call.root();
    int rank = comm.rank();
    boolean inPlace = send.data().equals(CollectiveCall.IN_PLACE);
    String text = call.operation();
    if (root >= 0 && !comm.inter) {
      text += " with root " + root;
    } else if (inPlace) {
      text += " in place";
    }
    if (call.op() != null) {
      text += " by " + call.op() + (call.op().isCommutative() ? "" : " (not commutative)");
    }
    Amount common = Amount.NOTHING;
    IntFunction<Amount> sent = peer -> Amount.NOTHING;
    IntFunction<Amount> expected = peer -> Amount.NOTHING;
    if (!comm.inter && !call.kind().maySkipParts()) {
      switch (call.kind()) {
        case GATHERV -> {
          sent = peer -> peer == root ? part(send, peer) : Amount.NOTHING;
          expected = peer -> part(receive, peer);
        }
        case SCATTERV -> {
          sent = peer -> part(send, peer);
          expected = peer -> peer == root ? part(receive, peer) : Amount.NOTHING;
        }
        case ALLGATHERV -> {
          sent = peer -> part(given, rank);
          expected = peer -> part(receive, peer);
        }
        case ALLTOALLV -> {
          sent = peer -> part(given, peer);
          expected = peer -> part(receive, peer);
        }
        case REDUCE_SCATTER -> {
          sent = peer -> part(new Side(receive.data(), 0, send.blocks()), peer);
          expected = peer -> part(receive, peer);
        }
        case REDUCE_SCATTER_BLOCK -> common = part(receive, rank);
        default -> common = part(given, rank);
      }
    }
    return new CollectiveSummary(call.operation(), call.form(), comm, text, common, sent, expected);
  }

  static CollectiveSummary of(
      Collective kind, Form form, CommHandle comm, @Nullable List<Span> send, List<Span> receive) {
    String operation = kind.function(form);
    boolean comparable = !comm.inter && !kind.maySkipParts();
    return new CollectiveSummary(
        operation,
        form,
        comm,
        send == null ? operation + " in place" : operation,
        Amount.NOTHING,
        comparable ? whole(send == null ? receive : send) : peer -> Amount.NOTHING,
        comparable ? whole(receive) : peer -> Amount.NOTHING);
  }

  private static IntFunction<Amount> whole(List<Span> parts) {
    return peer -> Amount.of(parts.get(peer), parts.get(peer).count);
  }

  private static Amount part(Side side, int peer) {
    BlockTable blocks = side.blocks();
    return isReal(side.data())
        ? Amount.of(side.data(), blocks == null ? side.count() : blocks.count(peer))
        : Amount.NOTHING;
  }
}
