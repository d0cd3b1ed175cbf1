package io.gangway;

import io.gangway.internal.types.TypeRecipe;
import java.util.List;

/**
 * The constructor that made a {@link Datatype}, and its arguments in the order that the standard
 * gives for {@code MPI_Type_get_contents}. Immutable.
 *
 * <p>The numbers are the same on every library. An array's order is 0 for C and 1 for Fortran. A
 * distribution is 0 for block, 1 for cyclic and 2 for none, and a default block length is 0.
 */
public final class TypeContents {
  private final TypeRecipe recipe;

  TypeContents(TypeRecipe recipe) {
    this.recipe = recipe;
  }

  /** A way to make a datatype ({@code MPI_COMBINER_NAMED} and the others). */
  public enum Combiner {
    /** A predefined type. */
    NAMED,
    /** {@link Datatype#duplicate}. */
    DUP,
    /** {@link Datatype#contiguous}. */
    CONTIGUOUS,
    /** {@link Datatype#vector}. */
    VECTOR,
    /** {@link Datatype#hvector}. */
    HVECTOR,
    /** {@link Datatype#indexed}. */
    INDEXED,
    /** {@link Datatype#hindexed}. */
    HINDEXED,
    /** {@link Datatype#indexedBlock}. */
    INDEXED_BLOCK,
    /** {@link Datatype#hindexedBlock}. */
    HINDEXED_BLOCK,
    /** {@link Datatype#struct}. */
    STRUCT,
    /** {@link Datatype#subarray}. */
    SUBARRAY,
    /** {@link Datatype#distributedArray}. */
    DARRAY,
    /** {@link Datatype#resized}. */
    RESIZED
  }

  /** The constructor ({@code MPI_Type_get_envelope}). */
  public Combiner combiner() {
    return recipe.combiner();
  }

  /** The arguments that count blocks or items. */
  public long[] integers() {
    return recipe.integers().clone();
  }

  /** The arguments that count bytes. */
  public long[] addresses() {
    return recipe.addresses().clone();
  }

  /** The very types that it was made from. One that has been closed still describes itself. */
  public List<Datatype> types() {
    return recipe.types().stream().map(Datatype::of).toList();
  }
}
