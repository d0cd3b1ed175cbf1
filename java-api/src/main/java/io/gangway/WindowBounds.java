package io.gangway;

/**
 * How a rank learns the size of the other ranks' memory in a {@link Window}, so that it can refuse
 * an access outside it. MPI does not tell, most libraries do not check, and Gangway sends no
 * message unasked, so the program chooses. A rank's own memory is always checked.
 */
public enum WindowBounds {
  /**
   * The ranks tell each other, with one {@code MPI_Allgather} of two {@code long}s after the window
   * is made. Every rank must choose this. It is the safe choice for a job of Java ranks.
   */
  EXCHANGED,
  /** The program promises that each rank has this rank's size and displacement unit. */
  SAME,
  /** A rank cannot be accessed until {@link Window#declareMemory} has described its memory. */
  DECLARED,
  /** Only declared ranks are checked. As in C, a wrong displacement can corrupt the others. */
  UNCHECKED
}
