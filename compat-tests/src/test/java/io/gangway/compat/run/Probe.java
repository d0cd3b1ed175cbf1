package io.gangway.compat.run;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.tuning.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Each rank tells what it was given, and then does what the first argument says. */
public final class Probe {
  private Probe() {}

  public static void main(String[] args) throws IOException {
    if (args[0].equals("early") && System.in.read() < 0) {
      System.exit(4);
    }
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          int input = System.in.readAllBytes().length;
          String rank = "rank " + world.rank();
          System.out.print(
              (rank + " of " + world.allReduce(1, Op.SUM) + " read " + input + " bytes\n")
                  + (rank + " got " + List.of(args) + " and " + System.getProperty("given") + "\n")
                  + (rank + " may use " + allowedCpus() + "\n")
                  + (rank + " has " + System.getenv("GANGWAY_COLLECTIVES") + " collectives\n"));
          if (System.getenv("GANGWAY_PROFILE") != null) {
            try (Tuning tuning = Tuning.open()) {
              System.out.print(rank + " applied " + tuning.settings().get(0).outcome() + "\n");
            }
          }
          world.barrier();
          if (args[0].equals("hang")) {
            Thread.sleep(Long.MAX_VALUE);
          } else if (args[0].equals("late") && world.rank() == 1) {
            Thread.sleep(500);
          }
          world.barrier();
        });
    if (args[0].equals("fail")) {
      System.exit(3);
    }
  }

  static String allowedCpus() throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/thread-self/status"))) {
      if (line.startsWith("Cpus_allowed_list:")) {
        return line;
      }
    }
    throw new IOException("Linux names no processors");
  }
}
