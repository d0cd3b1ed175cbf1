package io.gangway.compat.trace;

import mpi.MPI;
import mpi.MPIException;

/** One late message, through the {@code mpi} package. */
public final class ClassicJob {
  private ClassicJob() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    if (MPI.COMM_WORLD.getRank() == 0) {
      Thread.sleep(100);
      MPI.COMM_WORLD.send(new int[3], 3, MPI.INT, 1, 9);
    } else {
      MPI.COMM_WORLD.recv(new int[3], 3, MPI.INT, 0, 9);
    }
    MPI.Finalize();
  }
}
