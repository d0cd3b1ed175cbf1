package io.gangway.tuning;

/** The C type of a variable's elements. */
public enum ValueType {
  /** A signed integer of 32 bits. */
  INT,
  /** An unsigned integer of 32 bits. */
  UNSIGNED_INT,
  /** A signed integer of 64 bits. */
  LONG,
  /** An unsigned integer of 64 bits. */
  UNSIGNED_LONG,
  /** A floating-point number. */
  DOUBLE,
  /** A truth value. The MPICH family uses {@link #INT} instead. */
  BOOLEAN,
  /** Text. */
  STRING,
  /** A type that MPI_T does not provide for. Such a variable cannot be read. */
  OTHER
}
