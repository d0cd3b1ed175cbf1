package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.WireTypeCalls;
import java.util.ArrayList;
import java.util.List;

/** The type of a message's items ({@code MPI_Datatype}). Arrays and typed buffers imply theirs. */
public final class Datatype extends Handle {
  /** What a type's values are, which decides the reductions that it allows. */
  enum Category {
    UNTYPED,
    BOOLEAN,
    INTEGER,
    FLOATING,
    COMPLEX,
    PAIR,
    DERIVED
  }

  private static final List<Datatype> PREDEFINED = new ArrayList<>();

  /** Uninterpreted bytes ({@code MPI_BYTE}): the type of a plain {@code ByteBuffer}. */
  public static final Datatype BYTE = basic("MPI_BYTE", Category.UNTYPED, 1, 1);

  /** {@code boolean} ({@code MPI_C_BOOL}). */
  public static final Datatype BOOLEAN = basic("MPI_C_BOOL", Category.BOOLEAN, 1, 1);

  /** {@code byte} as a number ({@code MPI_INT8_T}): the type of a {@code byte[]}. */
  public static final Datatype INT8 = basic("MPI_INT8_T", Category.INTEGER, 1, 1);

  /** {@code char} ({@code MPI_UINT16_T}). */
  public static final Datatype CHAR = basic("MPI_UINT16_T", Category.INTEGER, 2, 2);

  /** {@code short} ({@code MPI_INT16_T}). */
  public static final Datatype SHORT = basic("MPI_INT16_T", Category.INTEGER, 2, 2);

  /** {@code int} ({@code MPI_INT32_T}). */
  public static final Datatype INT = basic("MPI_INT32_T", Category.INTEGER, 4, 4);

  /** {@code long} ({@code MPI_INT64_T}). */
  public static final Datatype LONG = basic("MPI_INT64_T", Category.INTEGER, 8, 8);

  /** {@code float} ({@code MPI_FLOAT}). */
  public static final Datatype FLOAT = basic("MPI_FLOAT", Category.FLOATING, 4, 4);

  /** {@code double} ({@code MPI_DOUBLE}). */
  public static final Datatype DOUBLE = basic("MPI_DOUBLE", Category.FLOATING, 8, 8);

  /** Two {@code float}s, real then imaginary ({@code MPI_C_FLOAT_COMPLEX}). */
  public static final Datatype FLOAT_COMPLEX = basic("MPI_C_FLOAT_COMPLEX", Category.COMPLEX, 8, 4);

  /** Two {@code double}s, real then imaginary ({@code MPI_C_DOUBLE_COMPLEX}). */
  public static final Datatype DOUBLE_COMPLEX =
      basic("MPI_C_DOUBLE_COMPLEX", Category.COMPLEX, 16, 8);

  /** A {@code short} and, at byte 4, its {@code int} location ({@code MPI_SHORT_INT}). */
  public static final Datatype SHORT_INT = pair("MPI_SHORT_INT", 2);

  /** An {@code int} and its {@code int} location ({@code MPI_2INT}). */
  public static final Datatype INT_INT = pair("MPI_2INT", 4);

  /** A {@code long} and its {@code int} location, in 16 bytes ({@code MPI_LONG_INT}). */
  public static final Datatype LONG_INT = pair("MPI_LONG_INT", 8);

  /** A {@code float} and its {@code int} location ({@code MPI_FLOAT_INT}). */
  public static final Datatype FLOAT_INT = pair("MPI_FLOAT_INT", 4);

  /** A {@code double} and its {@code int} location, in 16 bytes ({@code MPI_DOUBLE_INT}). */
  public static final Datatype DOUBLE_INT = pair("MPI_DOUBLE_INT", 8);

  final Category category;
  final TypeMap map;
  private final String name;

  private Datatype(String name, Category category, TypeMap map) {
    this.name = name;
    this.category = category;
    this.map = map;
  }

  private static Datatype basic(String name, Category category, int bytes, int partBytes) {
    return predefine(name, category, new TypeMap(bytes, partBytes, 0, bytes));
  }

  private static Datatype pair(String name, int valueBytes) {
    int location = Math.max(valueBytes, Integer.BYTES);
    int granularity = Math.min(valueBytes, Integer.BYTES);
    TypeMap map = new TypeMap(2L * location, granularity, 0, valueBytes, location, Integer.BYTES);
    return predefine(name, Category.PAIR, map);
  }

  private static Datatype predefine(String name, Category category, TypeMap map) {
    Datatype type = new Datatype(name, category, map);
    PREDEFINED.add(type);
    return type;
  }

  /** Gives the predefined types the loaded library's handles. */
  static void bind() {
    for (Datatype type : PREDEFINED) {
      type.handle = Constants.value(type.name);
    }
  }

  /** The bytes of data in one item, without gaps ({@code MPI_Type_size}). */
  public long size() {
    return map.size;
  }

  /** The bytes from one item to the next ({@code MPI_Type_get_extent}). */
  public long extent() {
    return map.extent;
  }

  @Override
  ErrorClass errorClass() {
    return ErrorClass.TYPE;
  }

  @Override
  int freeHandle() {
    return WireTypeCalls.free(handle);
  }

  @Override
  public String toString() {
    return name;
  }
}
