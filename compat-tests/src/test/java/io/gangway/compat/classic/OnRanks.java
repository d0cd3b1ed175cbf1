package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import java.nio.IntBuffer;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each test a {@code Comm} whose errors are thrown, since a fatal one would end the shared
 * job.
 */
abstract class OnRanks {
  Intracomm comm;
  int rank;
  int size;

  @BeforeEach
  void wrap(Communicator world) throws MPIException {
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    comm = (Intracomm) Comm.of(world);
    rank = comm.getRank();
    size = comm.getSize();
  }

  static IntBuffer ints(int... values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }

  static int[] contents(IntBuffer buffer) {
    int[] values = new int[buffer.capacity()];
    buffer.duplicate().clear().get(values);
    return values;
  }

  static void assertFails(int errorClass, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> assertThat(e.getErrorClass()).as(e.getMessage()).isEqualTo(errorClass));
  }

  /** Sends items to this rank itself. */
  Status echo(Object from, int count, Datatype type, Object into, int room, Datatype intoType)
      throws MPIException {
    return comm.sendRecv(from, count, type, rank, 0, into, room, intoType, rank, 0);
  }
}
