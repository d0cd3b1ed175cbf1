package io.gangway.tuning;

/** Who may change a control variable, and which ranks must agree ({@code MPI_T_SCOPE_*}). */
public enum Scope {
  /** It never changes. */
  CONSTANT,
  /** MPI_T cannot write it, though a start-up setting may. */
  READ_ONLY,
  /** Each rank may write it on its own. */
  LOCAL,
  /** A group of ranks must write it consistently. */
  GROUP,
  /** A group of ranks must write the same value. */
  GROUP_EQUAL,
  /** All ranks must write it consistently. */
  ALL,
  /** All ranks must write the same value. */
  ALL_EQUAL,
  /** A scope that the standard does not name. */
  OTHER
}
