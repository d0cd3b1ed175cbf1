package io.gangway.tuning;

/** When a value that was written to a control variable starts to count. */
public enum Effect {
  /** At once; or, if MPI has not started yet, from its start. */
  IMMEDIATE,
  /** Only for the communicators, windows and files that are created from now on. */
  NEW_OBJECTS,
  /**
   * Never in this job, because of another variable's value, or because the library reads this text
   * only from the environment.
   */
  IGNORED
}
