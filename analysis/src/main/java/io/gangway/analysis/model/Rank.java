package io.gangway.analysis.model;

import java.util.Map;

/**
 * What is known of one rank as a whole.
 *
 * @param clockName equal on ranks that seem to read one clock; empty if unknown
 * @param anchor that clock's reading at this rank's time 0
 * @param epoch the wall time at which that clock read 0
 * @param progress the progress mode; empty if unknown
 * @param lostStart whether its earliest events are missing
 * @param opaque whether it may have sent or received messages that the trace does not show
 */
public record Rank(
    int id,
    String clockName,
    long anchor,
    long epoch,
    String progress,
    Ending ending,
    boolean lostStart,
    boolean opaque,
    Map<Integer, String> threads) {
  /** The thread that initialised MPI. */
  public static final int MAIN_THREAD = 1;

  /** How a rank's trace ends. */
  public enum Ending {
    /** The rank shut MPI down. */
    FINISHED,
    /** The rank was killed, or is still running. */
    KILLED,
    /** The rank aborted the job. */
    ABORTED,
    /** The rank went on, but its trace does not. */
    CUT
  }
}
