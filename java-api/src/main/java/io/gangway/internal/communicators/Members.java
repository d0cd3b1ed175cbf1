package io.gangway.internal.communicators;

import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The world ranks of a group's members, as far as they have been needed. Guarded by the gate.
 *
 * <p>Open MPI translates a rank by walking through the other group, so a whole group costs the
 * square of its size. Here the first few members are looked up singly. Then one sweep looks for
 * each where its predecessors suggest, which takes a few steps a member if the group is in world
 * order, in reverse, or made of long strided runs. A group in no order stays with single look-ups.
 */
public final class Members {
  /** The world rank of a process from another job. */
  public static final int OUTSIDE = -1;

  private static final int UNKNOWN = -2;

  /** So many members are looked up singly before a sweep is worth its cost. */
  private static final int FEW = 64;

  /** A sweep looks for a member within this part of the world before it searches all of it. */
  private static final int NEAR_DIVISOR = 64;

  /** After so many whole searches a sweep gives up. A group in order has at most half as many. */
  private static final int MOST_MISSES = 4 * NEAR_DIVISOR;

  private static final int WIDENING = 8;

  private final int[] ranks;
  private int unknown;
  private long asked;
  private boolean swept;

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
      members.note(member, worldRanks[member]);
    }
    return members;
  }

  /** Some of these members, with what is known of them. */
  public Members select(int[] members) {
    Members chosen = new Members(members.length);
    for (int i = 0; i < members.length; i++) {
      if (isKnown(members[i])) {
        chosen.note(i, ranks[members[i]]);
      }
    }
    return chosen;
  }

  boolean isKnown(int member) {
    return ranks[member] != UNKNOWN;
  }

  /** A member's world rank, or a negative number if it is outside the world or not yet known. */
  int known(int member) {
    return ranks[member];
  }

  public int worldRank(int member, Directory directory) {
    if (!isKnown(member) && !learn(1, directory) && !isKnown(member)) {
      note(member, directory.find(member, 0, directory.worldSize()));
    }
    return ranks[member];
  }

  /** Every member's world rank, whatever that costs. */
  public int[] worldRanks(Directory directory) {
    if (!learn(ranks.length, directory)) {
      for (int member = 0; member < ranks.length; member++) {
        worldRank(member, directory);
      }
    }
    return ranks.clone();
  }

  /** Whether all members are in the world, as far as that is cheap to tell. */
  boolean areInWorld(Directory directory) {
    return learn(ranks.length, directory) && (ranks.length == 0 || index()[0] >= 0);
  }

  /**
   * The ranks that some members have among others, with {@code NO_RANK} for those that have none.
   * Returns null if it is for the library to tell.
   */
  public int @Nullable [] translate(int[] members, Directory own, Members other, Directory theirs) {
    if (!other.learn(members.length, theirs)
        || !other.areInWorld(theirs)
        || !learn(members.length, own)) {
      return null;
    }
    return Arrays.stream(members).map(member -> other.memberWith(ranks[member])).toArray();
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

  /** Counts some questions, sweeps once they are enough, and tells whether all is known. */
  private boolean learn(int questions, Directory directory) {
    asked += questions;
    if (unknown > 0 && !swept && (asked > FEW || ranks.length <= FEW)) {
      sweep(directory);
      swept = true;
    }
    return unknown == 0;
  }

  private void sweep(Directory directory) {
    long guess = 0;
    int misses = 0;
    for (int member = 0; member < ranks.length && misses < MOST_MISSES; member++) {
      if (!isKnown(member)) {
        int found = directory.searches() ? findNear(member, guess, directory) : OUTSIDE;
        if (found == OUTSIDE) {
          misses += directory.searches() ? 1 : 0;
          found = directory.find(member, 0, directory.worldSize());
        }
        note(member, found);
      }
      guess = member == 0 ? ranks[0] + 1L : 2L * ranks[member] - ranks[member - 1];
    }
  }

  /** Looks in ever wider stretches of the world around the guess. */
  private static int findNear(int member, long guess, Directory directory) {
    int size = directory.worldSize();
    int farthest = size / NEAR_DIVISOR;
    for (int reach = 0; ; reach = Math.min(WIDENING * (reach + 1), farthest)) {
      long first = Math.max(0, guess - reach);
      long end = Math.min(size, guess + reach + 1);
      int found = first < end ? directory.find(member, (int) first, (int) (end - first)) : OUTSIDE;
      if (found != OUTSIDE || reach == farthest) {
        return found;
      }
    }
  }

  private void note(int member, int worldRank) {
    ranks[member] = worldRank;
    unknown--;
  }
}
