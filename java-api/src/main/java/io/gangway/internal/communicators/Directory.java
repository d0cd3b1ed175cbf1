package io.gangway.internal.communicators;

/** Tells which world rank a member of one group has. */
public interface Directory {
  /** The number of ranks in the world. */
  int worldSize();

  /** Whether {@link #find} takes a step for each world rank that it looks among. */
  boolean searches();

  /** The member's world rank if it is among those given, and else {@link Members#OUTSIDE}. */
  int find(int member, int first, int count);
}
