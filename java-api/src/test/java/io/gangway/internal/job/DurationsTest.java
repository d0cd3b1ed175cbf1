package io.gangway.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DurationsTest {
  @Test
  void agreesWithSorting() {
    Random random = new Random(99);
    for (int count : new int[] {1, 2, 99, 100, 101, 5000}) {
      long[] nanos = random.doubles(count, 5, 27).mapToLong(d -> (long) Math.exp(d)).toArray();
      Durations durations = new Durations();
      Arrays.stream(nanos).forEach(durations::add);
      Arrays.sort(nanos);

      assertThat(durations.total()).isEqualTo(Arrays.stream(nanos).sum());
      assertThat(durations.percentile99())
          .isCloseTo(nanos[(99 * count + 99) / 100 - 1], withinPercentage(0.8));
    }
  }

  @Test
  void hasNoMeasureWithoutADuration() {
    assertThat(new Durations().total()).isEqualTo(-1);
    assertThat(new Durations().percentile99()).isEqualTo(-1);
  }
}
