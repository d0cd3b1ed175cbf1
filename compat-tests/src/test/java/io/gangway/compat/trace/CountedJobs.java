package io.gangway.compat.trace;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Region;
import io.gangway.Request;
import io.gangway.TraceMode;
import java.util.Random;

/** Jobs whose numbers of calls and bytes are known. The argument is the trace's mode. */
public final class CountedJobs {
  static final int ROUNDS = 20_000;
  static final int POLLS = 500;
  static final String HANGING = "about to hang on rank ";

  private CountedJobs() {}

  public static void main(String[] args) {
    TraceMode mode = TraceMode.valueOf(args[0]);
    Mpi.builder()
        .traceMode(mode)
        .run(
            mpi -> {
              if (mode == TraceMode.EXACT) {
                alike(mpi.self());
                poll(mpi.self());
              } else {
                countAndHang(mpi);
              }
            });
  }

  /** Each rank talks to itself, so the job's speed does not depend on a free core for each. */
  private static void countAndHang(Mpi mpi) {
    Communicator self = mpi.self();
    Data out = Data.of(Buffers.bytes(64));
    Data in = Data.of(Buffers.bytes(64));
    try (Region unusedOuter = mpi.region("whole")) {
      for (int round = 0; round < ROUNDS; round++) {
        try (Region unused = mpi.region("round")) {
          // The tag never repeats, and the message is shorter than its room.
          Request received = self.receiveAsync(in, 0, round);
          Request sent = self.sendAsync(out.slice(0, 3), 0, round);
          Request.awaitAll(received, sent);
          self.allReduce(1.0, Op.SUM);
          self.allReduce(2.0, Op.SUM);
        }
      }
      for (int round = 0; round < ROUNDS / 2; round++) {
        self.allReduce(1, Op.SUM);
      }
      System.out.println(HANGING + mpi.world().rank());
      mpi.world().receive(in, 1 - mpi.world().rank(), 0);
    }
  }

  /** Whether a round takes the first of two lines that nothing but the stack tells apart. */
  static boolean[] choices() {
    Random random = new Random(3);
    boolean[] choices = new boolean[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      choices[round] = random.nextInt(3) == 0;
    }
    return choices;
  }

  private static void alike(Communicator self) {
    for (boolean first : choices()) {
      if (first) {
        self.allReduce(1.0, Op.SUM);
      } else {
        self.allReduce(2.0, Op.SUM);
      }
    }
  }

  private static void poll(Communicator self) throws InterruptedException {
    for (int run = 0; run < 2; run++) {
      for (int i = 0; i < POLLS; i++) {
        if (self.tryProbe(0, 0).isPresent()) {
          throw new IllegalStateException("nothing was sent");
        }
      }
      Thread.sleep(5);
    }
  }
}
