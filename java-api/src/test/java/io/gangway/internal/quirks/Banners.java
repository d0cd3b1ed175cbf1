package io.gangway.internal.quirks;

/** How the tested libraries begin their answers to {@code MPI_Get_library_version}. */
final class Banners {
  static final String OPEN_MPI_4 =
      "Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4, repo rev: v4.1.4, May 26, 2022";

  static final String OPEN_MPI_5 =
      "Open MPI v5.0.11, package: Open MPI rattler@86e0e58551c1 Distribution, ident: 5.0.11,"
          + " repo rev: v5.0.11rc1, Sep 16, 2026";

  static final String MPICH_4 =
      """
      MPICH Version:\t4.0.2
      MPICH Release date:\tThu Apr  7 12:34:45 CDT 2022
      MPICH ABI:\t14:2:2
      MPICH Device:\tch4:ucx
      """;

  static final String MPICH_5 =
      """
      MPICH Version:      5.0.2
      MPICH Release date: Fri Sep 25 20:45:26 UTC 2026
      MPICH ABI:          18:2:6
      MPICH Device:       ch4:ucx ofi
      """;

  static final String MVAPICH_4 =
      """
      MVAPICH Version:        4.1
      MVAPICH Release date:   18 Sep 2025
      MVAPICH ABI:            0:0:0
      MVAPICH Device:         ch4:ucx ofi
      """;

  static final String MVAPICH2 =
      """
      MVAPICH2 Version      :\t2.3.7
      MVAPICH2 Release date :\tWed March 02 22:00:00 EST 2022
      MVAPICH2 Device       :\tch3:mrail
      """;

  static final String INTEL = "Intel(R) MPI Library 2021.17 for Linux* OS\n";

  private Banners() {}

  /** A made-up build of MPICH. */
  static String mpich(String version, String device) {
    return MPICH_4.replace("4.0.2", version).replace("ch4:ucx", device);
  }
}
