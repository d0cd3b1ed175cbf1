package io.gangway;

import java.nio.ByteBuffer;

/** Combines items of any type, for {@link Op#of} ({@code MPI_User_function}). */
@FunctionalInterface
public interface Reducer {
  /**
   * Replaces each item of {@code inOut} with the combination of the input's item and itself, in
   * this order. A long message arrives in several calls.
   *
   * <p>The buffers are direct and in native order, and hold copies that mean nothing after the
   * call. Item {@code i} starts at {@code position() + i * type.extent()}. The position is 0 unless
   * the type has negative displacements.
   *
   * @param input the items from the lower ranks
   * @param type the type of the data that the reduction was called with
   */
  void combine(ByteBuffer input, ByteBuffer inOut, int count, Datatype type);
}
