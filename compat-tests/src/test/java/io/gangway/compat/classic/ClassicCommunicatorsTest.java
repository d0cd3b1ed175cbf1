package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

class ClassicCommunicatorsTest extends OnRanks {
  @MpiTest
  void splitTypeTakesOpenMpisFurtherTypes(MpiLauncher library) throws MPIException {
    boolean splitsHardware =
        library.family() == MpiLauncher.Family.OPEN_MPI
            || Mpi.library().supports(Feature.HARDWARE_SPLITS);
    int host = 9;
    for (int type = splitsHardware ? 1 : host; type <= 11; type++) {
      Intracomm part = comm.splitType(type, -rank, MPI.INFO_NULL);
      assertThat(part.getSize()).as("type " + type).isBetween(type >= host ? size : 1, size);
      assertThat(part.getRank()).isEqualTo(part.getSize() == size ? size - 1 - rank : 0);
      part.free();
    }
    int guided = 13;
    assertThat(comm.splitType(guided, 0, MPI.INFO_NULL).isNull()).isTrue();
    if (splitsHardware) {
      Info info = new Info();
      info.set("mpi_hw_resource_type", "mpi_shared_memory");
      Intracomm shared = comm.splitType(guided, 0, info);
      assertThat(shared.getSize()).isEqualTo(size);
      shared.free();
    }
    assertFails(MPI.ERR_ARG, () -> comm.splitType(guided + 1, 0, MPI.INFO_NULL));
  }

  @MpiTest
  void bothApisShareCommunicators(Communicator world, Mpi job) throws MPIException {
    assertThat(Comm.of(job.world())).isSameAs(MPI.COMM_WORLD);
    assertThat(MPI.COMM_SELF.toCommunicator()).isSameAs(job.self());
    assertThat(Comm.of(world)).isSameAs(comm);
    CartComm ring = comm.createCart(new int[] {2}, new boolean[] {true}, false);
    assertThat(Comm.of(ring.toCommunicator())).isSameAs(ring);
    Comm copy = Comm.of(ring.toCommunicator().duplicate());
    assertThat(copy).isInstanceOf(CartComm.class);
    int[] value = {rank + 1};
    if (rank == 0) {
      copy.allReduce(value.clone(), value, 1, MPI.INT, MPI.SUM);
    } else {
      value[0] = copy.toCommunicator().allReduce(value[0], io.gangway.Op.SUM);
    }
    assertThat(value).containsExactly(3);
    copy.free();
    ring.free();
  }

  @MpiTest
  void duplicatesInheritHandlerAndCopiesOfAttributes() throws MPIException {
    int key = Comm.createKeyval();
    int[] value = {1};
    comm.setAttr(key, value);
    value[0] = 2;
    Intracomm later = comm.iDup();
    later.getRequest().waitFor();
    for (Intracomm copy : List.of(later, comm.clone(), comm.dupWithInfo(new Info()))) {
      assertThat(copy.getAttr(key)).isEqualTo(new int[] {1});
      assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
      assertThat(Comm.compare(comm, copy)).isEqualTo(MPI.CONGRUENT);
      copy.free();
      assertThat(copy.isNull()).isTrue();
      assertFails(MPI.ERR_COMM, copy::barrier);
    }
    assertThat((Integer) comm.getAttr(MPI.TAG_UB)).isGreaterThanOrEqualTo(32_767);
    assertFails(MPI.ERR_KEYVAL, () -> comm.deleteAttr(MPI.TAG_UB));
    Comm.freeKeyval(key);
  }

  @MpiTest
  void longNameIsCut() throws MPIException {
    comm.setName("n".repeat(200));
    assertThat(comm.getName()).isEqualTo("n".repeat(MPI.MAX_OBJECT_NAME - 1));
  }

  @MpiTest(ranks = 3)
  void groupsSelectRanks() throws MPIException {
    Group all = comm.getGroup();
    Group ends = all.rangeIncl(new int[][] {{2, 0, -2}});
    Group middle = Group.difference(all, ends);
    assertThat(Group.translateRanks(all, new int[] {0, 1, 2, MPI.PROC_NULL}, ends))
        .containsExactly(1, MPI.UNDEFINED, 0, MPI.PROC_NULL);
    assertThat(middle.getRank()).isEqualTo(rank == 1 ? 0 : MPI.UNDEFINED);
    assertThat(Group.compare(Group.union(ends, middle), all)).isEqualTo(MPI.SIMILAR);
    assertThat(Group.compare(Group.intersection(ends, middle), MPI.GROUP_EMPTY))
        .isEqualTo(MPI.IDENT);
    for (Intracomm part :
        List.of(comm.create(ends), comm.split(rank == 1 ? MPI.UNDEFINED : 0, -rank))) {
      assertThat(part.isNull()).isEqualTo(rank == 1);
      if (rank != 1) {
        assertThat(part.getRank()).isEqualTo(ends.getRank());
        part.free();
      }
    }
    ends.free();
    assertFails(MPI.ERR_GROUP, ends::getSize);
  }

