package mpi.bench;

import java.nio.IntBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Version;

/** A program as users of Open MPI's bindings write them, in a package below {@code mpi}. */
public final class OldProgram {
  private static final int LONG = 1 << 20;

  private OldProgram() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    IntBuffer value = MPI.newIntBuffer(1);
    sayWhyNot("before");
    int level = MPI.InitThread(args, MPI.THREAD_FUNNELED);
    System.out.println(
        "level asked for: "
            + (level == MPI.THREAD_FUNNELED && MPI.queryThread() == level && MPI.isThreadMain()));
    try {
      MPI.Init(args);
    } catch (MPIException e) {
      System.out.println("again: " + e.getMessage());
    }
    Version version = MPI.getVersion();
    if (version.getVersion() < MPI.VERSION || !MPI.isInitialized() || MPI.isFinalized()) {
      throw new AssertionError(MPI.getLibVersion());
    }
    int rank = MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.allReduce(value.put(0, rank + 1), 1, MPI.INT, MPI.SUM);
    System.out.println("sum: " + value.get(0));
    if (rank == 1 && args[0].equals("exit")) {
      System.exit(3);
    }
    if (rank == 1 && args[0].equals("fail")) {
      try {
        MPI.COMM_WORLD.send(value, 1, MPI.INT, 7, 0);
      } catch (MPIException e) {
        System.out.println("caught");
      }
    }
    // Old programs leave receives open, and expect Finalize to return all the same.
    MPI.COMM_WORLD.iRecv(value, 1, MPI.INT, MPI.ANY_SOURCE, 9);
    MPI.COMM_WORLD.barrier();
    IntBuffer late = MPI.newIntBuffer(2 * LONG);
    if (rank == 0) {
      // Nothing tells when the other rank has got as far as it can.
      Thread.sleep(300);
      MPI.COMM_WORLD.send(late.put(0, 4), LONG, MPI.INT, 1, 0);
      MPI.COMM_WORLD.send(late.put(0, 5), LONG, MPI.INT, 1, 1);
    } else {
      MPI.COMM_WORLD.iRecv(late, LONG, MPI.INT, 0, 0).free();
      Prequest prepared = MPI.COMM_WORLD.recvInit(MPI.slice(late, LONG), LONG, MPI.INT, 0, 1);
      prepared.start();
      prepared.free();
    }
    MPI.Finalize();
    if (rank == 1) {
      System.out.println("freed receives got: " + late.get(0) + " " + late.get(LONG));
    }
    sayWhyNot("after");
    System.exit(0);
  }

  private static void sayWhyNot(String when) {
    try {
      MPI.COMM_WORLD.barrier();
    } catch (MPIException e) {
      System.out.println(when + ": " + e.getMessage());
    }
  }
}
