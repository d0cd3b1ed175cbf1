package io.gangway.mpj.habits;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiTest;
import java.util.Arrays;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

class CollectivesTest extends OnWorld {
  /** It does not commute, so it shows the order. */
  private static final Op JOIN =
      new Op(
          new User_function() {
            @Override
            public void Call(Object in, int from, Object out, int to, int count, Datatype type) {
              for (int i = 0; i < count; i++) {
                ((StringBuilder[]) out)[to + i].insert(0, ((StringBuilder[]) in)[from + i]);
              }
            }
          },
          false);

  @MpiTest(ranks = 3)
  void oneArrayMayBeBothBuffers() {
    int[] all = {9, rank, rank, rank};
    world.Gather(all, 1, 1, MPI.INT, rank == 1 ? all : null, 1, 1, MPI.INT, 1);
    world.Bcast(all, 1, 3, MPI.INT, 1);
    assertThat(all).containsExactly(9, 0, 1, 2);
    world.Scatter(all, 1, 1, MPI.INT, all, 0, 1, MPI.INT, 2);
    assertThat(all[0]).isEqualTo(rank);
    world.Allreduce(all, 0, all, 0, 4, MPI.INT, MPI.SUM);
    assertThat(all).containsExactly(3, 0, 3, 6);
    world.Alltoall(all, 1, 1, MPI.INT, all, 0, 1, MPI.INT);
    assertThat(all).containsExactly(3 * rank, 3 * rank, 3 * rank, 6);
    world.Allgather(all, 0, 1, MPI.INT, all, 1, 1, MPI.INT);
    assertThat(all).containsExactly(3 * rank, 0, 3, 6);
  }

  @MpiTest(ranks = 3)
  void receiveCountsOfUnequalPartsAreOnlyBounds() {
    int[] counts = {0, 1, 2};
    int[] places = {0, 2, 0};
    char[] part = "--".toCharArray();
    world.Scatterv("xabc".toCharArray(), 1, counts, places, MPI.CHAR, part, 0, 2, MPI.CHAR, 0);
    assertThat(new String(part)).isEqualTo(new String[] {"--", "c-", "ab"}[rank]);
    char[] whole = "......".toCharArray();
    world.Allgatherv(
        part, 0, rank, MPI.CHAR, whole, 0, new int[] {2, 2, 2}, new int[] {0, 2, 4}, MPI.CHAR);
    assertThat(new String(whole)).isEqualTo("..c.ab");
    world.Gatherv(
        part, 0, rank, MPI.CHAR, whole, 0, rank == 2 ? counts : null, places, MPI.CHAR, 2);
    assertThat(new String(whole)).isEqualTo(rank == 2 ? "abc.ab" : "..c.ab");
    int[] ones = {1, 1, 1};
    float[] floats = {rank, 10 + rank, 20 + rank};
    world.Alltoallv(
        floats,
        0,
        ones,
        new int[] {0, 1, 2},
        MPI.FLOAT,
        floats,
        0,
        ones,
        new int[] {2, 1, 0},
        MPI.FLOAT);
    assertThat(floats).containsExactly(10 * rank + 2, 10 * rank + 1, 10 * rank);
  }

  @MpiTest(ranks = 3)
  void rowsAreScatteredAndGatheredAsObjects() {
    int[][] matrix = rank == 0 ? new int[][] {{1}, {2}, {3, 3}} : new int[3][];
    int[][] mine = new int[1][];
    world.Scatter(matrix, 0, 1, MPI.OBJECT, mine, 0, 1, MPI.OBJECT, 0);
    mine[0][0] *= 10;
    world.Gather(mine, 0, 1, MPI.OBJECT, matrix, 0, 1, MPI.OBJECT, 2);
    world.Bcast(matrix, 0, 3, MPI.OBJECT, 2);
    assertThat(matrix).isDeepEqualTo(new int[][] {{10}, {20}, {30, 3}});
    Object[] all = new Object[3];
    world.Allgather(new Integer[] {rank}, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
    world.Alltoall(all, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
    assertThat(all).containsExactly(rank, rank, rank);
  }

  @MpiTest(ranks = 3)
  void aFunctionCombinesObjectsInRankOrderAndLeavesTheInputAlone() {
    StringBuilder[] own = {new StringBuilder("a" + rank), new StringBuilder("b" + rank)};
    StringBuilder[] result = new StringBuilder[2];
    world.Allreduce(own, 1, result, 0, 1, MPI.OBJECT, JOIN);
    world.Scan(own, 0, result, 1, 1, MPI.OBJECT, JOIN);
    assertThat(Arrays.toString(result))
        .isEqualTo("[b0b1b2, " + "a0a1a2".substring(0, 2 * rank + 2) + "]");
    world.Reduce_scatter(own, 0, result, 0, new int[] {0, 1, 1}, MPI.OBJECT, JOIN);
    assertThat(result[0]).hasToString(rank == 1 ? "a0a1a2" : "b0b1b2");
    assertThat(own[0]).hasToString("a" + rank);
  }

  @MpiTest(ranks = 3)
  void predefinedReductionsTakeEveryTypeOfTheirs() {
    double[] best = {rank == 0 ? 1 : 5, rank};
    world.Allreduce(best, 0, best, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
    assertThat(best).containsExactly(5, 1);
    byte[] bytes = {(byte) (rank - 1), 1, 1};
    byte[] result = new byte[3];
    world.Reduce(bytes, 0, rank == 2 ? result : null, 0, 1, MPI.BYTE, MPI.MIN, 2);
    world.Scan(bytes, 1, result, 1, 1, MPI.BYTE, MPI.SUM);
    world.Reduce_scatter(bytes, 1, result, 2, new int[] {1, 0, 1}, MPI.BYTE, MPI.SUM);
    assertThat(result).containsExactly(rank == 2 ? -1 : 0, rank + 1, rank == 1 ? 0 : 3);
    boolean[] truth = {rank > 0};
    world.Allreduce(truth, 0, truth, 0, 1, MPI.BOOLEAN, MPI.LAND);
    assertThat(truth).containsExactly(false);
    int[] gaps = {1, 1, 1};
    world.Allreduce(gaps, 0, gaps, 0, 1, Datatype.Vector(2, 1, 2, MPI.INT), MPI.SUM);
    assertThat(gaps).containsExactly(3, 1, 3);
  }
}