  @MpiTest(ranks = 3)
  void twoGroupsTalk() throws MPIException {
    Intracomm side = comm.split(rank / 2, 0);
    Intercomm both = comm.createIntercomm(side, 0, rank < 2 ? 2 : 0, 1);
    assertThat(both.getRemoteSize()).isEqualTo(rank < 2 ? 1 : 2);
    int root = new int[] {MPI.ROOT, MPI.PROC_NULL, 0}[rank];
    int[] value = rank == 1 ? null : new int[] {40 + rank};
    both.gather(value, 1, MPI.INT, value, 1, MPI.INT, root);
    assertThat(value).isEqualTo(rank == 1 ? null : new int[] {42});
    Intracomm merged = both.merge(rank < 2);
    assertThat(merged.getRank()).isEqualTo((rank + 1) % 3);
    assertThat(Intercomm.getParent().isNull()).isTrue();
    for (Comm made : List.of(merged, both, side)) {
      made.free();
    }
  }

  @MpiTest(ranks = 3)
  void gridKnowsItsNeighbours() throws MPIException {
    int[] dims = {0, 1};
    CartComm.createDims(3, dims);
    CartComm grid = comm.createCart(dims, new boolean[2], false);
    CartParms shape = grid.getTopo();
    assertThat(List.of(grid.getTopology(), shape.getDimCount(), shape.getDim(0), shape.getCoord(0)))
        .containsExactly(MPI.CART, 2, 3, rank);
    assertThat(grid.getRank(grid.getCoords(2))).isEqualTo(2);
    CartComm line = grid.sub(new boolean[] {true, false});
    ShiftParms shift = line.shift(0, 1);
    assertThat(shift.getRankSource()).isEqualTo(rank == 0 ? MPI.PROC_NULL : rank - 1);
    int[] sides = {-1, -1};
    line.neighborAllGather(new int[] {rank}, 1, MPI.INT, sides, 1, MPI.INT);
    assertThat(sides).containsExactly(rank - 1, rank == 2 ? -1 : shift.getRankDest());
    line.free();
    grid.free();
  }

  @MpiTest(ranks = 3)
  void graphsKnowTheirEdges() throws MPIException {
    GraphComm star = comm.createGraph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, false);
    GraphParms edges = star.getDims();
    assertThat(
            List.of(
                edges.getIndexCount(), edges.getIndex(1), edges.getEdgeCount(), edges.getEdge(1)))
        .containsExactly(3, 3, 4, 2);
    assertThat(star.getNeighbors(0)).containsExactly(1, 2);
    int before = (rank + 2) % 3;
    GraphComm ring =
        comm.createDistGraph(
            new int[] {rank},
            new int[] {1},
            new int[] {(rank + 1) % 3},
            new int[] {10 + rank},
            MPI.INFO_NULL,
            false);
    DistGraphNeighbors near = ring.getDistGraphNeighbors();
    assertThat(
            List.of(
                ring.getTopology(), near.getInDegree(), near.getSource(0), near.getSourceWeight(0)))
        .containsExactly(MPI.DIST_GRAPH, 1, before, 10 + before);
    IntBuffer got = ints(-1, -1);
    ring.iNeighborAllToAllv(
            ints(rank),
            new int[] {1},
            new int[] {0},
            MPI.INT,
            got,
            new int[] {1},
            new int[] {1},
            MPI.INT)
        .waitFor();
    assertThat(contents(got)).containsExactly(-1, before);
    ring.free();
    star.free();
  }

  @MpiTest
  void infoHoldsPairs() throws MPIException {
    Info info = new Info();
    info.set("first", "1");
    info.set("second", "2");
    Info copy = info.clone();
    info.delete("first");
    assertThat(info.get("first")).isNull();
    assertThat(List.of(copy.size(), copy.get("first"), info.getKey(0)))
        .containsExactly(2, "1", "second");
    assertFails(MPI.ERR_INFO_NOKEY, () -> info.delete("first"));
    assertFails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY), "1"));
    info.free();
    assertThat(info.isNull()).isTrue();
    assertFails(MPI.ERR_INFO, info::size);
  }
}
