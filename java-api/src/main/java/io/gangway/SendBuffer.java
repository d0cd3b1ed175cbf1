package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.internal.Call;
import io.gangway.internal.Errors;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import org.jspecify.annotations.Nullable;

/**
 * The space that buffered sends are copied into. Hold the gate.
 *
 * <p>When Open MPI's ob1 (seen in 4.1.4) finds the space full, it has already numbered the message,
 * and every later one to that rank waits for it for ever. So what can never fit is refused here,
 * and the library gets spare room, which costs no memory until it is used.
 */
final class SendBuffer {
  private static final int SPARE_BYTES = 64 << 20;

  private static @Nullable Block attached;
  private static int promisedBytes;

  private SendBuffer() {}

  static void attach(Call call, int bytes) {
    if (bytes < 0 || attached != null) {
      String reason = bytes < 0 ? "the size is " + bytes : "detach the present buffer first";
      throw call.refuse(ErrorClass.BUFFER, reason);
    }
    int size = (int) Math.min(Integer.MAX_VALUE, 2L * bytes + SPARE_BYTES);
    Block block = BlockPool.take(size);
    call.check(PointToPointCalls.attachBuffer(block.address(), size));
    attached = block;
    promisedBytes = bytes;
  }

  /** Throws if the send is a buffered one that the attached space could never hold. */
  static void requireRoom(String operation, SendMode mode, long bytes) {
    if (mode == SendMode.BUFFERED && (attached == null || bytes > promisedBytes)) {
      String space = attached == null ? "no space is" : "only " + promisedBytes + " are";
      throw Errors.refuse(
          operation,
          ErrorClass.BUFFER,
          "the message has " + bytes + " bytes, but " + space + " attached: see attachSendBuffer");
    }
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
