package io.gangway;

import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.External32;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Turns items into plain bytes and back. The bytes are any {@link Data} of bytes; send them as
 * {@link Datatype#PACKED}. Positions and sizes may pass 2 GiB.
 */
public final class Packer {
  /** MPI's positions are {@code int}s, so long data is packed in several calls. */
  private static final long PIECE_BYTES = 1 << 30;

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
    try (Call call = Call.openLocal(comm == null ? "MPI_Pack_external_size" : "MPI_Pack_size")) {
      Span.requireCount(call.operation(), type.type, count);
      type.type.live(call);
      if (comm == null) {
        External32.requireSupported(call.operation(), type.type.map);
        return count * type.size();
      }
      long most = itemsPerCall(call, type.type);
      long piece = sizeOf(call, comm, type.type, most);
      return count / most * piece + sizeOf(call, comm, type.type, count % most);
    }
  }

  /**
   * Writes the items from a position on, and returns the position after them ({@code MPI_Pack},
   * {@code MPI_Pack_external}).
   */
  public long pack(Data items, Data packed, long position) {
    return convert(true, items.span, packed.span, position);
  }

  /**
   * Fills the items from a position on, and returns the position after them ({@code MPI_Unpack},
   * {@code MPI_Unpack_external}).
   */
  public long unpack(Data packed, long position, Data items) {
    return convert(false, items.span, packed.span, position);
  }

  private static int sizeOf(Call call, CommHandle comm, TypeHandle type, long items) {
    long handle = comm.live(call);
    return call.ask(out -> DatatypeCalls.packSize((int) items, type.handle, handle, out)).asInt();
  }

  /** Packs or unpacks from a position on, and returns the position after the items. */
  private long convert(boolean packs, Span items, Span packed, long position) {
    String operation = (packs ? "MPI_Pack" : "MPI_Unpack") + (comm == null ? "_external" : "");
    try (Call call = Call.openLocal(operation)) {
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
      return position + inPieces(call, comm.live(call), packs, items, bytes);
    } finally {
      Reference.reachabilityFence(items);
      Reference.reachabilityFence(packed);
    }
  }

  private static long inPieces(Call call, long comm, boolean packs, Span items, Span bytes) {
    long most = itemsPerCall(call, items.type);
    boolean overlap = Staging.mayOverlap(items, bytes);
    Block itemStage = Staging.stageIfNeeded(items, packs);
    Block byteStage = overlap ? Staging.stage(bytes, !packs) : Staging.stageIfNeeded(bytes, !packs);
    long used = 0;
    int error = 0;
    for (long done = 0; done < items.count && error == 0; done += most) {
      Block advance = call.out();
      long from = Staging.address(items, itemStage) + done * items.type.extent();
      int count = (int) Math.min(most, items.count - done);
      long to = Staging.address(bytes, byteStage) + bytes.type.map.first + used;
      int room = (int) Math.min(Integer.MAX_VALUE, bytes.count - used);
      error =
          DatatypeCalls.pack(
              packs, from, count, items.type.handle, to, room, advance.address(), comm);
      used += advance.asInt();
    }
    Staging.finish(items, itemStage, packs || error != 0 ? 0 : items.bytes);
    Staging.finish(bytes, byteStage, packs && error == 0 ? used : 0);
    call.check(error);
    return used;
  }

  private static long itemsPerCall(Call call, TypeHandle type) {
    if (type.size() > Integer.MAX_VALUE) {
      throw call.refuse(ErrorClass.TYPE, "cannot pack items of over 2 GiB each: use smaller ones");
    }
    return Math.max(1, PIECE_BYTES / Math.max(1, type.size()));
  }
}
