package io.gangway.internal.objects;

import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.types.ArrayKind;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Bytes of native memory that are borrowed from the pool. */
class Parcel implements AutoCloseable {
  final Block block;
  final Span data;
  final String operation;

  Parcel(String operation, long bytes) {
    this.operation = operation;
    try (Caller unused = Gate.enter(operation)) {
      block = BlockPool.take(bytes);
    }
    data = new Span(new NativeMemory(block.bytes), 0, TypeHandle.BYTE, bytes, true);
  }

  /** A view of some of the bytes, which must not be used once this is closed. */
  ByteBuffer buffer(long start, long bytes) {
    int length = ArrayKind.BYTE.length(operation, bytes);
    ByteBuffer view =
        start + length <= block.bytes.capacity()
            ? block.bytes.slice((int) start, length)
            : MemoryCalls.view(block.address() + start, length);
    return view.order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() {
    try (Call unused = Call.openAnytime(operation)) {
      BlockPool.give(block);
    }
  }
}
