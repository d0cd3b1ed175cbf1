package io.gangway.compat.hard;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;

/** A job that counts its ranks and then ends or, given an argument, talks until it is stopped. */
final class HardJobs {
  static final int EXCHANGES = 200;

  private HardJobs() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          int counted = world.allReduce(1, Op.SUM);
          if (world.rank() == 0) {
            System.out.println("counted " + counted + " ranks");
          }
          if (args.length > 0) {
            talk(world);
          }
        });
  }

  private static void talk(Communicator world) throws InterruptedException {
    Data data = Data.of(new int[1]);
    int other = 1 - world.rank();
    for (int exchange = 1; ; exchange++) {
      world.sendReceive(data, other, 0, other, 0);
      if (exchange == EXCHANGES) {
        System.out.println("rank " + world.rank() + " is busy");
      }
      // Slow enough that the trace never has to drop its oldest events.
      Thread.sleep(1);
    }
  }
}
