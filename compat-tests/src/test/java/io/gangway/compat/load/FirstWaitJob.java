package io.gangway.compat.load;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.SendMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Rank 0's first long wait is in a send or a receive, which it repeats while its heap is too full.
 * The receiver prints the numbers that it got, of which 1, 2 and 3 were sent.
 */
final class FirstWaitJob {
  private static final int[] NUMBER = new int[1];
  private static final Data DATA = Data.of(NUMBER);

  private FirstWaitJob() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          boolean sends = args[0].equals("send") == (world.rank() == 0);
          List<Integer> got = new ArrayList<>();
          for (int step = 1; sends ? step <= 3 : NUMBER[0] < 3; step++) {
            NUMBER[0] = step;
            SendMode mode = step == 1 ? SendMode.STANDARD : SendMode.SYNCHRONOUS;
            Runnable call =
                sends ? () -> world.send(DATA, 1 - world.rank(), 0, mode) : () -> receive(world);
            // Rank 0 is late for the first message, and early for the second.
            Thread.sleep(world.rank() == 0 ? (step == 1 ? 300 : 0) : (step == 2 ? 3_000 : 0));
            if (world.rank() == 0 && step == 2) {
              Heap.squeeze(0, call);
            } else {
              call.run();
            }
            got.add(NUMBER[0]);
          }
          if (!sends) {
            System.out.println(got);
          }
        });
  }

  private static void receive(Communicator world) {
    world.receive(DATA, 1 - world.rank(), 0);
  }
}
