package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Packing;
import org.jspecify.annotations.Nullable;

/**
 * Turns items into plain bytes and back. The bytes are any {@link Data} of bytes; send them as
 * {@link Datatype#PACKED}. Positions and sizes may pass 2 GiB.
 */
public final class Packer {
  private static final Packer EXTERNAL32 = new Packer(null);

  private final @Nullable CommHandle comm;

  private Packer(@Nullable CommHandle comm) {
    this.comm = comm;
  }

  /** Packs in the library's own form, for the ranks of a communicator. */
  public static Packer of(Communicator comm) {
    return new Packer(comm.comm);
  }

  /** Packs in the standard's portable form {@code external32}, which is big-endian. */
  public static Packer external32() {
    return EXTERNAL32;
  }

  /**
   * The most bytes that these items take ({@code MPI_Pack_size}, {@code MPI_Pack_external_size}).
   */
  public long size(Datatype type, long count) {
    return Packing.size(comm, type.type, count);
  }

  /**
   * Writes the items from a position on, and returns the position after them ({@code MPI_Pack},
   * {@code MPI_Pack_external}).
   */
  public long pack(Data items, Data packed, long position) {
    return Packing.convert(comm, true, items.span, packed.span, position);
  }

  /**
   * Fills the items from a position on, and returns the position after them ({@code MPI_Unpack},
   * {@code MPI_Unpack_external}).
   */
  public long unpack(Data packed, long position, Data items) {
    return Packing.convert(comm, false, items.span, packed.span, position);
  }
}
