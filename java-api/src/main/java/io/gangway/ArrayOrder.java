package io.gangway;

/** How the items of an array with several dimensions follow each other in memory. */
public enum ArrayOrder {
  /** The last index varies fastest, as in the rows of a Java array ({@code MPI_ORDER_C}). */
  C,
  /** The first index varies fastest ({@code MPI_ORDER_FORTRAN}). */
  FORTRAN
}
