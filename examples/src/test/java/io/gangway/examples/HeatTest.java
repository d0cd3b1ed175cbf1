package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gangway.Communicator;
import io.gangway.Op;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeatTest {
  /** Enough for heat to cross every boundary between blocks, in both directions. */
  private static final int STEPS = 30;

  static final class FirstLibrary implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.equals(MpiLauncher.all().get(0));
    }
  }

  @MpiTest(ranks = 4)
  void twoByTwoRanksMatchASerialRun(Communicator world) {
    assertThat(HeatBlock.blockRows(world.size())).isEqualTo(2);
    assertMatchesSerialRun(world, 13);
  }

  @MpiTest(
      ranks = {1, 3, 6},
      libraries = FirstLibrary.class)
  void otherGridsMatchASerialRunDownToBlocksOfOneCell(Communicator world) {
    for (int size : new int[] {3, 8, 13}) {
      assertMatchesSerialRun(world, size);
    }
  }

  @MpiTest(ranks = 3, libraries = FirstLibrary.class)
  void badArgumentsAreRefusedOnceAndByName(Communicator world) throws Exception {
    assertRefused(world, "SIZE must be a whole number from 3 to 16000, not '2'", "2");
    assertRefused(world, "SIZE must be a whole number from 3 to 16000, not '16001'", "16001");
    assertRefused(world, "SIZE must be a whole number from 3 to 16000, not 'big'", "big");
    assertRefused(world, "STEPS must be a whole number from 0 to 999999999, not '-1'", "8", "-1");
    assertRefused(world, "there are too many arguments: 3", "8", "1", "1");
  }

  @Test
  void theProgramPrintsTheMeanOfASerialRun() {
    JobResult result =
        MpiLauncher.all().get(0).job().java(4, Heat.class, "21", "50").run().assertSuccess();

    double mean = Arrays.stream(serialRun(21, 50)).flatMapToDouble(Arrays::stream).sum() / 21 / 21;
    assertThat(result.stdout()).contains("21 x 21 cells on 2 x 2 ranks: 50 steps in ");
    String printed = result.stdout().replaceFirst("(?s).*mean temperature (\\S+).*", "$1");
    assertThat(Double.parseDouble(printed)).isCloseTo(mean, within(1e-8));
  }

  @ParameterizedTest
  @CsvSource({"1,1", "2,2", "4,2", "6,3", "7,7", "12,4", "16,4"})
  void theGridOfRanksIsAsSquareAsPossible(int ranks, int rows) {
    assertThat(HeatBlock.blockRows(ranks)).isEqualTo(rows);
  }

  private static void assertRefused(Communicator world, String message, String... args)
      throws Exception {
    String usage = "Heat: " + message + "\nUsage: Heat [SIZE [STEPS]]\n";
    assertThat(Printed.by(Heat.example(world.size()), world, args))
        .isEqualTo(new Printed(2, world.rank() == 0 ? usage : ""));
  }

  private static void assertMatchesSerialRun(Communicator world, int size) {
    HeatBlock block = new HeatBlock(world, size);
    for (int step = 0; step < STEPS; step++) {
      block.step();
    }

    double[][] expected = serialRun(size, STEPS);
    int cells = 0;
    for (int i = 0; i < block.rows().length(); i++) {
      for (int j = 0; j < block.columns().length(); j++) {
        int row = block.rows().first() + i;
        int column = block.columns().first() + j;
        assertThat(block.temperature(row, column))
            .as("row %d, column %d of %d", row, column, size)
            .isPositive()
            .isCloseTo(expected[row][column], within(1e-11));
        cells++;
      }
    }
    assertThat(world.allReduce(cells, Op.SUM)).isEqualTo(size * size);
  }

  /** At a rate of 0.2, a step replaces each cell by the mean of itself and its four neighbours. */
  private static double[][] serialRun(int size, int steps) {
    double[][] plate = new double[size][size];
    for (int step = 0; step < steps; step++) {
      double[][] next = new double[size][size];
      for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
          double above = row == 0 ? 100 : plate[row - 1][column];
          double left = column == 0 ? 50 : plate[row][column - 1];
          double below = row == size - 1 ? 0 : plate[row + 1][column];
          double right = column == size - 1 ? 0 : plate[row][column + 1];
          next[row][column] = (plate[row][column] + above + left + below + right) / 5;
        }
      }
      plate = next;
    }
    return plate;
  }
}
