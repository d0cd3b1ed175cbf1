package io.gangway.internal.collectives;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.quirks.VendorFaults;

/** Libraries' faults in collectives that would give wrong results or hang, and their cures. */
final class CollectiveQuirks {

  private CollectiveQuirks() {}

  /**
   * Whether an uneven all-to-all in place must be sent from a copy instead. In Open MPI 4.1, a rank
   * that has nothing to exchange skips a tag, and later collectives hang. {@code MPI_Ialltoallw} in
   * MPICH 4.0 sizes its messages by the wrong rank's type.
   */
  static boolean failsInPlace(Collective kind, Form form) {
    return form != Form.BLOCKING && (kind == Collective.ALLTOALLW || VendorFaults.isOpenMpi());
  }

  /**
   * Whether a persistent gather, scatter or all-gather must take its v form. In MPICH 4.0 they all
   * move stale data at later starts, and the last also frees its datatype. MVAPICH 4.1 shares the
   * fault of the scatter.
   */
  static boolean failsToRepeat(Form form) {
    return form == Form.PERSISTENT && VendorFaults.Known.MPICH_4;
  }

  /** A long {@code MPI_Reduce} in place crashes MPICH 4.0 unless the root is rank 0. */
  static boolean failsToReduceInPlace(int root) {
    return root != 0 && VendorFaults.Known.MPICH_4;
  }

  /** {@code MPI_Allgatherv} in MPICH 4.0 ignores the displacement if there is only one rank. */
  static boolean failsToPlace(CommHandle comm, BlockTable blocks) {
    return !comm.inter && comm.peers == 1 && blocks.size() == 1 && blocks.displacement(0) != 0;
  }
}
