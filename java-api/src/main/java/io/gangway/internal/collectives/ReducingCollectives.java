package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.IN_PLACE;
import static io.gangway.internal.collectives.CollectiveCall.NO_ROOT;
import static io.gangway.internal.collectives.CollectiveCall.UNUSED;
import static io.gangway.internal.collectives.CollectiveCall.run;

import io.gangway.ErrorClass;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.PartSizes;
import io.gangway.internal.types.Span;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out and checks each rank's counts for the collectives that combine data. Each method serves
 * every {@link Form}, and returns what {@link CollectiveCall#run} does. In place, the input is
 * {@link CollectiveCall#IN_PLACE} and the result holds it.
 */
public final class ReducingCollectives {
  private ReducingCollectives() {}

  public static @Nullable Object reduce(
      Form form, CommHandle comm, Span input, Span result, OpHandle op, int root) {
    Collective kind = Collective.REDUCE;
    String operation = kind.function(form);
    Span source = source(operation, comm, input, result, op);
    if (!comm.isRoot(operation, root)) {
      return run(kind, form, comm, source, source.count, UNUSED, 0, 0, op, root);
    }
    if (comm.inter) {
      return run(kind, form, comm, UNUSED, 0, result, result.count, result.count, op, root);
    }
    PartSizes.requireResult(operation, source, result, source.count);
    // An input that overlaps the result is sent from a copy.
    Span sent = root != 0 && Quirk.REDUCE_IN_PLACE_CRASHES.applies() ? source : input;
    return run(kind, form, comm, sent, source.count, result, source.count, source.count, op, root);
  }

  /** An all-reduce, a scan or an exclusive scan. */
  public static @Nullable Object everywhere(
      Collective kind, Form form, CommHandle comm, Span input, Span result, OpHandle op) {
    String operation = kind.function(form);
    Span source = source(operation, comm, input, result, op);
    if (kind != Collective.ALLREDUCE) {
      comm.requireOneGroup(operation);
    }
    long count = source.count;
    PartSizes.requireResult(operation, source, result, count);
    long written = kind == Collective.EXSCAN && comm.rank() == 0 ? 0 : count;
    return run(kind, form, comm, input, count, result, count, written, op, NO_ROOT);
  }

  public static @Nullable Object reduceScatter(
      Form form,
      CommHandle comm,
      Span input,
      @Nullable BlockTable blocks,
      Span result,
      OpHandle op) {
    Collective kind = blocks == null ? Collective.REDUCE_SCATTER_BLOCK : Collective.REDUCE_SCATTER;
    String operation = kind.function(form);
    Span source = source(operation, comm, input, result, op);
    long own;
    if (blocks == null) {
      own = PartSizes.equalShare(operation, source, comm.size());
    } else {
      blocks.requireFits(operation, comm.size(), source);
      requireConsecutive(operation, blocks);
      own = blocks.count(comm.rank());
    }
    PartSizes.requireResult(operation, source, result, own);
    return run(kind, form, comm, input, 0, blocks, result, own, null, own, op, NO_ROOT);
  }

  /** Where this rank's input really is. */
  private static Span source(
      String operation, CommHandle comm, Span input, Span result, OpHandle op) {
    Objects.requireNonNull(op, "op");
    if (input.equals(IN_PLACE)) {
      comm.requireOneGroup(operation);
      return result;
    }
    return input;
  }

  private static void requireConsecutive(String operation, BlockTable blocks) {
    long next = 0;
    for (int i = 0; i < blocks.size(); i++) {
      if (blocks.count(i) != 0 && blocks.displacement(i) != next) {
        throw Errors.refuse(
            operation, ErrorClass.COUNT, "the blocks must follow each other, but have " + blocks);
      }
      next += blocks.count(i);
    }
  }
}
