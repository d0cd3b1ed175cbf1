package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.isReal;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import io.gangway.internal.types.Compaction;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@link CollectiveCall#run} as an object, for the calls that need more than one
 * plain MPI call: checked ones, large ones, and reductions of a derived type's elements.
 */
public record CollectiveArguments(
    Collective kind,
    Form form,
    Communicator comm,
    Side send,
    Side receive,
    long written,
    @Nullable Op op,
    int root) {

  /** One direction: the data, and either its items per rank or its blocks. */
  public record Side(Data data, long count, @Nullable Blocks blocks) {
    private Side inElements(Datatype element, long factor) {
      return new Side(
          isReal(data) ? Compaction.as(data, element) : data,
          count * factor,
          blocks == null ? null : blocks.times(factor));
    }
  }

  public @Nullable Object run() {
    return CollectiveCheck.isOn()
        ? CollectiveCheck.around(CollectiveSummary.of(this), this::runUnchecked)
        : runUnchecked();
  }

  private @Nullable Object runUnchecked() {
    Datatype type = source().type;
    if (op == null) {
      return LargeCounts.run(this);
    }
    Datatype element = op.elementOf(type);
    Op sound = CollectiveQuirks.sound(op, element == null ? type : element);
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

  public String operation() {
    return kind.function(form);
  }

  /** What a reduction or broadcast reads, or else what it writes. */
  public Data source() {
    return isReal(send.data) ? send.data : receive.data;
  }

  public CollectiveArguments with(Side newSend, Side newReceive, long newWritten) {
    return new CollectiveArguments(kind, form, comm, newSend, newReceive, newWritten, op, root);
  }

  /** Makes the one MPI call, with large counts if {@code wide}. */
  public @Nullable Object execute(boolean wide) {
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
