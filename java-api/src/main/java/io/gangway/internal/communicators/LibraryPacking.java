package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;

/** {@code MPI_Pack} and {@code MPI_Unpack}, for data of any size. */
public final class LibraryPacking {

  /** MPI's positions are {@code int}s, so long data is packed in several calls. */
  private static final long PIECE_BYTES = 1 << 30;

  private LibraryPacking() {}

  public static long convert(Call call, long comm, boolean packs, Span items, Span bytes) {
    long most = itemsPerCall(call, items.type);
    Block itemStage = Staging.stageIfNeeded(items, packs);
    Block byteStage =
        Staging.mayOverlap(items, bytes)
            ? Staging.stage(bytes, !packs)
            : Staging.stageIfNeeded(bytes, !packs);
    long used = 0;
    int error = 0;
    for (long done = 0; done < items.count && error == 0; done += most) {
      Block advance = call.out();
      error =
          DatatypeCalls.pack(
              packs,
              Staging.address(items, itemStage) + done * items.type.extent(),
              (int) Math.min(most, items.count - done),
              items.type.handle,
              Staging.address(bytes, byteStage) + bytes.type.map.first + used,
              (int) Math.min(Integer.MAX_VALUE, bytes.count - used),
              advance.address(),
              comm);
      used += advance.asInt();
    }
    Staging.finish(items, itemStage, packs || error != 0 ? 0 : items.bytes);
    Staging.finish(bytes, byteStage, packs && error == 0 ? used : 0);
    call.check(error);
    return used;
  }

  public static long itemsPerCall(Call call, TypeHandle type) {
    if (type.size() > Integer.MAX_VALUE) {
      throw call.refuse(ErrorClass.TYPE, "cannot pack items of over 2 GiB each: use smaller ones");
    }
    return Math.max(1, PIECE_BYTES / Math.max(1, type.size()));
  }
}
