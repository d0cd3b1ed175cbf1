package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.VirtualMemory;
import java.lang.ref.Reference;
import java.util.List;

/** Sees data as the message that it makes: its elements in order, without the gaps. */
public final class Compaction {
  private static final long PIECE_BYTES = 1 << 20;

  private Compaction() {}

  /** The same message as consecutive items of a type without gaps. Nothing is copied yet. */
  public static Span as(Span data, TypeHandle item) {
    long count = data.bytes == 0 ? 0 : data.bytes / item.size();
    long first = item.map.first;
    TypeMap map = data.type.map;
    if (data.stride == 0 && map.gapless) {
      return new Span(data.memory, data.offset + map.first - first, item, count, data.writable);
    }
    Memory compact = join(data, data.stride == 0 ? map : strides(data, map));
    return new Span(compact, -first, item, count, data.writable);
  }

  /** Strided data as consecutive items. Each item's data must lie within its extent. */
  public static Span withoutStrides(Span data) {
    TypeMap wholeItem =
        new TypeMap(List.of(TypeHandle.BYTE.map.run(0, data.type.extent())), 0, data.type.extent());
    return new Span(join(data, strides(data, wholeItem)), 0, data.type, data.count, data.writable);
  }

  private static Memory join(Span data, TypeMap layout) {
    Memory memory = data.memory;
    VirtualMemory.Copier copier =
        (toBlock, skip, block, at, bytes) ->
            layout.walk(
                skip,
                bytes,
                (offset, position, length) ->
                    memory.copy(
                        toBlock, data.offset + offset, block, at + position - skip, length));
    return new VirtualMemory(memory, copier);
  }

  private static TypeMap strides(Span data, TypeMap item) {
    TypeMap block = TypeMap.of(item.run(0, data.blockLength));
    long blocks = data.count / data.blockLength;
    return TypeMap.of(new TypeMap.Part(0, blocks, data.stride * data.type.extent(), block));
  }

  public static void copy(Span source, Span target) {
    try (Call call = Call.open("Data.copyTo")) {
      target.requireWritable(call.operation());
      if (source.bytes > target.bytes) {
        throw call.refuse(ErrorClass.TRUNCATE, source + " does not fit into " + target);
      }
      if (source.bytes > 0
          && (PartSizes.clash(source, target) || source.bytes % target.memory.granularity() != 0)) {
        throw PartSizes.mismatch(call.operation(), source, target);
      }
      Span from = as(source, TypeHandle.BYTE);
      Span to = as(target, TypeHandle.BYTE);
      long most = Staging.mayOverlap(source, target) ? source.bytes : PIECE_BYTES;
      Block block = BlockPool.take(Math.min(most, source.bytes));
      for (long done = 0; done < source.bytes; done += most) {
        long piece = Math.min(most, source.bytes - done);
        from.memory.copy(true, from.offset + done, block, 0, piece);
        to.memory.copy(false, to.offset + done, block, 0, piece);
      }
      BlockPool.give(block);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }
}
