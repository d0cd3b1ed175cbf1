package mpi;

import io.gangway.Blocks;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.stream.IntStream;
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

  /** The size of one rank's block. */
  long bytes(int rank) {
    return block(rank).bytes();
  }

  /**
   * As room for this many bytes from this rank itself. The API wants its own block exact, while
   * libraries take one that is longer, as they do from other ranks.
   */
  Spread receiving(int rank, long sent) {
    int count = block(rank).receiving(sent).count();
    if (count == counts[rank]) {
      return this;
    }
    int[] exact = counts.clone();
    exact[rank] = count;
    return new Spread(buffer, exact, displacements, type);
  }

  private Items block(int rank) {
    requireEntries(rank + 1, counts.length);
    return new Items(buffer, counts[rank], type);
  }

  Layout layout(int ranks) {
    requireEntries(ranks, Math.min(counts.length, displacements.length));
    int first = 0;
    long end = 0;
    int hash = 0;
    for (int i = 0; i < ranks; i++) {
      if (counts[i] != 0) {
        first = Math.min(first, displacements[i]);
        end = Math.max(end, (long) displacements[i] + counts[i]);
        hash = 31 * (31 * hash + counts[i]) + displacements[i];
      }
      hash *= 31;
    }
    int slot = Math.floorMod(hash, RECENT.length - 1);
    Blocks blocks = RECENT[slot];
    if (blocks == null || !matches(blocks, ranks, first)) {
      blocks = toBlocks(ranks, first);
      RECENT[slot] = blocks;
    }
    Data data =
        first == 0
            ? Memory.of(buffer, end, type)
            : Memory.at(buffer, first * type.live().extent(), end - first, type);
    return new Layout(data, blocks);
  }

  static void requireEntries(int ranks, int entries) {
    if (entries < ranks) {
      throw new MpiException(
          "A collective",
          ErrorClass.ARGUMENT,
          "an array has " + entries + " entries for " + ranks + " ranks");
    }
  }

  /** Blocks count from the lowest, since MPI allows negative displacements and the API does not. */
  private long place(int rank, int first) {
    return counts[rank] == 0 ? 0 : (long) displacements[rank] - first;
  }

  private Blocks toBlocks(int ranks, int first) {
    return Blocks.of(
        Arrays.stream(counts, 0, ranks).asLongStream().toArray(),
        IntStream.range(0, ranks).mapToLong(i -> place(i, first)).toArray());
  }

  private boolean matches(Blocks blocks, int ranks, int first) {
    boolean same = blocks.size() == ranks;
    for (int i = 0; same && i < ranks; i++) {
      same = blocks.count(i) == counts[i] && blocks.displacement(i) == place(i, first);
    }
    return same;
  }
}
