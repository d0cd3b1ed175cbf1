package io.gangway.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExtentsTest {
  @Test
  void findsJustTheValuesThatShareAByte() {
    Random random = new Random(1);
    Extents<BitSet> extents = new Extents<>();
    List<BitSet> present = new ArrayList<>();
    List<Extents.Key> keys = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      long[] starts = random.longs(1 + random.nextInt(4), 0, 300).toArray();
      long[] ends = new long[starts.length];
      BitSet bytes = new BitSet();
      for (int i = 0; i < starts.length; i++) {
        ends[i] = starts[i] + 1 + random.nextInt(20);
        bytes.set((int) starts[i], (int) ends[i]);
      }
      Runs runs = Runs.of(starts, ends);
      assertThat(runs.size()).isEqualTo(bytes.cardinality());
      assertThat(extents.overlapping(runs))
          .containsExactlyInAnyOrderElementsOf(present.stream().filter(bytes::intersects).toList());
      present.add(bytes);
      keys.add(extents.add(runs, bytes));
      while (!keys.isEmpty() && random.nextInt(8) < keys.size() - 2) {
        int gone = random.nextInt(keys.size());
        present.remove(gone);
        extents.remove(keys.remove(gone));
      }
    }
  }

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
