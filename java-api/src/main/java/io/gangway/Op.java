package io.gangway;

import io.gangway.internal.types.LocalReduction;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.TypeHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * A reduction operation ({@code MPI_Op}): one of MPI's, or a lambda. MPI's also work on a derived
 * type that is made of one predefined type.
 *
 * <p>A lambda must be associative. It runs inside MPI, on whichever thread drives the reduction, so
 * it may not communicate or wait for a thread that calls MPI. It may use a {@link Packer}, {@link
 * #reduceLocal} and {@link Mpi#time}. If it throws, the reduction still ends on all ranks, with
 * undefined results, and then throws that exception on this rank.
 */
public final class Op {
  private static final List<Op> PREDEFINED = new ArrayList<>();

  /** {@code MPI_SUM}. */
  public static final Op SUM = predefine(OpHandle.SUM);

  /** {@code MPI_PROD}. */
  public static final Op PRODUCT = predefine(OpHandle.PRODUCT);

  /** {@code MPI_MIN}. */
  public static final Op MIN = predefine(OpHandle.MIN);

  /** {@code MPI_MAX}. */
  public static final Op MAX = predefine(OpHandle.MAX);

  /** {@code MPI_LAND}. */
  public static final Op LOGICAL_AND = predefine(OpHandle.LOGICAL_AND);

  /** {@code MPI_LOR}. */
  public static final Op LOGICAL_OR = predefine(OpHandle.LOGICAL_OR);

  /** {@code MPI_LXOR}. */
  public static final Op LOGICAL_XOR = predefine(OpHandle.LOGICAL_XOR);

  /** {@code MPI_BAND}. */
  public static final Op BITWISE_AND = predefine(OpHandle.BITWISE_AND);

  /** {@code MPI_BOR}. */
  public static final Op BITWISE_OR = predefine(OpHandle.BITWISE_OR);

  /** {@code MPI_BXOR}. */
  public static final Op BITWISE_XOR = predefine(OpHandle.BITWISE_XOR);

  /** {@code MPI_MINLOC}, for pair types such as {@link Datatype#DOUBLE_INT}. */
  public static final Op MIN_LOCATION = predefine(OpHandle.MIN_LOCATION);

  /** {@code MPI_MAXLOC}, for pair types such as {@link Datatype#DOUBLE_INT}. */
  public static final Op MAX_LOCATION = predefine(OpHandle.MAX_LOCATION);

  /** Overwrites the target of a one-sided accumulation ({@code MPI_REPLACE}). */
  public static final Op REPLACE = predefine(OpHandle.REPLACE);

  /** Leaves the target of a fetching one-sided accumulation as it is ({@code MPI_NO_OP}). */
  public static final Op NO_OP = predefine(OpHandle.NO_OP);

  final OpHandle op;

  Op(OpHandle op) {
    this.op = op;
  }

  private static Op predefine(OpHandle op) {
    Op constant = new Op(op);
    PREDEFINED.add(constant);
    return constant;
  }

  static Optional<Op> predefined(long handle) {
    return PREDEFINED.stream().filter(constant -> constant.op.handle == handle).findFirst();
  }

  /**
   * An operation on items of any type ({@code MPI_Op_create}), which combines the ranks' items in
   * rank order. It needs no freeing ({@code MPI_Op_free}), and can be made before MPI starts.
   */
  public static Op of(Reducer reducer) {
    Objects.requireNonNull(reducer, "reducer");
    OpHandle.RunReducer function =
        (in, out, count, type) -> reducer.combine(in, out, count, Datatype.of(type));
    return new Op(OpHandle.of("a Java reduction", type -> true, function));
  }

  /** Like {@link #of}, for {@code int}s. The first operand comes from the lower ranks. */
  public static Op ofInts(IntBinaryOperator function) {
    return ofNumbers(
        List.of(TypeHandle.INT, TypeHandle.UINT32),
        function,
        (in, out, at) -> out.putInt(at, function.applyAsInt(in.getInt(at), out.getInt(at))));
  }

  /** Like {@link #of}, for {@code long}s. The first operand comes from the lower ranks. */
  public static Op ofLongs(LongBinaryOperator function) {
    return ofNumbers(
        List.of(TypeHandle.LONG, TypeHandle.UINT64),
        function,
        (in, out, at) -> out.putLong(at, function.applyAsLong(in.getLong(at), out.getLong(at))));
  }

  /** Like {@link #of}, for {@code double}s. The first operand comes from the lower ranks. */
  public static Op ofDoubles(DoubleBinaryOperator function) {
    return ofNumbers(
        List.of(TypeHandle.DOUBLE),
        function,
        (in, out, at) ->
            out.putDouble(at, function.applyAsDouble(in.getDouble(at), out.getDouble(at))));
  }

  private static Op ofNumbers(List<TypeHandle> types, Object function, OpHandle.ItemReducer each) {
    Objects.requireNonNull(function, "function");
    return new Op(OpHandle.ofItems("a Java reduction of " + types.get(0), types::contains, each));
  }

  /** The same lambda, with the promise that MPI may swap its operands, which is often faster. */
  public Op commutative() {
    OpHandle commuting = op.commutative();
    return commuting.equals(op) ? this : new Op(commuting);
  }

  /** Whether MPI may swap the operands ({@code MPI_Op_commutative}). */
  public boolean isCommutative() {
    return op.commutes;
  }

  /** Whether this is one of the constants, and not a lambda or native code's. */
  public boolean isPredefined() {
    return op.isPredefined();
  }

  /**
   * Combines each item of the input with that of {@code inOut}, in this order, and puts the result
   * in {@code inOut} ({@code MPI_Reduce_local}).
   */
  public void reduceLocal(Data input, Data inOut) {
    LocalReduction.run(op, input.span, inOut.span);
  }

  @Override
  public String toString() {
    return op.toString();
  }
}
