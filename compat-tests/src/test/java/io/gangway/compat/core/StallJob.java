package io.gangway.compat.core;

import io.gangway.Mpi;
import io.gangway.ProgressMode;
import java.nio.file.Path;

/** The TCP cases of {@link StallTest} as a program of two ranks, given a folder that they share. */
public final class StallJob {
  private StallJob() {}

  public static void main(String[] args) {
    Path folder = Path.of(args[0]);
    Mpi.run(
        mpi -> {
          // The stalls are those of ranks that know each other.
          mpi.world().barrier();
          if (mpi.progress().mode() == ProgressMode.OFF) {
            new StallTest().theResultStallsOnTcpWithProgressOff(mpi.world(), folder);
          } else {
            new StallTest().nothingStallsOnTcp(mpi, mpi.world(), folder);
          }
          System.out.println("rank " + mpi.world().rank() + " passed");
        });
  }
}
