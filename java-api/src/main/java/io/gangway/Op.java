package io.gangway;

import io.gangway.Datatype.Category;
import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.JavaReduction;
import io.gangway.internal.types.LocalReduction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A reduction operation ({@code MPI_Op}): one of MPI's, or a lambda. MPI's also work on a derived
 * type that is made of one predefined type.
 *
 * <p>A lambda must be associative. It runs inside MPI, on whichever thread drives the reduction, so
 * it may not call MPI or wait for a thread that does. If it throws, the reduction still ends on all
 * ranks, with undefined results, and then throws that exception on this rank.
 */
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

  /** Overwrites the target of a one-sided accumulation ({@code MPI_REPLACE}). */
  public static final Op REPLACE = predefine("MPI_REPLACE");

  /** Leaves the target of a fetching one-sided accumulation as it is ({@code MPI_NO_OP}). */
  public static final Op NO_OP = predefine("MPI_NO_OP");

  /** The categories of an operation of native code's, which alone knows the types that suit it. */
  private static final int EVERY_CATEGORY = -1;

  /** The lambda, or null if the library or native code does the work. */
  public final @Nullable Reducer reducer;

  private final @Nullable Predicate<Datatype> suitsReducer;
  private final boolean commutative;
  private final String name;

  /** A bit for each category of datatype that the standard defines this operation on. */
  private final int categories;

  private Op(String name, int categories, boolean commutative) {
    this.name = name;
    this.categories = categories;
    this.reducer = null;
    this.suitsReducer = null;
    this.commutative = commutative;
  }

  private Op(
      String name,
      @Nullable Predicate<Datatype> suitsReducer,
      Reducer reducer,
      boolean commutative) {
    this.name = name;
    this.categories = 0;
    this.reducer = Objects.requireNonNull(reducer, "reducer");
    this.suitsReducer = suitsReducer;
    this.commutative = commutative;
  }

  /**
   * An operation on items of any type ({@code MPI_Op_create}), which combines the ranks' items in
   * rank order. It needs no freeing ({@code MPI_Op_free}), and can be made before MPI starts.
   */
  public static Op of(Reducer reducer) {
    return new Op("a Java reduction", type -> true, reducer, false);
  }

  /** Like {@link #of}, for {@code int}s. The first operand comes from the lower ranks. */
  public static Op ofInts(IntBinaryOperator function) {
    return ofNumbers(
        List.of(Datatype.INT, Datatype.UINT32),
        function,
        (in, out, at) -> out.putInt(at, function.applyAsInt(in.getInt(at), out.getInt(at))));
  }

  /** Like {@link #of}, for {@code long}s. The first operand comes from the lower ranks. */
  public static Op ofLongs(LongBinaryOperator function) {
    return ofNumbers(
        List.of(Datatype.LONG, Datatype.UINT64),
        function,
        (in, out, at) -> out.putLong(at, function.applyAsLong(in.getLong(at), out.getLong(at))));
  }

  /** Like {@link #of}, for {@code double}s. The first operand comes from the lower ranks. */
  public static Op ofDoubles(DoubleBinaryOperator function) {
    return ofNumbers(
        List.of(Datatype.DOUBLE),
        function,
        (in, out, at) ->
            out.putDouble(at, function.applyAsDouble(in.getDouble(at), out.getDouble(at))));
  }

  /** Combines the items at one offset of a {@link Reducer}'s buffers. */
  public interface ItemReducer {
    void combine(ByteBuffer input, ByteBuffer inOut, int offset);
  }

  private static Op ofNumbers(List<Datatype> types, Object function, ItemReducer each) {
    Objects.requireNonNull(function, "function");
    return ofItems("a Java reduction of " + types.get(0), types::contains, each);
  }

  public static Op ofItems(String name, Predicate<Datatype> suits, ItemReducer each) {
    Reducer all =
        (input, inOut, count, type) -> {
          int extent = (int) type.extent();
          for (int i = 0; i < count; i++) {
            each.combine(input, inOut, i * extent);
          }
        };
    return new Op(name, suits, all, false);
  }

  /** The same lambda, with the promise that MPI may swap its operands, which is often faster. */
  public Op commutative() {
    if (reducer == null && !commutative) {
      throw Errors.refuse("MPI_Op_create", ErrorClass.OP, name + " is not commutative");
    }
    return reducer == null ? this : new Op(name, suitsReducer, reducer, true);
  }

  /** Whether MPI may swap the operands ({@code MPI_Op_commutative}). */
  public boolean isCommutative() {
    return commutative;
  }

  /** Whether this is one of the constants, and not a lambda or native code's. */
  public boolean isPredefined() {
    return reducer == null && categories != EVERY_CATEGORY;
  }

  /**
   * Combines each item of the input with that of {@code inOut}, in this order, and puts the result
   * in {@code inOut} ({@code MPI_Reduce_local}).
   */
  public void reduceLocal(Data input, Data inOut) {
    LocalReduction.run(this, input, inOut);
  }

  private static Op predefine(String name, Category... allowed) {
    int categories = 0;
    for (Category category : allowed) {
      categories |= 1 << category.ordinal();
    }
    Op op = new Op(name, categories, categories != 0);
    PREDEFINED.add(op);
    return op;
  }

  /** Gives the predefined operations the loaded library's handles. */
  public static void bind() {
    for (Op op : PREDEFINED) {
      op.handle = Constants.value(op.name);
    }
  }

  /** The constant with this handle, if there is one. */
  public static Optional<Op> predefined(long handle) {
    return PREDEFINED.stream().filter(op -> op.handle == handle).findFirst();
  }

  /** Wraps an operation that native code made. */
  public static Op borrow(Call call, long handle) {
    Block commutes = call.out();
    call.check(InteropCalls.isCommutative(handle, commutes.address()));
    Op op = new Op("a native reduction", EVERY_CATEGORY, commutes.asInt() != 0);
    op.handle = handle;
    return op;
  }

  /** The handle for a collective, unless this operation is not defined on the type. */
  public long liveFor(Datatype type, String operation) {
    if (!isDefinedOn(type)) {
      throw undefined(type, operation);
    }
    return reducer == null ? handle : JavaReduction.operation(this, type, operation);
  }

  /** The handle for a one-sided accumulation, which may also fetch the target's old value. */
  public long liveForAccumulate(Datatype type, boolean fetches, String operation) {
    if (!isPredefined() || (equals(NO_OP) && !fetches)) {
      throw Errors.refuse(operation, ErrorClass.OP, name + " cannot be used in this operation");
    }
    if (type.element == null || (categories != 0 && !isDefinedOn(type.element))) {
      throw undefined(type, operation);
    }
    return handle;
  }

  /** The type whose items this operation combines, if those are the given type's elements. */
  public @Nullable Datatype elementOf(Datatype type) {
    Datatype element = type.element;
    return element != null && element.map.gapless && !isDefinedOn(type) && isDefinedOn(element)
        ? element
        : null;
  }

  private boolean isDefinedOn(Datatype type) {
    return (categories & 1 << type.category.ordinal()) != 0
        || (suitsReducer != null && suitsReducer.test(type));
  }

  private MpiException undefined(Datatype type, String operation) {
    String cure = "";
    if (reducer == null && categories == 0 && type.element != null) {
      cure = "; it serves only one-sided accumulations";
    } else if (type.category == Category.UNTYPED) {
      cure = "; say what the bytes hold, as in Data.of(bytes, Datatype.DOUBLE)";
    } else if (type.element == null) {
      cure = ", which is not made of one predefined type";
    }
    return Errors.refuse(operation, ErrorClass.OP, name + " is not defined on " + type + cure);
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.OP;
  }

  @Override
  public int freeHandle() {
    return 0;
  }

  @Override
  public String toString() {
    return name;
  }
}
