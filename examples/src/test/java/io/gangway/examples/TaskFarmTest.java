package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import org.junit.jupiter.api.Test;

class TaskFarmTest {
  @MpiTest(ranks = 4)
  void countsThePrimesOnTheOtherRanks(Communicator world) throws Exception {
    String text = Printed.by(TaskFarm.EXAMPLE, world, "100000", "7").text();

    if (world.rank() == 0) {
      assertThat(text).startsWith("9592 primes below 100000\n").doesNotContain("rank 0");
      assertThat(text.lines().skip(1).mapToInt(line -> Integer.parseInt(line.split(" ")[2])).sum())
          .isEqualTo(7);
    } else {
      assertThat(text).isEmpty();
    }
  }

  @Test
  void theProgramAlsoRunsOnOneRank() {
    MpiLauncher launcher = MpiLauncher.all().get(0);
    assertThat(launcher.job().java(1, TaskFarm.class, "100", "3").run().assertSuccess().stdout())
        .contains("25 primes below 100\nrank 0: 3 tasks");
  }
}
