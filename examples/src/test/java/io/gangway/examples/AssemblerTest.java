package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gangway.Communicator;
import io.gangway.junit.MpiTest;

class AssemblerTest {
  @MpiTest(ranks = {2, 4})
  void everyRankGetsTheVerdictOfASerialModel(Communicator world) {
    int rounds = 3;
    // After one sweep, a cell has covered 1/rate of the way to its target.
    double[][] fields = new double[world.size()][Assembler.CELLS];
    double[] verdicts = new double[rounds + 2];
    for (int round = 0; round < rounds; round++) {
      for (int cell = 0; cell < Assembler.CELLS; cell++) {
        double kept = 1 - 1.0 / (1000 + cell % 7);
        for (int rank = 1; rank < world.size(); rank++) {
          double target = rank + verdicts[round] / 2;
          fields[rank][cell] = target + (fields[rank][cell] - target) * kept;
          verdicts[round + 2] += fields[rank][cell] * kept / Assembler.CELLS;
        }
      }
    }
    assertThat(Assembler.run(world, rounds, 1)).isCloseTo(verdicts[rounds + 1], within(1e-12));
  }
}
