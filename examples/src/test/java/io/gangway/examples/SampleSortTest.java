package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

class SampleSortTest {
  @MpiTest(ranks = 4)
  void sortsRandomKeysIntoEvenShares(Communicator world) {
    long[] share = assertSorts(world, rank -> new SplittableRandom(rank).longs(4000).toArray());
    assertThat(share.length).isBetween(3600, 4400);
  }

  @MpiTest(
      ranks = {1, 3},
      libraries = HeatTest.FirstLibrary.class)
  void sortsEmptyLopsidedAndRepeatedKeys(Communicator world) {
    assertSorts(world, rank -> new long[0]);
    assertSorts(
        world, rank -> rank == 0 ? new long[] {Long.MAX_VALUE, Long.MIN_VALUE} : new long[0]);
    assertSorts(world, rank -> new long[100]);
    assertSorts(world, rank -> new SplittableRandom(rank).longs(500L * rank, -3, 3).toArray());
  }

  @MpiTest(ranks = 1, libraries = HeatTest.FirstLibrary.class)
  void printsEachRanksRange(Communicator world) throws Exception {
    LongSummaryStatistics keys = new SplittableRandom(0).longs(50, 0, 1L << 40).summaryStatistics();
    assertThat(Printed.by(SampleSort.EXAMPLE, world, "50").text())
        .contains(
            "sorted 50 keys", "rank 0: 50 keys from " + keys.getMin() + " to " + keys.getMax());
    assertThat(Printed.by(SampleSort.EXAMPLE, world, "1", "2").text()).contains("too many");
  }

  private static long[] assertSorts(Communicator world, IntFunction<long[]> keysOf) {
    long[] share = SampleSort.sort(world, keysOf.apply(world.rank()));

    long[] all = world.allGatherArrays(share).stream().flatMapToLong(Arrays::stream).toArray();
    assertThat(all)
        .isEqualTo(
            IntStream.range(0, world.size())
                .mapToObj(keysOf)
                .flatMapToLong(Arrays::stream)
                .sorted()
                .toArray());
    return share;
  }
}
