package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.SendMode;
import io.gangway.compat.support.OneLibrary;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rank 0 finishes with a send that rank 1 receives late, and must leave its core free. */
@Tag("slow")
class LongFinishTest {
  public static void main(String[] args) throws InterruptedException {
    Mpi mpi = Mpi.init();
    Communicator world = mpi.world();
    world.barrier();
    if (world.rank() == 1) {
      Thread.sleep(1_500);
      world.receive(Data.empty(), 0, 0);
      mpi.finish();
      return;
    }
    world.sendAsync(Data.empty(), 1, 0, SendMode.SYNCHRONOUS);
    CpuClock clock = new CpuClock();
    long start = System.nanoTime();
    mpi.finish();
    System.out.println("percent " + 100 * clock.nanos() / (System.nanoTime() - start));
  }

  @Test
  void deliveringTheLastSendsLeavesTheCoreFree() {
    String output = OneLibrary.launcher().job().java(2, getClass()).run().assertSuccess().stdout();
    assertThat(Integer.parseInt(output.replaceFirst("(?s).*percent (\\d+).*", "$1")))
        .as("the percentage of a core that finishing took")
        .isLessThanOrEqualTo(LongWaitTest.MOST_PERCENT);
  }
}
