package io.gangway.tuning;

/** For whom a variable is meant, and in how much detail ({@code MPI_T_VERBOSITY_*}). */
public enum Verbosity {
  /** The basics, for users. */
  USER_BASIC,
  /** Details, for users. */
  USER_DETAIL,
  /** Everything else for users. */
  USER_ALL,
  /** The basics, for those who tune. */
  TUNER_BASIC,
  /** Details, for those who tune. */
  TUNER_DETAIL,
  /** Everything else for those who tune. */
  TUNER_ALL,
  /** The basics, for the library's developers. */
  DEVELOPER_BASIC,
  /** Details, for the library's developers. */
  DEVELOPER_DETAIL,
  /** Everything else for the library's developers. */
  DEVELOPER_ALL,
  /** A level that the standard does not name. */
  OTHER
}
