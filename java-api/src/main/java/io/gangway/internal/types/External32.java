package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.report.Errors;

/**
 * The representation {@code external32}: for Gangway's types, the message with each number's bytes
 * reversed. Gangway converts it itself, so that every library gives the same bytes for every type.
 */
public final class External32 {
  private External32() {}

  public static void requireSupported(String operation, TypeMap map) {
    if (map.equals(TypeHandle.LONG_INT.map)) {
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          "external32 keeps only 32 bits of MPI_LONG_INT's value: use a struct of LONG and INT");
    }
    map.parts.stream()
        .map(TypeMap.Part::map)
        .distinct()
        .forEach(in -> requireSupported(operation, in));
  }

  /** Converts between the first {@code count} items and as many bytes. Hold the gate. */
  public static void convert(boolean packs, Span items, long count, Span bytes) {
    long size = count * items.type.size();
    Span from = Compaction.as(packs ? items : bytes, TypeHandle.BYTE);
    Span to = Compaction.as(packs ? bytes : items, TypeHandle.BYTE);
    Block block = BlockPool.take(size);
    from.memory.copy(true, from.offset, block, 0, size);
    swap(items.type, items.type.map, count, block.address());
    to.memory.copy(false, to.offset, block, 0, size);
    BlockPool.give(block);
  }

  private static void swap(TypeHandle type, TypeMap map, long count, long address) {
    TypeHandle element = type.element;
    TypeMap uniform = element != null && element.map.parts.isEmpty() ? element.map : map;
    if (uniform.parts.isEmpty()) {
      DatatypeCalls.swap(address, count * map.size, uniform.granularity);
      return;
    }
    long at = address;
    for (long i = 0; i < count; i++) {
      for (TypeMap.Part part : map.parts) {
        swap(type, part.map(), part.count(), at);
        at += part.count() * part.map().size;
      }
    }
  }
}
