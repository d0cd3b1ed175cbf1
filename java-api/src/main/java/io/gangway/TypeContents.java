package io.gangway;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The constructor that made a {@link Datatype}, and its arguments in the order that the standard
 * gives for {@code MPI_Type_get_contents}. Immutable.
 *
 * <p>The numbers are the same on every library. An array's order is 0 for C and 1 for Fortran. A
 * distribution is 0 for block, 1 for cyclic and 2 for none, and a default block length is 0.
 */
public final class TypeContents {
  /** A way to make a datatype ({@code MPI_COMBINER_NAMED} and the others). */
  public enum Combiner {
    /** A predefined type. */
    NAMED(""),
    /** {@link Datatype#duplicate}. */
    DUP("MPI_Type_dup"),
    /** {@link Datatype#contiguous}. */
    CONTIGUOUS("MPI_Type_contiguous"),
    /** {@link Datatype#vector}. */
    VECTOR("MPI_Type_vector"),
    /** {@link Datatype#hvector}. */
    HVECTOR("MPI_Type_create_hvector"),
    /** {@link Datatype#indexed}. */
    INDEXED("MPI_Type_indexed"),
    /** {@link Datatype#hindexed}. */
    HINDEXED("MPI_Type_create_hindexed"),
    /** {@link Datatype#indexedBlock}. */
    INDEXED_BLOCK("MPI_Type_create_indexed_block"),
    /** {@link Datatype#hindexedBlock}. */
    HINDEXED_BLOCK("MPI_Type_create_hindexed_block"),
    /** {@link Datatype#struct}. */
    STRUCT("MPI_Type_create_struct"),
    /** {@link Datatype#subarray}. */
    SUBARRAY("MPI_Type_create_subarray"),
    /** {@link Datatype#distributedArray}. */
    DARRAY("MPI_Type_create_darray"),
    /** {@link Datatype#resized}. */
    RESIZED("MPI_Type_create_resized");

    public final String function;

    Combiner(String function) {
      this.function = function;
    }

    public String describe(@Nullable Datatype element) {
      return name().toLowerCase(Locale.ROOT) + (element == null ? "" : "(" + element + ")");
    }
  }

  public static final long[] NONE = {};
  public static final TypeContents NAMED = new TypeContents(Combiner.NAMED, NONE, NONE, List.of());

  private final Combiner combiner;
  private final long[] integers;
  private final long[] addresses;
  private final List<Datatype> types;

  public TypeContents(Combiner combiner, long[] integers, long[] addresses, List<Datatype> types) {
    this.combiner = combiner;
    this.integers = integers;
    this.addresses = addresses;
    this.types = types;
  }

  /** The constructor ({@code MPI_Type_get_envelope}). */
  public Combiner combiner() {
    return combiner;
  }

  /** The arguments that count blocks or items. */
  public long[] integers() {
    return integers.clone();
  }

  /** The arguments that count bytes. */
  public long[] addresses() {
    return addresses.clone();
  }

  /** The very types that it was made from. One that has been closed still describes itself. */
  public List<Datatype> types() {
    return types;
  }
}
