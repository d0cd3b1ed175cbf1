package io.gangway.internal.collectives;

import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The short path for the collectives that latency matters for: blocking, on direct memory, with
 * predefined types and operations. It is small enough for the compiler to inline.
 */
final class PlainCollective {
  private PlainCollective() {}

  /** Whether a call needs none of what {@link CollectiveCall} adds. */
  static boolean suits(Span send, Span receive, @Nullable OpHandle op) {
    return isPlain(send, op)
        && isPlain(receive, op)
        && receive.writable
        && !Gate.isMultiple()
        && (op == null || op.isPredefined())
        && (send.address + send.bytes <= receive.address
            || receive.address + receive.bytes <= send.address);
  }

  /** The general path finds a buffer's address, so the first call with it always goes there. */
  private static boolean isPlain(Span data, @Nullable OpHandle op) {
    return data.address == 0
        ? !CollectiveCall.isReal(data)
        : data.bytes > 0
            && data.type.isPredefined()
            && data.type.map.gapless
            && (op == null || data.type.reducesPlainly);
  }

  static void run(
      Collective kind,
      CommHandle comm,
      Span send,
      int sendCount,
      Span receive,
      int receiveCount,
      @Nullable OpHandle op,
      int root) {
    String operation = kind.function(Form.BLOCKING);
    Caller caller = Gate.enter(operation);
    try {
      long handle = comm.live(operation);
      TypeHandle reduced = receive.address != 0 ? receive.type : send.type;
      long opHandle = op == null ? Constants.OP_NULL : op.liveFor(reduced, operation);
      long bytes = send.address != 0 ? send.bytes : receive.bytes;
      Observation.observer().collective(comm, root, bytes);
      int holds = Gate.beginBlocking(caller, operation, root < 0 ? Caller.NONE : root, bytes);
      int error =
          CollectiveCalls.callPlain(
              kind.ordinal(),
              address(send),
              sendCount,
              send.type.handle,
              address(receive),
              receiveCount,
              receive.type.handle,
              opHandle,
              root == CollectiveCall.NO_ROOT ? 0 : Ranks.nativeRank(root),
              handle);
      Gate.endBlocking(caller, holds);
      Errors.check(error, operation);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(send);
      Reference.reachabilityFence(receive);
    }
  }

  private static long address(Span data) {
    return data.equals(CollectiveCall.IN_PLACE) ? Constants.IN_PLACE : data.address;
  }
}
