package io.gangway.internal.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.collectives.Extremes.Claim;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ExtremesTest {
  private static final int RANKS = 10_000;

  /** What {@code MPI_MAX} makes of all ranks' words. */
  private static List<Claim> reduce(IntFunction<String> texts) {
    long[] most = Extremes.write(0, texts.apply(0));
    for (int rank = 1; rank < RANKS; rank++) {
      long[] words = Extremes.write(rank, texts.apply(rank));
      Arrays.setAll(most, i -> Math.max(most[i], words[i]));
    }
    return Extremes.read(most, 0);
  }

  @Test
  void oneRankThatDiffersIsFound() {
    assertThat(reduce(rank -> rank == 731 ? "größer" : "MPI_Bcast"))
        .containsExactlyInAnyOrder(new Claim(731, "größer"), new Claim(RANKS - 1, "MPI_Bcast"));
  }

  @Test
  void manyTextsAreNotMixed() {
    assertThat(reduce(rank -> "root " + rank))
        .hasSize(2)
        .allSatisfy(claim -> assertThat(claim.text()).isEqualTo("root " + claim.rank()));
  }

  @Test
  void anEmptyTextAgreesWithAll() {
    assertThat(reduce(rank -> rank % 2 == 0 ? "ints" : ""))
        .containsExactly(new Claim(RANKS - 2, "ints"));
    assertThat(reduce(rank -> "")).isEmpty();
  }
}
