package io.gangway.internal.communicators;

/** Tells which world rank a member of one group has. */
public interface Directory {
  /** A world rank that the member is likely to have, or a negative number. */
  int guess(int member);

  /** Whether the member has this world rank. That takes one step. */
  boolean is(int member, int worldRank);

  /** The member's world rank, or {@link Members#OUTSIDE}. That may take a step for each rank. */
  int search(int member);
}
