package io.gangway.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A search finds what comparing with every value does, however many there are. */
class ExtentsTest {
  private record Added(Extents.Key key, Runs runs, int value) {}

  @Test
  void valuesAreFoundWhileTheirNumberGrowsAndShrinks() {
    Random random = new Random(1);
    Extents<Integer> extents = new Extents<>();
    List<Added> all = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      long start = random.nextInt(200);
      Runs runs = new Runs(new long[] {start, start + 1 + random.nextInt(30)});
      assertThat(extents.overlapping(runs))
          .containsExactlyInAnyOrderElementsOf(
              all.stream().filter(one -> one.runs.overlaps(runs)).map(Added::value).toList());
      boolean grows = step / 100 % 2 == 0;
      if (all.isEmpty() || random.nextInt(10) < (grows ? 7 : 2)) {
        all.add(new Added(extents.add(runs, step), runs, step));
      } else {
        extents.remove(all.remove(random.nextInt(all.size())).key);
      }
      assertThat(extents.isEmpty()).isEqualTo(all.isEmpty());
    }
  }
}
