package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.direct;
import static io.gangway.cli.check.Trial.ints;
import static io.gangway.cli.check.Trial.pattern;
import static io.gangway.cli.check.Trial.patternSum;

import io.gangway.Blocks;
import io.gangway.Data;
import io.gangway.Feature;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;

/** Collectives. The root is the last rank, since libraries are best tested with the first. */
final class CollectiveChecks {
  /** Ints in a short and a long collective, for which libraries have different algorithms. */
  private static final int[] COUNTS = {3, 40_000};

  private CollectiveChecks() {}

  static void movements(Trial t) {
    int root = t.size - 1;
    t.comm.barrier();
    for (int count : COUNTS) {
      Data data = direct(pattern(t.rank, count));
      t.comm.broadcast(data, root);
      t.expectInts("MPI_Bcast", data, pattern(root, count));
    }

    int[] ranks = ints(t.size, rank -> rank + 1);
    Data mine = direct(t.rank + 1);
    int[] gathered = new int[t.size];
    t.comm.gather(mine, Data.of(gathered), root);
    t.expectInts("MPI_Gather", gathered, t.rank == root ? ranks : new int[t.size]);
    Data part = direct(0);
    t.comm.scatter(Data.of(ranks), part, root);
    t.expectInts("MPI_Scatter", part, t.rank + 1);
    Data all = direct(new int[t.size]);
    t.comm.allGather(mine, all);
    t.expectInts("MPI_Allgather", all, ranks);
    Blocks backwards = Blocks.of(ints(t.size, rank -> 1), ints(t.size, rank -> root - rank));
    t.comm.allGather(mine, all, backwards);
    t.expectInts("MPI_Allgatherv", all, ints(t.size, i -> t.size - i));

    Data forEach = Data.of(pattern(t.rank, t.size));
    t.comm.allToAll(forEach, all);
    t.expectInts("MPI_Alltoall", all, ints(t.size, from -> 1 + from + 31 * t.rank));
    t.comm.allToAll(forEach, backwards, all, backwards);
    t.expectInts("MPI_Alltoallv", all, ints(t.size, i -> t.size - i + 31 * (root - t.rank)));
  }

  static void reductions(Trial t) {
    int root = t.size - 1;
    for (int count : COUNTS) {
      int[] sums = ints(count, i -> patternSum(t.size, i));
      Data data = Data.of(pattern(t.rank, count));
      Data result = direct(new int[count]);
      t.comm.reduce(data, result, Op.SUM, root);
      t.expectInts("MPI_Reduce", result, t.rank == root ? sums : new int[count]);
      t.comm.allReduce(data, Op.SUM);
      t.expectInts("MPI_Allreduce", data, sums);
    }
    t.expect("MPI_Allreduce of doubles", t.comm.allReduce(0.5, Op.SUM), t.size * 0.5);
    t.expect("MPI_Allreduce with MPI_MIN", t.comm.allReduce(-1L - t.rank, Op.MIN), -t.size);

    Data result = direct(0);
    t.comm.scan(direct(t.rank + 1), result, Op.SUM);
    t.expectInts("MPI_Scan", result, patternSum(t.rank + 1, 0));
    t.comm.reduceScatter(Data.of(pattern(t.rank, t.size)), result, Op.SUM);
    t.expectInts("MPI_Reduce_scatter_block", result, patternSum(t.size, t.rank));
  }

  static void lambdas(Trial t) {
    int last = t.comm.allReduce(t.rank + 1, Op.ofInts((left, right) -> right));
    t.expect("a lambda that needs the ranks' order", last, t.size);
    // Capturing makes a new operation each time, which the soak needs.
    int ranks = t.size;
    Op sum = Op.ofInts((left, right) -> left + right + ranks).commutative();
    Data data = Data.of(pattern(t.rank, 1000));
    t.comm.allReduceAsync(data, sum).await();
    t.expectInts(
        "a lambda in MPI_Iallreduce",
        data,
        ints(1000, i -> patternSum(ranks, i) + ranks * (ranks - 1)));
  }

  static void asynchronous(Trial t) {
    Data broadcast = Data.of(pattern(t.rank, 100));
    Data sum = direct(t.rank + 1);
    Data all = Data.of(new int[t.size]);
    Request.awaitAll(
        t.comm.broadcastAsync(broadcast, t.size - 1),
        t.comm.allReduceAsync(sum, Op.SUM),
        t.comm.allGatherAsync(direct(t.rank + 1), all),
        t.comm.barrierAsync());
    t.expectInts("MPI_Ibcast", broadcast, pattern(t.size - 1, 100));
    t.expectInts("MPI_Iallreduce", sum, patternSum(t.size, 0));
    t.expectInts("MPI_Iallgather", all, ints(t.size, rank -> rank + 1));
  }

  static void persistent(Trial t) throws Check.Skipped {
    t.require(Feature.PERSISTENT_COLLECTIVES);
    int[] value = new int[1];
    Data result = direct(0);
    try (PersistentRequest sum = t.comm.allReduceInit(Data.of(value), result, Op.SUM)) {
      for (int start = 0; start < 2; start++) {
        value[0] = pattern(t.rank, 2)[start];
        sum.start().await();
        t.expectInts("MPI_Allreduce_init", result, patternSum(t.size, start));
      }
    }
  }
}
