package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

class ClassicWindowsTest extends OnRanks {
  @MpiTest
  void sizesAndDisplacementsCountElements() throws MPIException {
    IntBuffer memory = ints(0, 0, 0, 0, 0);
    Win window = new Win(memory, 4, 2, MPI.INFO_NULL, comm);
    assertThat(window.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
    window.setErrhandler(MPI.ERRORS_RETURN);
    assertThat(List.of(window.getAttr(MPI.WIN_SIZE), window.getAttr(MPI.WIN_DISP_UNIT)))
        .containsExactly(16, 8);
    window.fence(MPI.MODE_NOPRECEDE);
    window.put(ints(5 + rank), 1, MPI.INT, 1 - rank, 1, 2, MPI.INT);
    window.accumulate(ints(1 + rank), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
    assertFails(MPI.ERR_COUNT, () -> window.put(ints(1), 2, MPI.INT, 0, 0, 2, MPI.INT));
    window.fence(0);
    assertThat(contents(memory)).containsExactly(rank == 0 ? 3 : 0, 0, 6 - rank, 0, 0);
    IntBuffer got = ints(-1, -1);
    window.get(got, 2, MPI.INT, 0, 0, 1, MPI.INT);
    window.fence(MPI.MODE_NOSUCCEED);
    assertThat(contents(got)).containsExactly(3, -1);
    window.free();
    assertFails(MPI.ERR_WIN, window::getName);
  }

  @MpiTest
  void emptyBufferMayClaimASize() throws MPIException {
    assertFails(MPI.ERR_COUNT, () -> new Win(ints(0), 2, 1, MPI.INFO_NULL, comm));
    IntBuffer memory = rank == 0 ? ints(0, 0) : ints();
    Win window = new Win(memory, 2, 1, MPI.INFO_NULL, comm);
    window.fence(0);
    window.put(ints(1, 2), 2, MPI.INT, 1 - rank, 0, 2, MPI.INT);
    window.fence(0);
    assertThat(contents(memory)).isEqualTo(rank == 0 ? new int[] {1, 2} : new int[0]);
    window.free();
  }

  @MpiTest
  void allocatedMemoryTakesAtomics() throws MPIException {
    Win window = new Win(1, 1, MPI.INFO_NULL, comm, MPI.newIntBuffer(0), Win.FLAVOR_PRIVATE);
    window.setErrhandler(MPI.ERRORS_RETURN);
    int peer = 1 - rank;
    IntBuffer old = ints(0);
    assertFails(MPI.ERR_LOCKTYPE, () -> window.lock(77, peer, 0));
    window.lock(MPI.LOCK_EXCLUSIVE, peer, 0);
    window.rPut(ints(5), 1, MPI.INT, peer, 0, 1, MPI.INT).waitFor();
    window.flush(peer);
    window.fetchAndOp(ints(2), old, MPI.INT, peer, 0, MPI.SUM);
    window.flush(peer);
    assertThat(old.get(0)).isEqualTo(5);
    window
        .rGetAccumulate(ints(), 0, MPI.INT, old, 1, MPI.INT, peer, 0, 1, MPI.INT, MPI.NO_OP)
        .waitFor();
    window.unlock(peer);
    assertThat(old.get(0)).isEqualTo(7);
    window.free();
  }
}
