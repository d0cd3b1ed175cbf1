package io.gangway.mpj.habits;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiTest;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

class CommunicatorsTest extends OnWorld {
  @MpiTest(ranks = 3)
  void groupsAndTheirCommunicators() {
    Group all = world.Group();
    Group ends = all.Range_incl(new int[][] {{2, 0, -2}});
    assertThat(Group.Translate_ranks(all, new int[] {0, 1, 2}, ends))
        .containsExactly(1, MPI.UNDEFINED, 0);
    assertThat(Group.Compare(all.Excl(new int[] {1}), ends)).isEqualTo(MPI.SIMILAR);
    assertThat(Group.Union(ends, all).Rank()).isEqualTo((rank + 1) % 3);
    assertThat(Group.Intersection(ends, Group.Difference(all, ends))).isSameAs(MPI.GROUP_EMPTY);
    // Only the members need to call.
    if (rank != 1) {
      Intracomm pair = world.Create(ends);
      int[] first = {rank};
      pair.Bcast(first, 0, 1, MPI.INT, 0);
      assertThat(first).containsExactly(2);
      pair.Free();
    }
    Intracomm twin = (Intracomm) world.clone();
    assertThat(Comm.Compare(world, twin)).isEqualTo(MPI.CONGRUENT);
    assertThat(Comm.Compare(world, twin.Split(-5, -rank))).isEqualTo(MPI.SIMILAR);
  }

  @MpiTest(ranks = 3)
  void twoGroupsTalkAndMerge() {
    Intercomm inter = world.Create_intercomm(world.Split(rank % 2, 0), 0, 1 - rank % 2, 9);
    assertThat(inter.Remote_size()).isEqualTo(rank == 1 ? 2 : 1);
    String[] word = {"from " + rank};
    if (rank == 2) {
      inter.Send(word, 0, 1, MPI.OBJECT, 0, 0);
    } else if (rank == 1) {
      assertThat(inter.Recv(word, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 0).source).isOne();
      assertThat(word).containsExactly("from 2");
    }
    assertThat(inter.Merge(rank == 1).Rank()).isEqualTo(new int[] {0, 2, 1}[rank]);
  }

  @MpiTest(ranks = 3)
  void gridsAndGraphs() {
    int[] dims = {0, 0};
    Cartcomm.Dims_create(3, dims);
    Cartcomm grid = world.Create_cart(dims, new boolean[] {false, true}, true);
    assertThat(grid.Get().coords).containsExactly(rank, 0);
    ShiftParms shift = grid.Shift(0, 1);
    assertThat(shift.rank_source).isEqualTo(rank - 1);
    int[] value = {rank};
    grid.Sendrecv_replace(value, 0, 1, MPI.INT, shift.rank_dest, 0, shift.rank_source, 0);
    assertThat(value).containsExactly(Math.max(0, rank - 1));
    assertThat(grid.Shift(1, -1).rank_dest).isEqualTo(rank);
    assertThat(grid.Sub(new boolean[] {false, true}).Size()).isOne();

    Graphcomm graph = world.Create_graph(new int[] {1, 3}, new int[] {1, 0, 1}, false);
    assertThat(graph == null).isEqualTo(rank == 2);
    if (graph != null) {
      assertThat(graph.Neighbours(1)).containsExactly(0, 1);
      assertThat(graph.Topo_test()).isEqualTo(MPI.GRAPH);
    }
  }
}
