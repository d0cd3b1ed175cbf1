package io.gangway.tuning;

/** The kind of object that a variable or an event belongs to ({@code MPI_T_BIND_*}). */
public enum Binding {
  /** The whole process. */
  NONE,
  /** A communicator. */
  COMMUNICATOR,
  /** A datatype. */
  DATATYPE,
  /** An error handler. */
  ERROR_HANDLER,
  /** A file. */
  FILE,
  /** A group. */
  GROUP,
  /** A reduction operation. */
  OPERATION,
  /** A request. */
  REQUEST,
  /** A window. */
  WINDOW,
  /** A matched message. */
  MESSAGE,
  /** An info object. */
  INFO,
  /** A session, or a kind that the standard does not name. */
  OTHER
}
