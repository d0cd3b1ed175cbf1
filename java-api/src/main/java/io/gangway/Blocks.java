package io.gangway;

import io.gangway.internal.collectives.BlockTable;
import io.gangway.internal.types.TypeRecipe;

/**
 * Each rank's part of some data, for the collectives whose parts differ in size: a count and a
 * displacement per rank, in items. Immutable, so make it once and reuse it.
 */
public final class Blocks {
  final BlockTable table;

  private Blocks(BlockTable table) {
    this.table = table;
  }

  /** Parts with these counts, one after the other. */
  public static Blocks of(int... counts) {
    return new Blocks(BlockTable.of(counts));
  }

  /** Parts with these counts, one after the other. */
  public static Blocks of(long[] counts) {
    return new Blocks(BlockTable.of(counts));
  }

  /** Parts with these counts, each starting at its displacement. */
  public static Blocks of(int[] counts, int[] displacements) {
    return of(TypeRecipe.widen(counts), TypeRecipe.widen(displacements));
  }

  /** Parts with these counts, each starting at its displacement. */
  public static Blocks of(long[] counts, long[] displacements) {
    return new Blocks(BlockTable.of(counts, displacements));
  }

  /** The number of parts. */
  public int size() {
    return table.size();
  }

  /** The items in a rank's part. */
  public long count(int rank) {
    return table.count(rank);
  }

  /** The item at which a rank's part starts. */
  public long displacement(int rank) {
    return table.displacement(rank);
  }

  /** The items in all parts together. */
  public long total() {
    return table.total;
  }

  @Override
  public String toString() {
    return table.toString();
  }
}
