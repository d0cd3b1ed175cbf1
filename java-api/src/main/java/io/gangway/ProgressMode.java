package io.gangway;

/** Who keeps messages moving between the program's MPI calls. */
public enum ProgressMode {
  /** A background thread does. The default. */
  AUTO,
  /** The program does, with {@link Progress#step}. */
  MANUAL,
  /** Nobody: messages move only inside MPI calls, as in C. */
  OFF
}
