package io.gangway.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private static final long INTERVAL = 2_000_000;

  @Test
  void someNapEndsJustAfterEachWakeOfAnEngine() {
    Random random = new Random(11);
    for (int trial = 0; trial < 1000; trial++) {
      long now = random.nextLong() / 2;
      long nap = Backoff.nap(3_000_000 + random.nextInt(20_000_000), false);
      long listening = now - Math.floorMod(now, INTERVAL) + INTERVAL + 25_000;
      while (now < listening) {
        long taken = Backoff.inStep(nap, now);
        assertThat(taken).isBetween(1L, Backoff.LONGEST_NAP_NANOS);
        now += taken;
      }
      assertThat(now).isEqualTo(listening);
    }
  }

  @Test
  void movementOutlastsAPeersNapButNoiseCannotKeepAWaitAwake() {
    long start = System.nanoTime() + 8_000_000;
    assertThat(Backoff.spins(true, start)).isTrue();
    assertThat(Backoff.spins(false, start + 400_000)).isTrue();
    int awakePercent = 0;
    for (int step = 1; step <= 100; step++) {
      long now = start + step * 400_000L;
      assertThat(Backoff.spins(true, now)).isTrue();
      awakePercent += Backoff.spins(false, now + 200_000) ? 1 : 0;
    }
    assertThat(awakePercent).isEqualTo(5);
  }

  @Test
  void theNapsOfAnIdleThreadKeepTheirLength() {
    assertThat(Backoff.inStep(10_000_000, 123_456)).isEqualTo(10_000_000);
  }
}
