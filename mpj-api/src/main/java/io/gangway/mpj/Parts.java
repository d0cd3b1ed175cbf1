package io.gangway.mpj;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a buffer into one part for each rank. */
public final class Parts {
  private Parts() {}

  static List<Items> equal(Items whole, int ranks) {
    int each = whole.count / ranks;
    return IntStream.range(0, ranks)
        .mapToObj(rank -> whole.part((long) rank * each, each))
        .toList();
  }

  /** Parts at displacements that count items. If they are received, counts are upper bounds. */
  public static List<Items> at(
      @Nullable Object buffer,
      int offset,
      int[] counts,
      int[] displacements,
      Layout layout,
      int ranks,
      boolean received) {
    if (Math.min(counts.length, displacements.length) < ranks) {
      throw new IllegalArgumentException(
          "%d counts and %d displacements do not suit %d ranks"
              .formatted(counts.length, displacements.length, ranks));
    }
    return IntStream.range(0, ranks)
        .mapToObj(
            rank -> {
              int start = Math.toIntExact(offset + (long) displacements[rank] * layout.extent());
              return received
                  ? Items.room(buffer, start, counts[rank], layout)
                  : Items.of(buffer, start, counts[rank], layout);
            })
        .toList();
  }
}
