package io.gangway;

import io.gangway.Datatype.Category;
import io.gangway.bridge.Constants;
import io.gangway.internal.Errors;
import java.util.ArrayList;
import java.util.List;

/** A reduction operation ({@code MPI_Op}). */
public final class Op extends Handle {
  private static final List<Op> PREDEFINED = new ArrayList<>();

  /** {@code MPI_SUM}. */
  public static final Op SUM =
      predefine("MPI_SUM", Category.INTEGER, Category.FLOATING, Category.COMPLEX);

  /** {@code MPI_PROD}. */
  public static final Op PRODUCT =
      predefine("MPI_PROD", Category.INTEGER, Category.FLOATING, Category.COMPLEX);

  /** {@code MPI_MIN}. */
  public static final Op MIN = predefine("MPI_MIN", Category.INTEGER, Category.FLOATING);

  /** {@code MPI_MAX}. */
  public static final Op MAX = predefine("MPI_MAX", Category.INTEGER, Category.FLOATING);

  /** {@code MPI_LAND}. */
  public static final Op LOGICAL_AND = predefine("MPI_LAND", Category.INTEGER, Category.BOOLEAN);

  /** {@code MPI_LOR}. */
  public static final Op LOGICAL_OR = predefine("MPI_LOR", Category.INTEGER, Category.BOOLEAN);

  /** {@code MPI_LXOR}. */
  public static final Op LOGICAL_XOR = predefine("MPI_LXOR", Category.INTEGER, Category.BOOLEAN);

  /** {@code MPI_BAND}. */
  public static final Op BITWISE_AND = predefine("MPI_BAND", Category.INTEGER, Category.UNTYPED);

  /** {@code MPI_BOR}. */
  public static final Op BITWISE_OR = predefine("MPI_BOR", Category.INTEGER, Category.UNTYPED);

  /** {@code MPI_BXOR}. */
  public static final Op BITWISE_XOR = predefine("MPI_BXOR", Category.INTEGER, Category.UNTYPED);

  /** {@code MPI_MINLOC}, for pair types such as {@link Datatype#DOUBLE_INT}. */
  public static final Op MIN_LOCATION = predefine("MPI_MINLOC", Category.PAIR);

  /** {@code MPI_MAXLOC}, for pair types such as {@link Datatype#DOUBLE_INT}. */
  public static final Op MAX_LOCATION = predefine("MPI_MAXLOC", Category.PAIR);

  private final String name;

  /** A bit for each category of datatype that the standard defines this operation on. */
  private final int categories;

  private Op(String name, int categories) {
    this.name = name;
    this.categories = categories;
  }

  private static Op predefine(String name, Category... allowed) {
    int categories = 0;
    for (Category category : allowed) {
      categories |= 1 << category.ordinal();
    }
    Op op = new Op(name, categories);
    PREDEFINED.add(op);
    return op;
  }

  /** Gives the predefined operations the loaded library's handles. */
  static void bind() {
    for (Op op : PREDEFINED) {
      op.handle = Constants.value(op.name);
    }
  }

  /** The handle, unless this operation is closed or not defined on the type. */
  long liveFor(Datatype type, String operation) {
    if ((categories & 1 << type.category.ordinal()) == 0) {
      String cure =
          type.category == Category.UNTYPED
              ? "; say what the bytes hold, as in Data.of(bytes, Datatype.DOUBLE)"
              : "";
      throw Errors.refuse(operation, ErrorClass.OP, name + " is not defined on " + type + cure);
    }
    return live(operation);
  }

  @Override
  ErrorClass errorClass() {
    return ErrorClass.OP;
  }

  @Override
  int freeHandle() {
    return 0;
  }

  @Override
  public String toString() {
    return name;
  }
}
