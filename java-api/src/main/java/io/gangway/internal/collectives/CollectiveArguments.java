package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveRunner.isReal;

import io.gangway.internal.core.Observation;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.ReductionFaults;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@link CollectiveRunner#run} as an object, for the calls that need more than one
 * plain MPI call: checked ones, large ones, and reductions of a derived type's elements.
 */
record CollectiveArguments(
    CollectiveRunner runner,
    CollectiveKind kind,
    Side out,
    Side in,
    @Nullable OpHandle op,
    int root) {

  /** One direction: the data, and either its items per rank or its blocks. */
  record Side(Span data, long count, @Nullable BlockTable blocks) {
    /** The memory that is touched, as far as that is easily told. */
    private List<Span> parts() {
      return isReal(data) && blocks == null ? List.of(data) : List.of();
    }

    private Side inElements(TypeHandle element, long factor) {
      Span elements = isReal(data) ? Compaction.as(data, element) : data;
      return new Side(elements, count * factor, blocks == null ? null : blocks.times(factor));
    }
  }

  @Nullable Object run() {
    if (Observation.VERIFIES) {
      CollectiveCheck.of(this).announce(out.parts(), in.parts());
    }
    Supplier<@Nullable Object> unchecked = () -> LargeCounts.run(op == null ? this : reducible(op));
    return CollectiveCheck.on ? CollectiveCheck.of(this).around(unchecked) : unchecked.get();
  }

  /** The same reduction, on a type that the operation is defined on and gets right. */
  private CollectiveArguments reducible(OpHandle asked) {
    TypeHandle type = source().data.type;
    TypeHandle element = asked.elementOf(type);
    OpHandle sound = ReductionFaults.sound(asked, element == null ? type : element);
    CollectiveArguments call = new CollectiveArguments(runner, kind, out, in, sound, root);
    if (element == null) {
      return call;
    }
    type.live(operation());
    long factor = type.size() / element.size();
    return call.with(out.inElements(element, factor), in.inElements(element, factor));
  }

  String operation() {
    return kind.function(runner.form);
  }

  /** What the collective reads, or else what it writes. */
  Side source() {
    return isReal(out.data) ? out : in;
  }

  CollectiveArguments with(Side newOut, Side newIn) {
    return new CollectiveArguments(runner, kind, newOut, newIn, op, root);
  }

  /** Makes the one MPI call, with large counts if {@code wide}. */
  @Nullable Object execute(boolean wide) {
    return runner.execute(
        kind, wide, out.data, out.count, out.blocks, in.data, in.count, in.blocks, op, root);
  }
}
