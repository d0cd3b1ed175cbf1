package io.gangway.tuning;

import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;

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
  OTHER;

  /** Open MPI claims 2,048 bytes, but copies a text whole; the environment can hold 128 KiB. */
  private static final int TEXT_BYTES = 1 << 18;

  /** Returns memory for the library to read or write so many elements. */
  Block room(Call call, int count) {
    return call.reserve(
        this == STRING ? Math.max(count + 1, TEXT_BYTES) : (count + 1) * Long.BYTES);
  }

  int bytes() {
    return switch (this) {
      case BOOLEAN, STRING -> Byte.BYTES;
      case INT, UNSIGNED_INT -> Integer.BYTES;
      case LONG, UNSIGNED_LONG, DOUBLE, OTHER -> Long.BYTES;
    };
  }
}
