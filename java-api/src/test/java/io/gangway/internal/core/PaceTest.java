package io.gangway.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long MILLI = 1_000_000;

  private final Pace pace = new Pace(MILLI, 25 * MILLI, 750 * MILLI, 0.02, 0);

  @Test
  void listensAfterMovementThenBacksOffToTheInterval() {
    pace.busy(0);
    pace.urged(0);
    pace.listen(0);
    assertThat(pace.pause(10_000, 1000)).isZero();
    assertThat(pace.pause(260_000, 1000)).isEqualTo(240_000);
    assertThat(pace.pause(5 * MILLI, 1000)).isEqualTo(MILLI);
  }

  @Test
  void turnsIdleOnlyAfterLingering() {
    assertThat(pace.pause(0, 1000)).isEqualTo(25 * MILLI);
    pace.busy(0);
    assertThat(pace.pause(749 * MILLI, 1000)).isEqualTo(MILLI);
    assertThat(pace.isIdle()).isFalse();
    assertThat(pace.pause(751 * MILLI, 1000)).isEqualTo(24 * MILLI);
    assertThat(pace.isIdle()).isTrue();
  }

  @Test
  void costlyStepsStretchThePauseToKeepTheBudget() {
    pace.busy(0);
    pace.pause(MILLI, 100_000);
    assertThat(pace.pause(4 * MILLI, 100_000)).isEqualTo(5 * MILLI);
  }

  @Test
  void aStepThatMovedMuchDataDoesNotStallTheRestOfItsTransfer() {
    pace.busy(0);
    pace.pause(MILLI, 1000);
    assertThat(pace.pause(12 * MILLI, 10 * MILLI)).isLessThanOrEqualTo(3 * MILLI);
    assertThat(pace.pause(15 * MILLI, 1000)).isEqualTo(MILLI);
  }

  @Test
  void aBufferedSendCountsAsOpenWhileTheEngineLingers() {
    assertThat(pace.mayHoldBuffered(0)).isFalse();
    pace.buffered(MILLI);
    assertThat(pace.mayHoldBuffered(750 * MILLI)).isTrue();
    assertThat(pace.mayHoldBuffered(752 * MILLI)).isFalse();
  }

  @Test
  void wakesOnAGridThatAllRanksOfAHostShare() {
    pace.busy(0);
    for (long now = 3 * MILLI; now < 4 * MILLI; now += 77_777) {
      assertThat(now + pace.pause(now, 1000)).isEqualTo(4 * MILLI);
    }
  }
}
