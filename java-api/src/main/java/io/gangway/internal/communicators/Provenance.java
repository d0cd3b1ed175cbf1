package io.gangway.internal.communicators;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How a communicator came to be. */
public enum Provenance {
  PREDEFINED,
  /** Made collectively from some or all of its parent's ranks. */
  DERIVED,
  /** Made collectively, with its parent's ranks in their order. */
  DUPLICATED,
  /** Joins a job with the one that it started. */
  SPAWNED,
  /** Made through a port or a socket. */
  CONNECTED,
  /** Made from groups, or from two groups' leaders. */
  ASSEMBLED,
  /** Made by native code, which also frees it. */
  BORROWED;

  /** Whether such a communicator may hold processes that came through a port or socket. */
  boolean isConnected(CommHandle made, @Nullable CommHandle parent) {
    if (this == CONNECTED || (parent != null && parent.connected)) {
      return true;
    }
    // This rank cannot know where the strangers in these came from, so it assumes the worst.
    return (this == ASSEMBLED || this == BORROWED)
        && (hasStranger(made, false) || (made.inter && hasStranger(made, true)));
  }

  private static boolean hasStranger(CommHandle comm, boolean remote) {
    return Arrays.stream(comm.worldRanks(remote)).anyMatch(rank -> rank == Members.OUTSIDE);
  }
}
