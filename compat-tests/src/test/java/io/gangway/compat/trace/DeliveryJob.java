package io.gangway.compat.trace;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Peruse;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Rank 0 sends messages of several sizes on a duplicate of the world. The sender is late for those
 * with the tag {@link #LATE_SENDER}, and the receiver for the others.
 */
public final class DeliveryJob {
  static final int LATE_SENDER = 1;
  static final int LATE_RECEIVER = 2;
  static final int[] SIZES = {1 << 10, 81_536, 1 << 20, 16 << 20};

  private DeliveryJob() {}

  /** Takes the number of rounds, and the milliseconds by which one side is late. */
  public static void main(String[] args) {
    Data buffer = Data.of(Buffers.bytes(SIZES[SIZES.length - 1]));
    Mpi.run(
        mpi -> {
          Communicator comm = mpi.world().duplicate();
          AtomicInteger events = new AtomicInteger();
          try (Peruse.Subscription unused =
              Peruse.subscribe(comm, event -> events.incrementAndGet())) {
            for (int round = 0; round < Integer.parseInt(args[0]); round++) {
              for (int size : SIZES) {
                pass(comm, buffer.slice(0, size), LATE_SENDER, Long.parseLong(args[1]));
                pass(comm, buffer.slice(0, size), LATE_RECEIVER, Long.parseLong(args[1]));
              }
            }
          }
          System.out.println("rank " + comm.rank() + " had " + events + " events");
        });
  }

  private static void pass(Communicator comm, Data data, int tag, long lateMillis)
      throws InterruptedException {
    comm.barrier();
    if ((comm.rank() == 0) == (tag == LATE_SENDER)) {
      Thread.sleep(lateMillis);
    }
    if (comm.rank() == 0) {
      comm.send(data, 1, tag);
    } else {
      comm.receive(data, 0, tag);
    }
  }
}
