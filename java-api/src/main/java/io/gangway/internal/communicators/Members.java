package io.gangway.internal.communicators;

import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The world ranks of a group's members, as far as they have been needed. Guarded by the gate.
 *
 * <p>Open MPI translates a rank by walking through the other group, so a whole group costs the
 * square of its size. Here each member's rank is guessed, and the library only confirms it.
 */
public final class Members {
  /** The world rank of a process from another job. */
  public static final int OUTSIDE = -1;

  private static final int UNKNOWN = -2;

  /** So many ranks are left to the library to translate, before learning all is worth its cost. */
  private static final int FEW = 64;

  private final int[] ranks;
  private int unknown;
  private long asked;
  private boolean hasOutsider;

  /** Each member's world rank above its own, ascending, once a translation has needed them. */
  private long @Nullable [] index;

  /** Members of which nothing is known yet. */
  public Members(int size) {
    ranks = new int[size];
    Arrays.fill(ranks, UNKNOWN);
    unknown = size;
  }

  public static Members ofWorld(int size) {
    Members world = new Members(size);
    for (int rank = 0; rank < size; rank++) {
      world.note(rank, rank);
    }
    return world;
  }

  static Members of(int[] worldRanks) {
    Members members = new Members(worldRanks.length);
    for (int member = 0; member < worldRanks.length; member++) {
      if (worldRanks[member] != UNKNOWN) {
        members.note(member, worldRanks[member]);
      }
    }
    return members;
  }

  /** Some of these members, with what is known of them. */
  public Members select(int[] members) {
    return of(Arrays.stream(members).map(this::known).toArray());
  }

  boolean isKnown(int member) {
    return ranks[member] != UNKNOWN;
  }

  /** A member's world rank, or a negative number if it is outside the world or not yet known. */
  int known(int member) {
    return ranks[member];
  }

  public int worldRank(int member, Directory directory) {
    if (!isKnown(member)) {
      int guess = directory.guess(member);
      note(member, guess >= 0 && directory.is(member, guess) ? guess : directory.search(member));
    }
    return ranks[member];
  }

  /** Every member's world rank. */
  public int[] worldRanks(Directory directory) {
    for (int member = 0; member < ranks.length; member++) {
      worldRank(member, directory);
    }
    return ranks.clone();
  }

  /** Whether all members are in the world. */
  boolean areInWorld(Directory directory) {
    return learn(ranks.length, directory);
  }

  /**
   * The ranks that some members have among others, with {@code NO_RANK} for those that have none.
   * Returns null if it is for the library to tell.
   */
  public int @Nullable [] translate(int[] members, Directory own, Members other, Directory theirs) {
    if (!other.learn(members.length, theirs)) {
      return null;
    }
    return Arrays.stream(members).map(member -> other.memberWith(worldRank(member, own))).toArray();
  }

  private int memberWith(int worldRank) {
    long[] sorted = index();
    int found = Arrays.binarySearch(sorted, (long) worldRank << Integer.SIZE);
    int at = found < 0 ? -found - 1 : found;
    return at < sorted.length && sorted[at] >> Integer.SIZE == worldRank
        ? (int) sorted[at]
        : Ranks.NO_RANK;
  }

  private long[] index() {
    if (index == null) {
      long[] pairs = new long[ranks.length];
      Arrays.setAll(pairs, member -> (long) ranks[member] << Integer.SIZE | member);
      Arrays.sort(pairs);
      index = pairs;
    }
    return index;
  }

  /**
   * Counts some questions, learns all once they are enough, and tells whether all are known to be
   * in the world. It stops at an outsider, since each costs a search of the whole world.
   */
  private boolean learn(int questions, Directory directory) {
    asked += questions;
    if (unknown > 0 && asked >= Math.min(FEW, ranks.length)) {
      for (int member = 0; member < ranks.length && !hasOutsider; member++) {
        worldRank(member, directory);
      }
    }
    return unknown == 0 && !hasOutsider;
  }

  private void note(int member, int worldRank) {
    ranks[member] = worldRank;
    unknown--;
    hasOutsider |= worldRank == OUTSIDE;
  }
}
