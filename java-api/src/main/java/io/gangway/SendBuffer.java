package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import org.jspecify.annotations.Nullable;

/** The space that buffered sends are copied into. Hold the gate. */
final class SendBuffer {
  private static @Nullable Block attached;

  private SendBuffer() {}

  static void attach(Call call, int bytes) {
    if (bytes < 0 || attached != null) {
      String reason = bytes < 0 ? "the size is " + bytes : "detach the present buffer first";
      throw call.refuse(ErrorClass.BUFFER, reason);
    }
    // The libraries refuse or overrun a buffer that cannot hold their own header.
    int size = Math.max(bytes, 2 * overhead());
    Block block = BlockPool.take(size);
    call.check(PointToPointCalls.attachBuffer(block.address(), size));
    attached = block;
  }

  static boolean isAttached() {
    return attached != null;
  }

  static void detach(Call call) {
    Block block = attached;
    if (block != null) {
      attached = null;
      call.checkBlocking(PointToPointCalls::detachBuffer);
      BlockPool.give(block);
    }
  }

  static int overhead() {
    Library.load();
    return Constants.number("MPI_BSEND_OVERHEAD");
  }
}
