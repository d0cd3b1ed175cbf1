package io.gangway.internal.report;

import io.gangway.bridge.Constants;
import io.gangway.bridge.load.Loader;

/** Gangway's special ranks and tags. They are far from -1, whose meaning differs by library. */
public final class Ranks {
  public static final int ANY_SOURCE = -1_000_001;
  public static final int ANY_TAG = -1_000_002;
  public static final int NO_RANK = -1_000_003;
  public static final int ROOT = -1_000_004;

  private static final String ALONE =
      ". This program was started without a launcher, so it is a job of one rank. Start it on"
          + " several with: gangway run -n 4 PROGRAM (or with mpirun)";

  private Ranks() {}

  /** What to add to an error about a rank beyond so many, if the lack of a launcher explains it. */
  public static String hint(long rank, int ranks) {
    return rank > 0 && ranks == 1 && Loader.isStartedDirectly() ? ALONE : "";
  }

  /** The library's value for a rank that has been checked. */
  public static int nativeRank(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return rank == ANY_SOURCE
        ? Constants.ANY_SOURCE
        : rank == ROOT ? Constants.ROOT : Constants.PROC_NULL;
  }

  public static int nativeTag(int tag) {
    return tag >= 0 ? tag : Constants.ANY_TAG;
  }
}
