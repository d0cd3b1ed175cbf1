package io.gangway.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.core.TransferDetector.Evidence;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransferDetectorTest {
  private static final long SLEEP = 2_000_000;

  private final TransferDetector movement = new TransferDetector(0);
  private long now;

  private Evidence burst(long gap, long nanos) {
    now += gap + nanos;
    return movement.judge(now - nanos, now, nanos);
  }

  @Test
  void warmBurstsShowSmallAmountsOfWork() {
    assertThat(burst(1000, 800)).isEqualTo(Evidence.NONE);
    assertThat(burst(1000, 1100)).isEqualTo(Evidence.NONE);
    assertThat(burst(1000, 3000)).isEqualTo(Evidence.CLEAR);
  }

  @Test
  void aSlowBurstAfterASleepIsAHintUntilItRepeats() {
    burst(1000, 800);
    assertThat(burst(SLEEP, 2500)).isEqualTo(Evidence.NONE);
    assertThat(burst(SLEEP, 10_000)).isEqualTo(Evidence.HINT);
    assertThat(burst(SLEEP, 10_000)).isEqualTo(Evidence.CLEAR);
  }

  @Test
  void cachesThatAreAlwaysColdSoonStopCounting() {
    burst(1000, 800);
    Random random = new Random(3);
    long alarms =
        IntStream.range(0, 2000)
            .filter(i -> burst(SLEEP, 20_000 + random.nextInt(20_000)) != Evidence.NONE)
            .count();
    assertThat(alarms).isBetween(1L, 80L);
  }
}
