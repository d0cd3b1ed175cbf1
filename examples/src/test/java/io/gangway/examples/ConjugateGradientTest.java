package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.junit.MpiTest;

class ConjugateGradientTest {
  @MpiTest(ranks = 4)
  void convergesAsOnOneRank(Communicator world, Mpi mpi) {
    ConjugateGradient solver = new ConjugateGradient(world, 9);
    // The solution is 1/16 in the middle of the square.
    assertThat(solver.largestError()).isEqualTo(0.0625);
    assertThat(solver.solve(3)).isEqualTo(3);
    ConjugateGradient alone = new ConjugateGradient(mpi.self(), 9);
    alone.solve(3);
    assertThat(solver.largestError()).isCloseTo(alone.largestError(), within(1e-14));

    // Symmetry leaves 15 distinct points, and the method needs no more iterations than that.
    assertThat(solver.solve(1000)).isBetween(4, 15);
    assertThat(solver.largestError()).isLessThan(1e-12);
  }

  @MpiTest(
      ranks = {1, 3},
      libraries = HeatTest.FirstLibrary.class)
  void solvesGridsOfFewerLinesThanRanksAndOfMany(Communicator world) {
    for (int size : new int[] {1, 2, 64}) {
      ConjugateGradient solver = new ConjugateGradient(world, size);
      assertThat(solver.solve(1000)).isBetween(1, 2 * size + 20);
      assertThat(solver.largestError()).as("size %d", size).isLessThan(1e-10);
    }
  }

  @MpiTest(ranks = 3, libraries = HeatTest.FirstLibrary.class)
  void rankZeroReportsTheErrorOrABadArgument(Communicator world) throws Exception {
    Printed solved = Printed.by(ConjugateGradient.EXAMPLE, world, " 9 ", "0");
    Printed refused = Printed.by(ConjugateGradient.EXAMPLE, world, "0");

    assertThat(solved.status()).isZero();
    assertThat(refused.status()).isEqualTo(2);
    if (world.rank() == 0) {
      assertThat(solved.text())
          .contains("9 x 9 points on 3 ranks: 0 iterations", "largest error 6.250e-02");
      assertThat(refused.text().lines())
          .containsExactly(
              "ConjugateGradient: SIZE must be a whole number from 1 to 7000, not '0'",
              "Usage: ConjugateGradient [SIZE [ITERATIONS]]");
    } else {
      assertThat(solved.text() + refused.text()).isEmpty();
    }
  }
}
