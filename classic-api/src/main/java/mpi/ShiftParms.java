package mpi;

import io.gangway.Cartesian;

/** The two partners of a shift along a grid; beyond an edge, {@link MPI#PROC_NULL}. */
public final class ShiftParms {
  private final Cartesian.Shift shift;

  ShiftParms(Cartesian.Shift shift) {
    this.shift = shift;
  }

  /** Returns the rank to receive from. */
  public int getRankSource() {
    return Codes.classicRank(shift.source());
  }

  /** Returns the rank to send to. */
  public int getRankDest() {
    return Codes.classicRank(shift.destination());
  }
}
