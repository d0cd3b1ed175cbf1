package io.gangway.compat.cluster;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.tuning.Tuning;
import java.lang.management.ManagementFactory;

/** Each rank tells where it runs, and with what. An argument names a rank that is late once. */
public final class Roll {
  private Roll() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          for (int step = 0; step < 10; step++) {
            if (step == 5 && args.length > 0 && args[0].equals("" + world.rank())) {
              Thread.sleep(1000);
            }
            world.barrier();
          }
          String rank = "rank " + world.rank();
          StringBuilder text = new StringBuilder();
          text.append(rank + " of " + world.allReduce(1, Op.SUM) + " on " + mpi.processorName());
          text.append(" with " + Mpi.library().path() + "\n");
          text.append(rank + ": progress " + mpi.progress().mode() + ", " + mpi.threadLevel());
          text.append("\n" + rank + ": " + jvm() + "\n");
          if (System.getenv("GANGWAY_PROFILE") != null) {
            for (var setting : Tuning.open().settings()) {
              text.append(rank + ": " + setting.name() + " " + setting.outcome() + "\n");
            }
          }
          System.out.print(text);
        });
  }

  private static String jvm() {
    return ManagementFactory.getGarbageCollectorMXBeans().get(0).getName()
        + ", "
        + Runtime.getRuntime().availableProcessors()
        + " processors, heap of "
        + (Runtime.getRuntime().maxMemory() >> 20)
        + " MiB";
  }
}
