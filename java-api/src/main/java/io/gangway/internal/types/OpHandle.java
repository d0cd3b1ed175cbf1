package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeHandle.Category;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A reduction: the library's, native code's, or a lambda. */
public final class OpHandle extends Handle {
  private static final List<OpHandle> PREDEFINED = new ArrayList<>();

  public static final OpHandle SUM =
      predefine("MPI_SUM", Category.INTEGER, Category.FLOATING, Category.COMPLEX);

  public static final OpHandle PRODUCT =
      predefine("MPI_PROD", Category.INTEGER, Category.FLOATING, Category.COMPLEX);

  public static final OpHandle MIN = predefine("MPI_MIN", Category.INTEGER, Category.FLOATING);

  public static final OpHandle MAX = predefine("MPI_MAX", Category.INTEGER, Category.FLOATING);

  public static final OpHandle LOGICAL_AND =
      predefine("MPI_LAND", Category.INTEGER, Category.BOOLEAN);

  public static final OpHandle LOGICAL_OR =
      predefine("MPI_LOR", Category.INTEGER, Category.BOOLEAN);

  public static final OpHandle LOGICAL_XOR =
      predefine("MPI_LXOR", Category.INTEGER, Category.BOOLEAN);

  public static final OpHandle BITWISE_AND =
      predefine("MPI_BAND", Category.INTEGER, Category.UNTYPED);

  public static final OpHandle BITWISE_OR =
      predefine("MPI_BOR", Category.INTEGER, Category.UNTYPED);

  public static final OpHandle BITWISE_XOR =
      predefine("MPI_BXOR", Category.INTEGER, Category.UNTYPED);

  public static final OpHandle MIN_LOCATION = predefine("MPI_MINLOC", Category.PAIR);

  public static final OpHandle MAX_LOCATION = predefine("MPI_MAXLOC", Category.PAIR);

  public static final OpHandle REPLACE = predefine("MPI_REPLACE");

  public static final OpHandle NO_OP = predefine("MPI_NO_OP");

  /** The categories of an operation of native code's, which alone knows the types that suit it. */
  private static final int EVERY_CATEGORY = -1;

  /** The lambda, or null if the library or native code does the work. */
  public final @Nullable Lambda reducer;

  private final @Nullable Predicate<TypeHandle> suitsReducer;
  private final boolean commutative;
  private final String name;

  /** A bit for each category of datatype that the standard defines this operation on. */
  private final int categories;

  private OpHandle(String name, int categories, boolean commutative) {
    super(ErrorClass.OP);
    this.name = name;
    this.categories = categories;
    this.reducer = null;
    this.suitsReducer = null;
    this.commutative = commutative;
  }

  private OpHandle(
      String name,
      @Nullable Predicate<TypeHandle> suitsReducer,
      Lambda reducer,
      boolean commutative) {
    super(ErrorClass.OP);
    this.name = name;
    this.categories = 0;
    this.reducer = Objects.requireNonNull(reducer, "reducer");
    this.suitsReducer = suitsReducer;
    this.commutative = commutative;
  }

  public static OpHandle of(Lambda reducer) {
    return new OpHandle("a Java reduction", type -> true, reducer, false);
  }

  /** What a {@code Reducer} does. */
  public interface Lambda {
    void combine(ByteBuffer input, ByteBuffer inOut, int count, TypeHandle type);
  }

  /** Combines the items at one offset of a {@link Lambda}'s buffers. */
  public interface ItemReducer {
    void combine(ByteBuffer input, ByteBuffer inOut, int offset);
  }

  public static OpHandle ofNumbers(List<TypeHandle> types, Object function, ItemReducer each) {
    Objects.requireNonNull(function, "function");
    return ofItems("a Java reduction of " + types.get(0), types::contains, each);
  }

  public static OpHandle ofItems(String name, Predicate<TypeHandle> suits, ItemReducer each) {
    Lambda all =
        (input, inOut, count, type) -> {
          int extent = (int) type.extent();
          for (int i = 0; i < count; i++) {
            each.combine(input, inOut, i * extent);
          }
        };
    return new OpHandle(name, suits, all, false);
  }

  public OpHandle commutative() {
    if (reducer == null && !commutative) {
      throw Errors.refuse("MPI_Op_create", ErrorClass.OP, name + " is not commutative");
    }
    return reducer == null ? this : new OpHandle(name, suitsReducer, reducer, true);
  }

  public boolean isCommutative() {
    return commutative;
  }

  public boolean isPredefined() {
    return reducer == null && categories != EVERY_CATEGORY;
  }

  private static OpHandle predefine(String name, Category... allowed) {
    int categories = 0;
    for (Category category : allowed) {
      categories |= 1 << category.ordinal();
    }
    OpHandle op = new OpHandle(name, categories, categories != 0);
    PREDEFINED.add(op);
    return op;
  }

  /** Gives the predefined operations the loaded library's handles. */
  public static void bind() {
    for (OpHandle op : PREDEFINED) {
      op.handle = Constants.value(op.name);
    }
  }

  /** The constant with this handle, if there is one. */
  public static Optional<OpHandle> predefined(long handle) {
    return PREDEFINED.stream().filter(op -> op.handle == handle).findFirst();
  }

  /** Wraps an operation that native code made. */
  public static OpHandle borrow(Call call, long handle) {
    Block commutes = call.out();
    call.check(InteropCalls.isCommutative(handle, commutes.address()));
    OpHandle op = new OpHandle("a native reduction", EVERY_CATEGORY, commutes.asInt() != 0);
    op.handle = handle;
    return op;
  }

  /** The handle for a collective, unless this operation is not defined on the type. */
  public long liveFor(TypeHandle type, String operation) {
    if (!isDefinedOn(type)) {
      throw undefined(type, operation);
    }
    return reducer == null ? handle : JavaReduction.operation(this, type, operation);
  }

  /** The handle for a one-sided accumulation, which may also fetch the target's old value. */
  public long liveForAccumulate(TypeHandle type, boolean fetches, String operation) {
    if (!isPredefined() || (equals(NO_OP) && !fetches)) {
      throw Errors.refuse(operation, ErrorClass.OP, name + " cannot be used in this operation");
    }
    if (type.element == null || (categories != 0 && !isDefinedOn(type.element))) {
      throw undefined(type, operation);
    }
    return handle;
  }

  /** The type whose items this operation combines, if those are the given type's elements. */
  public @Nullable TypeHandle elementOf(TypeHandle type) {
    TypeHandle element = type.element;
    return element != null && element.map.gapless && !isDefinedOn(type) && isDefinedOn(element)
        ? element
        : null;
  }

  private boolean isDefinedOn(TypeHandle type) {
    return (categories & 1 << type.category.ordinal()) != 0
        || (suitsReducer != null && suitsReducer.test(type));
  }

  private MpiException undefined(TypeHandle type, String operation) {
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
  public int freeHandle() {
    return 0;
  }

  @Override
  public String toString() {
    return name;
  }
}
