package io.gangway;

import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.communicators.LibraryPacking;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.External32;
import io.gangway.internal.types.Span;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns items into plain bytes and back. The bytes are any {@link Data} of bytes; send them as
 * {@link Datatype#PACKED}. Positions and sizes may pass 2 GiB.
 */
public final class Packer {
  private static final Packer EXTERNAL32 = new Packer(null);

  private final @Nullable Communicator comm;

  private Packer(@Nullable Communicator comm) {
    this.comm = comm;
  }

  /** Packs in the library's own form, for the ranks of a communicator. */
  public static Packer of(Communicator comm) {
    return new Packer(Objects.requireNonNull(comm));
  }

  /** Packs in the standard's portable form {@code external32}, which is big-endian. */
  public static Packer external32() {
    return EXTERNAL32;
  }

  /**
   * The most bytes that these items take ({@code MPI_Pack_size}, {@code MPI_Pack_external_size}).
   */
  public long size(Datatype type, long count) {
    try (Call call = Call.open(comm == null ? "MPI_Pack_external_size" : "MPI_Pack_size")) {
      Span.requireCount(call.operation(), type.type, count);
      long handle = type.type.live(call);
      if (comm == null) {
        External32.requireSupported(call.operation(), type.type.map);
        return count * type.size();
      }
      long total = 0;
      Block size = call.out();
      long most = LibraryPacking.itemsPerCall(call, type.type);
      for (long piece : new long[] {most, count % most}) {
        call.check(
            DatatypeCalls.packSize((int) piece, handle, comm.comm.live(call), size.address()));
        total += size.asInt() * (piece == most ? count / most : 1);
      }
      return total;
    }
  }

  /**
   * Writes the items from a position on, and returns the position after them ({@code MPI_Pack},
   * {@code MPI_Pack_external}).
   */
  public long pack(Data items, Data packed, long position) {
    return convert(
        comm == null ? "MPI_Pack_external" : "MPI_Pack", true, items.span, packed.span, position);
  }

  /**
   * Fills the items from a position on, and returns the position after them ({@code MPI_Unpack},
   * {@code MPI_Unpack_external}).
   */
  public long unpack(Data packed, long position, Data items) {
    String operation = comm == null ? "MPI_Unpack_external" : "MPI_Unpack";
    return convert(operation, false, items.span, packed.span, position);
  }

  private long convert(String operation, boolean packs, Span items, Span packed, long position) {
    try (Call call = Call.open(operation)) {
      (packs ? packed : items).requireWritable(operation);
      if (packed.type.size() != 1 || !packed.type.map.gapless || packed.memory.granularity() != 1) {
        throw call.refuse(ErrorClass.TYPE, "packed data must be bytes, not " + packed);
      }
      long most = size(Datatype.of(items.type), items.count);
      if (position < 0 || items.bytes > packed.count - position) {
        throw call.refuse(
            position < 0 ? ErrorClass.ARGUMENT : ErrorClass.TRUNCATE,
            items.bytes + " bytes from position " + position + " reach outside " + packed);
      }
      if (items.bytes == 0) {
        return position;
      }
      Span bytes = packed.slice(position, Math.min(most, packed.count - position));
      if (comm == null) {
        External32.convert(packs, items, items.count, bytes);
        return position + items.bytes;
      }
      return position + LibraryPacking.convert(call, comm.comm.live(call), packs, items, bytes);
    } finally {
      Reference.reachabilityFence(items);
      Reference.reachabilityFence(packed);
    }
  }
}
