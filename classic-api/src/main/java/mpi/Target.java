package mpi;

import io.gangway.Data;
import io.gangway.Window;
import org.jspecify.annotations.Nullable;

/**
 * The place in another rank's window that a one-sided call reaches. MPI lets the receiving side be
 * the larger and the API does not, so that side is cut to size.
 */
record Target(int rank, int displacement, int count, Datatype type) {
  io.gangway.@Nullable Request put(Form form, Window window, Items origin) {
    Data data = origin.data();
    long items = cut(count, type, data.byteSize());
    return form.call(
        () -> window.put(data, peer(), displacement, type.live(), items),
        () -> window.putAsync(data, peer(), displacement, type.live(), items));
  }

  io.gangway.@Nullable Request get(Form form, Window window, Items origin) {
    Data data = receiving(origin, count);
    return form.call(
        () -> window.get(data, peer(), displacement, type.live(), count),
        () -> window.getAsync(data, peer(), displacement, type.live(), count));
  }

  io.gangway.@Nullable Request accumulate(Form form, Window window, Items origin, Op op) {
    Data data = origin.data();
    long items = cut(count, type, data.byteSize());
    io.gangway.Op how = op.liveFor(type);
    return form.call(
        () -> window.accumulate(data, peer(), displacement, type.live(), items, how),
        () -> window.accumulateAsync(data, peer(), displacement, type.live(), items, how));
  }

  io.gangway.@Nullable Request getAccumulate(
      Form form, Window window, Items origin, Items result, Op op) {
    Data data = op.equals(MPI.NO_OP) ? Data.empty() : origin.data();
    Data old = receiving(result, count);
    io.gangway.Op how = op.liveFor(type);
    return form.call(
        () -> window.getAccumulate(data, old, peer(), displacement, type.live(), count, how),
        () -> window.getAccumulateAsync(data, old, peer(), displacement, type.live(), count, how));
  }

  private int peer() {
    return Codes.destination(rank);
  }

  private Data receiving(Items into, int items) {
    return Memory.of(
        into.buffer(), cut(into.count(), into.type(), items * type.live().size()), into.type());
  }

  private static long cut(int items, Datatype itemType, long bytes) {
    long size = itemType.live().size();
    return size > 0 && bytes % size == 0 ? Math.min(items, bytes / size) : items;
  }
}
