package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a reduction, and the collectives that take them. A null input means in place.
 */
record Reduction(@Nullable Object input, @Nullable Object result, Datatype type, Op op) {
  static Reduction direct(@Nullable Buffer input, @Nullable Buffer result, Datatype type, Op op) {
    return new Reduction(Memory.direct(input), Memory.direct(result), type, op);
  }

  io.gangway.@Nullable Request reduce(Form form, Communicator comm, int count, int root) {
    io.gangway.Op how = op.liveFor(type);
    int to = Codes.root(root);
    if (input == null && root >= 0) {
      Data data = result(count);
      return form.call(() -> comm.reduce(data, how, to), () -> comm.reduceAsync(data, how, to));
    }
    Data in = input(root == MPI.ROOT || input == null ? 0 : count);
    Data out = result(Rooted.isRoot(comm, root) ? count : 0);
    return form.call(() -> comm.reduce(in, out, how, to), () -> comm.reduceAsync(in, out, how, to));
  }

  io.gangway.@Nullable Request allReduce(Form form, Communicator comm, int count) {
    io.gangway.Op how = op.liveFor(type);
    Data out = result(count);
    if (input == null) {
      return form.call(() -> comm.allReduce(out, how), () -> comm.allReduceAsync(out, how));
    }
    Data in = input(count);
    return form.call(() -> comm.allReduce(in, out, how), () -> comm.allReduceAsync(in, out, how));
  }

  io.gangway.@Nullable Request scan(Form form, Communicator comm, int count) {
    io.gangway.Op how = op.liveFor(type);
    Data out = result(count);
    if (input == null) {
      return form.call(() -> comm.scan(out, how), () -> comm.scanAsync(out, how));
    }
    Data in = input(count);
    return form.call(() -> comm.scan(in, out, how), () -> comm.scanAsync(in, out, how));
  }

  io.gangway.@Nullable Request exclusiveScan(Form form, Communicator comm, int count) {
    io.gangway.Op how = op.liveFor(type);
    // Rank 0 gets no result, so it need not give a buffer for one.
    Data out =
        result == null && comm.rank() == 0 ? Data.allocate(type.live(), count) : result(count);
    if (input == null) {
      return form.call(() -> comm.exclusiveScan(out, how), () -> comm.exclusiveScanAsync(out, how));
    }
    Data in = input(count);
    return form.call(
        () -> comm.exclusiveScan(in, out, how), () -> comm.exclusiveScanAsync(in, out, how));
  }

  io.gangway.@Nullable Request scatter(Form form, Communicator comm, int[] counts) {
    io.gangway.Op how = op.liveFor(type);
    Spread.Layout all =
        Spread.consecutive(input == null ? result : input, counts, type).layout(comm.size());
    if (input == null) {
      return form.call(
          () -> comm.reduceScatter(all.data(), all.blocks(), how),
          () -> comm.reduceScatterAsync(all.data(), all.blocks(), how));
    }
    Data out = result(counts[comm.rank()]);
    return form.call(
        () -> comm.reduceScatter(all.data(), all.blocks(), out, how),
        () -> comm.reduceScatterAsync(all.data(), all.blocks(), out, how));
  }

  io.gangway.@Nullable Request scatter(Form form, Communicator comm, int each) {
    io.gangway.Op how = op.liveFor(type);
    long total = (long) each * comm.size();
    if (input == null) {
      Data data = result(total);
      return form.call(
          () -> comm.reduceScatter(data, how), () -> comm.reduceScatterAsync(data, how));
    }
    Data in = input(total);
    Data out = result(each);
    return form.call(
        () -> comm.reduceScatter(in, out, how), () -> comm.reduceScatterAsync(in, out, how));
  }

  void local(int count) {
    op.liveFor(type).reduceLocal(input(count), result(count));
  }

  private Data input(long count) {
    return Memory.of(input, count, type);
  }

  private Data result(long count) {
    return Memory.of(result, count, type);
  }
}
