package io.gangway.analysis.otf2;

import java.util.regex.Pattern;

/** What a region is for, as OTF2's numbers for its role and its paradigm. */
enum Role {
  METHOD(1, Role.USER),
  USER_REGION(4, Role.USER),
  COLLECTOR(31, Role.USER),
  TRACER(31, Role.MEASUREMENT),
  MPI_FUNCTION(1, Role.MPI),
  BARRIER(15, Role.MPI),
  ONE_TO_ALL(23, Role.MPI),
  ALL_TO_ONE(24, Role.MPI),
  ALL_TO_ALL(25, Role.MPI),
  OTHER_COLLECTIVE(26, Role.MPI),
  FILE(27, Role.MPI),
  POINT_TO_POINT(28, Role.MPI);

  static final int MPI = 4;

  private static final int USER = 1;
  private static final int MEASUREMENT = 6;
  private static final Pattern MESSAGE = Pattern.compile("(?i)send|recv|probe");

  final int code;
  final int paradigm;

  Role(int code, int paradigm) {
    this.code = code;
    this.paradigm = paradigm;
  }

  /** Returns the role of a recorded call. */
  static Role of(String function) {
    Collective collective = Collective.of(function);
    if (collective != null) {
      return collective.role;
    } else if (function.startsWith("MPI_File_")) {
      return FILE;
    } else if (function.contains("eighbor_")) {
      return OTHER_COLLECTIVE;
    }
    return MESSAGE.matcher(function).find() ? POINT_TO_POINT : MPI_FUNCTION;
  }
}
