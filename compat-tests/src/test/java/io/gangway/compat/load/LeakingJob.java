package io.gangway.compat.load;

import io.gangway.Communicator;
import io.gangway.Mpi;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Rank 0 leaks until its heap is full for good, inside {@code run} or after {@code init}. */
final class LeakingJob {
  private static final List<long[]> CACHE = new LinkedList<>();

  private LeakingJob() {}

  public static void main(String[] args) {
    // This thread keeps the JVM alive, so only Gangway can end the job.
    new Thread(new CompletableFuture<Void>()::join).start();
    if (args[0].equals("run")) {
      Mpi.run(mpi -> leak(mpi.world()));
    } else {
      leak(Mpi.init().world());
    }
  }

  private static void leak(Communicator world) {
    world.barrier();
    while (world.rank() == 0) {
      CACHE.add(new long[2]);
    }
    world.barrier();
  }
}
