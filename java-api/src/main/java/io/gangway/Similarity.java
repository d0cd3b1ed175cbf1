package io.gangway;

/** How alike two groups or two communicators are. */
public enum Similarity {
  /** The same communicator, or groups with the same members in order ({@code MPI_IDENT}). */
  IDENTICAL,
  /** Two communicators with the same members in the same order ({@code MPI_CONGRUENT}). */
  CONGRUENT,
  /** The same members in another order ({@code MPI_SIMILAR}). */
  SIMILAR,
  /** Different members ({@code MPI_UNEQUAL}). */
  UNEQUAL
}
