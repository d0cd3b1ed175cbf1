package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.isReal;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.ReductionFaults;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@link CollectiveCall#run} as an object, for the calls that need more than one
 * plain MPI call: checked ones, large ones, and reductions of a derived type's elements.
 */
record CollectiveArguments(
    Collective kind,
    Form form,
    CommHandle comm,
    Side send,
    Side receive,
    long written,
    @Nullable OpHandle op,
    int root) {

  /** One direction: the data, and either its items per rank or its blocks. */
  record Side(Span data, long count, @Nullable BlockTable blocks) {
    private Side inElements(TypeHandle element, long factor) {
      return new Side(
          isReal(data) ? Compaction.as(data, element) : data,
          count * factor,
          blocks == null ? null : blocks.times(factor));
    }
  }

  @Nullable Object run() {
    return CollectiveCheck.isOn()
        ? CollectiveCheck.around(CollectiveSummary.of(this), this::runUnchecked)
        : runUnchecked();
  }

  private @Nullable Object runUnchecked() {
    TypeHandle type = source().type;
    if (op == null) {
      return LargeCounts.run(this);
    }
    TypeHandle element = op.elementOf(type);
    OpHandle sound = ReductionFaults.sound(op, element == null ? type : element);
    CollectiveArguments call =
        new CollectiveArguments(kind, form, comm, send, receive, written, sound, root);
    if (element == null) {
      return LargeCounts.run(call);
    }
    type.live(operation());
    long factor = type.size() / element.size();
    return LargeCounts.run(
        call.with(
            send.inElements(element, factor),
            receive.inElements(element, factor),
            written * factor));
  }

  String operation() {
    return kind.function(form);
  }

  /** What a reduction or broadcast reads, or else what it writes. */
  Span source() {
    return isReal(send.data) ? send.data : receive.data;
  }

  CollectiveArguments with(Side newSend, Side newReceive, long newWritten) {
    return new CollectiveArguments(kind, form, comm, newSend, newReceive, newWritten, op, root);
  }

  /** Makes the one MPI call, with large counts if {@code wide}. */
  @Nullable Object execute(boolean wide) {
    return CollectiveCall.execute(
        kind,
        form,
        wide,
        comm,
        send.data,
        send.count,
        send.blocks,
        receive.data,
        receive.count,
        receive.blocks,
        written,
        op,
        root);
  }
}
