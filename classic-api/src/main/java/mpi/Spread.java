package mpi;

import io.gangway.Blocks;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The side of a collective that has a count and a displacement for each rank, not yet checked. */
@SuppressWarnings("ArrayRecordComponent") // These are the caller's arguments, in passing.
record Spread(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {

  /** Checked blocks, and the data that they cover. */
  record Layout(Data data, Blocks blocks) {}

  /** Programs repeat their counts, and new blocks need new native memory. */
  private static final @Nullable Blocks[] RECENT = new Blocks[64];

  static Spread direct(@Nullable Buffer buffer, int[] counts, int[] displacements, Datatype type) {
    return new Spread(Memory.direct(buffer), counts, displacements, type);
  }

  /** Blocks that follow each other. */
  static Spread consecutive(@Nullable Object buffer, int[] counts, Datatype type) {
    int[] displacements = new int[counts.length];
    for (int i = 1; i < counts.length; i++) {
      displacements[i] = displacements[i - 1] + counts[i - 1];
    }
    return new Spread(buffer, counts, displacements, type);
  }

  Layout layout(int ranks) {
    requireEntries(ranks, Math.min(counts.length, displacements.length));
    long end = 0;
    int hash = 0;
    for (int i = 0; i < ranks; i++) {
      end = counts[i] == 0 ? end : Math.max(end, (long) displacements[i] + counts[i]);
      hash = 31 * (31 * hash + counts[i]) + displacements[i];
    }
    int slot = Math.floorMod(hash, RECENT.length - 1);
    Blocks blocks = RECENT[slot];
    if (blocks == null || !matches(blocks, ranks)) {
      blocks = Blocks.of(Arrays.copyOf(counts, ranks), Arrays.copyOf(displacements, ranks));
      RECENT[slot] = blocks;
    }
    return new Layout(Memory.of(buffer, end, type), blocks);
  }

  static void requireEntries(int ranks, int entries) {
    if (entries < ranks) {
      throw new MpiException(
          "A collective",
          ErrorClass.ARGUMENT,
          "an array has " + entries + " entries for " + ranks + " ranks");
    }
  }

  private boolean matches(Blocks blocks, int ranks) {
    boolean same = blocks.size() == ranks;
    for (int i = 0; same && i < ranks; i++) {
      same = blocks.count(i) == counts[i] && blocks.displacement(i) == displacements[i];
    }
    return same;
  }
}
