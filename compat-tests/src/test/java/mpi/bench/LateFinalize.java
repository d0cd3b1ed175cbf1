package mpi.bench;

import mpi.MPI;
import mpi.MPIException;

/** Each of three ranks leaves {@code Finalize} to another thread, in a way of its own. */
public final class LateFinalize {
  private LateFinalize() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    Thread end = new Thread(() -> end(rank));
    if (rank == 0) {
      end.start();
      return;
    }
    Runtime.getRuntime().addShutdownHook(end);
    if (rank == 1) {
      System.exit(0);
    }
  }

  private static void end(int rank) {
    try {
      MPI.COMM_WORLD.barrier();
      MPI.Finalize();
      System.out.println("rank " + rank + " finalized: " + MPI.isFinalized());
    } catch (MPIException e) {
      throw new AssertionError(e);
    }
  }
}
