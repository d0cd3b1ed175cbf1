package io.gangway.internal.types;

import static io.gangway.internal.types.TypeHandle.Category.BOOLEAN;
import static io.gangway.internal.types.TypeHandle.Category.COMPLEX;
import static io.gangway.internal.types.TypeHandle.Category.FLOATING;
import static io.gangway.internal.types.TypeHandle.Category.INTEGER;
import static io.gangway.internal.types.TypeHandle.Category.PAIR;
import static io.gangway.internal.types.TypeHandle.Category.UNTYPED;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeHandle.Category;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A reduction: the library's, native code's, or a lambda. */
public final class OpHandle extends Handle {
  private static final List<OpHandle> PREDEFINED = new ArrayList<>();

  public static final OpHandle SUM = predefine("MPI_SUM", INTEGER, FLOATING, COMPLEX);
  public static final OpHandle PRODUCT = predefine("MPI_PROD", INTEGER, FLOATING, COMPLEX);
  public static final OpHandle MIN = predefine("MPI_MIN", INTEGER, FLOATING);
  public static final OpHandle MAX = predefine("MPI_MAX", INTEGER, FLOATING);
  public static final OpHandle LOGICAL_AND = predefine("MPI_LAND", INTEGER, BOOLEAN);
  public static final OpHandle LOGICAL_OR = predefine("MPI_LOR", INTEGER, BOOLEAN);
  public static final OpHandle LOGICAL_XOR = predefine("MPI_LXOR", INTEGER, BOOLEAN);
  public static final OpHandle BITWISE_AND = predefine("MPI_BAND", INTEGER, UNTYPED);
  public static final OpHandle BITWISE_OR = predefine("MPI_BOR", INTEGER, UNTYPED);
  public static final OpHandle BITWISE_XOR = predefine("MPI_BXOR", INTEGER, UNTYPED);
  public static final OpHandle MIN_LOCATION = predefine("MPI_MINLOC", PAIR);
  public static final OpHandle MAX_LOCATION = predefine("MPI_MAXLOC", PAIR);
  public static final OpHandle REPLACE = predefine("MPI_REPLACE");
  public static final OpHandle NO_OP = predefine("MPI_NO_OP");

  /** The categories of an operation of native code's, which alone knows the types that suit it. */
  private static final int EVERY_CATEGORY = -1;

  /** The lambda, or null if the library or native code does the work. */
  public final @Nullable Lambda reducer;

  public final boolean commutes;
  private final String name;

  /** A bit for each category of datatype that the standard defines this operation on. */
  private final int categories;

  private OpHandle(String name, int categories, boolean commutes, @Nullable Lambda reducer) {
    super(ErrorClass.OP);
    this.name = name;
    this.categories = categories;
    this.commutes = commutes;
    this.reducer = reducer;
  }

  /** What a {@code Reducer} does. */
  public interface RunReducer {
    void combine(ByteBuffer input, ByteBuffer inOut, int count, TypeHandle type);
  }

  /** Combines the items at one offset of a {@link RunReducer}'s buffers. */
  public interface ItemReducer {
    void combine(ByteBuffer input, ByteBuffer inOut, int offset);
  }

  /** A reduction in Java, and the types that it is defined on. */
  public record Lambda(RunReducer function, Predicate<TypeHandle> suits) {}

  public static OpHandle of(String name, Predicate<TypeHandle> suits, RunReducer function) {
    return new OpHandle(name, 0, false, new Lambda(function, suits));
  }

  public static OpHandle ofItems(String name, Predicate<TypeHandle> suits, ItemReducer each) {
    RunReducer all =
        (input, inOut, count, type) -> {
          int extent = (int) type.extent();
          for (int i = 0; i < count; i++) {
            each.combine(input, inOut, i * extent);
          }
        };
    return of(name, suits, all);
  }

  public OpHandle commutative() {
    if (reducer == null && !commutes) {
      throw Errors.refuse("MPI_Op_create", ErrorClass.OP, name + " is not commutative");
    }
    return reducer == null ? this : new OpHandle(name, 0, true, reducer);
  }

  public boolean isPredefined() {
    return reducer == null && categories != EVERY_CATEGORY;
  }

  /** Whether this is predefined, and the library's call is all that it needs on the type. */
  public boolean isPlainOn(TypeHandle type) {
    return (categories & type.plainCategory) != 0 && categories != EVERY_CATEGORY;
  }

  private static OpHandle predefine(String name, Category... allowed) {
    int categories = 0;
    for (Category category : allowed) {
      categories |= 1 << category.ordinal();
    }
    OpHandle op = new OpHandle(name, categories, categories != 0, null);
    PREDEFINED.add(op);
    return op;
  }

  /** Gives the predefined operations the loaded library's handles. */
  public static void bind() {
    for (OpHandle op : PREDEFINED) {
      op.handle = Constants.value(op.name);
    }
  }

  /** Wraps an operation that native code made. */
  public static OpHandle borrow(Call call, long handle) {
    boolean commutes = call.ask(out -> InteropCalls.isCommutative(handle, out)).asInt() != 0;
    OpHandle op = new OpHandle("a native reduction", EVERY_CATEGORY, commutes, null);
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
        || (reducer != null && reducer.suits.test(type));
  }

  private MpiException undefined(TypeHandle type, String operation) {
    String cure = "";
    if (reducer == null && categories == 0 && type.element != null) {
      cure = "; it serves only one-sided accumulations";
    } else if (type.category == UNTYPED) {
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
