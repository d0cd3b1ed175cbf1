package io.gangway.internal.collectives;

import io.gangway.Feature;
import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.JavaReduction;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a collective whose arguments have been checked: it pins or stages the memory, calls the shim
 * and copies results back. The arguments travel loose, so that a blocking call allocates nothing.
 */
public final class CollectiveCall {
  /** Stands for the side that is {@code MPI_IN_PLACE}. */
  public static final Span IN_PLACE = Span.of(new byte[0]).as(TypeHandle.BYTE);

  /** Stands for a side that this rank does not use. */
  static final Span UNUSED = Span.of(new byte[0]).as(TypeHandle.BYTE);

  /** Stands for the root of a collective that has none. */
  static final int NO_ROOT = Caller.NONE;

  private CollectiveCall() {}

  /** Runs a collective without blocks. */
  static @Nullable Object run(
      Collective kind,
      Form form,
      CommHandle comm,
      Span send,
      long sendCount,
      Span receive,
      long receiveCount,
      long written,
      @Nullable OpHandle op,
      int root) {
    if (form == Form.BLOCKING
        && PlainCollective.suits(send, receive, op)
        && !CollectiveCheck.isOn()
        && !LargeCounts.mayApply(comm, sendCount | receiveCount, null, null)) {
      PlainCollective.run(kind, comm, send, (int) sendCount, receive, (int) receiveCount, op, root);
      return null;
    }
    return run(
        kind, form, comm, send, sendCount, null, receive, receiveCount, null, written, op, root);
  }

  /**
   * Runs a collective, and returns nothing, a {@link RequestState} or a {@link PersistentHandle},
   * by its form.
   *
   * @param written how many items MPI writes at the start of {@code receive}, if it has no blocks
   */
  static @Nullable Object run(
      Collective kind,
      Form form,
      CommHandle comm,
      Span send,
      long sendCount,
      @Nullable BlockTable sendBlocks,
      Span receive,
      long receiveCount,
      @Nullable BlockTable receiveBlocks,
      long written,
      @Nullable OpHandle op,
      int root) {
    if (CollectiveCheck.isOn()
        || (op != null && !(send.type.reducesPlainly && receive.type.reducesPlainly))
        || LargeCounts.mayApply(comm, sendCount | receiveCount, sendBlocks, receiveBlocks)) {
      return new CollectiveArguments(
              kind,
              form,
              comm,
              new Side(send, sendCount, sendBlocks),
              new Side(receive, receiveCount, receiveBlocks),
              written,
              op,
              root)
          .run();
    }
    return execute(
        kind,
        form,
        false,
        comm,
        send,
        sendCount,
        sendBlocks,
        receive,
        receiveCount,
        receiveBlocks,
        written,
        op,
        root);
  }

  /** Like {@link #run}, as exactly one MPI call: one with large counts if {@code wide}. */
  static @Nullable Object execute(
      Collective kind,
      Form form,
      boolean wide,
      CommHandle comm,
      Span send,
      long sendCount,
      @Nullable BlockTable sendBlocks,
      Span receive,
      long receiveCount,
      @Nullable BlockTable receiveBlocks,
      long written,
      @Nullable OpHandle op,
      int root) {
    String operation = kind.function(form);
    Caller caller = Gate.enter(operation);
    try {
      long handle = comm.live(operation);
      TypeHandle reduced = isReal(receive) ? receive.type : send.type;
      long opHandle = op == null ? Constants.OP_NULL : op.liveFor(reduced, operation);
      long sendType = send.type.live(operation);
      long receiveType = receive.type.live(operation);
      receive.requireWritable(operation);
      long sendItems = wide ? sendCount : WireType.narrow(operation, sendCount);
      long receiveItems = wide ? receiveCount : WireType.narrow(operation, receiveCount);
      long sendTable = table(operation, sendBlocks, wide);
      long receiveTable = table(operation, receiveBlocks, wide);
      if (form == Form.PERSISTENT) {
        Vendor.load().require(Feature.PERSISTENT_COLLECTIVES, operation);
      }

      boolean blocking = form == Form.BLOCKING;
      if (!blocking) {
        OpenRequests.admit(0);
      }
      boolean overlap = isReal(send) && isReal(receive) && Staging.mayOverlap(send, receive);
      boolean mayPin = blocking && (op == null || op.isPredefined());
      boolean pinSend = mayPin && !overlap && Staging.shouldPin(send, caller);
      boolean pinReceive = mayPin && Staging.shouldPin(receive, caller);
      boolean fill = send.equals(IN_PLACE) || kind.maySkipParts();
      Block sendStage = overlap ? Staging.stage(send, true) : stage(send, pinSend, true);
      Block receiveStage = null;
      JavaReduction lambda;
      try {
        receiveStage = stage(receive, pinReceive, fill);
        lambda = JavaReduction.begin(op, reduced, operation);
      } catch (RuntimeException e) {
        Staging.finish(send, sendStage, 0);
        Staging.finish(receive, receiveStage, 0);
        throw e;
      }
      long bytes = isReal(send) ? send.bytes : receive.bytes;

      int holds = 0;
      if (blocking) {
        retainIfShared(comm, send, receive);
        Observation.observer().collective(comm, root, bytes);
        holds = Gate.beginBlocking(caller, operation, root < 0 ? NO_ROOT : root, bytes);
      }
      long result =
          CollectiveCalls.call(
              kind.ordinal(),
              form.ordinal() | (wide ? CollectiveCalls.WIDE : 0),
              pinSend ? send.memory.owner() : null,
              (pinSend ? send.offset : address(send, sendStage)) + shift(send, sendBlocks, wide),
              sendItems,
              lambda == null ? sendType : lambda.typeHandle,
              sendTable,
              pinReceive ? receive.memory.owner() : null,
              (pinReceive ? receive.offset : address(receive, receiveStage))
                  + shift(receive, receiveBlocks, wide),
              receiveItems,
              lambda == null ? receiveType : lambda.typeHandle,
              receiveTable,
              opHandle,
              root == NO_ROOT ? 0 : Ranks.nativeRank(root),
              handle);
      if (blocking) {
        Gate.endBlocking(caller, holds);
        releaseIfShared(comm, send, receive);
      }

      if (blocking || result < 0) {
        RuntimeException thrown = lambda == null ? null : lambda.end();
        if (result >= 0 && thrown == null) {
          copyBack(receive, receiveStage, receiveBlocks, written);
        }
        Staging.finish(send, sendStage, 0);
        Staging.finish(receive, receiveStage, 0);
        Errors.result(result, operation);
        if (thrown != null) {
          throw thrown;
        }
        return null;
      }
      RequestState request = new RequestState(operation, RequestState.Kind.OTHER);
      request.address(comm, root < 0 ? NO_ROOT : root, Caller.NONE, bytes);
      Held held =
          new Held(
              comm,
              send,
              sendStage,
              sendBlocks,
              receive,
              receiveStage,
              receiveBlocks,
              fill,
              written,
              lambda);
      retain(comm, send, receive);
      request.attachment = held;
      return form == Form.ASYNC
          ? OpenRequests.started(request, result)
          : new PersistentHandle(request, result);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(send);
      Reference.reachabilityFence(receive);
      Reference.reachabilityFence(sendBlocks);
      Reference.reachabilityFence(receiveBlocks);
    }
  }

  /** The result of {@link #run} in the form {@code ASYNC}. */
  static RequestState request(@Nullable Object started) {
    return (RequestState) Objects.requireNonNull(started);
  }

  /** Whether this is the user's data, and not one of the stand-ins. */
  static boolean isReal(Span data) {
    return !data.equals(IN_PLACE) && !data.equals(UNUSED);
  }

  private static long table(String operation, @Nullable BlockTable blocks, boolean wide) {
    return blocks == null ? 0 : wide ? blocks.wideAddress() : blocks.address(operation);
  }

  private static long shift(Span data, @Nullable BlockTable blocks, boolean wide) {
    return blocks == null || wide || !isReal(data) ? 0 : blocks.shift * data.type.extent();
  }

  private static @Nullable Block stage(Span data, boolean pinned, boolean fill) {
    return pinned || !isReal(data) ? null : Staging.stageIfNeeded(data, fill);
  }

  private static long address(Span data, @Nullable Block stage) {
    if (isReal(data)) {
      return Staging.address(data, stage);
    }
    return data.equals(IN_PLACE) ? Constants.IN_PLACE : 0;
  }

  private static void copyBack(
      Span receive, @Nullable Block stage, @Nullable BlockTable blocks, long written) {
    if (stage == null) {
      return;
    }
    long itemBytes = receive.type.size();
    if (blocks == null) {
      Staging.copyOut(receive, stage, 0, written * itemBytes);
      return;
    }
    for (int i = 0; i < blocks.size(); i++) {
      Staging.copyOut(receive, stage, blocks.displacement(i), blocks.count(i) * itemBytes);
    }
  }

  /** At {@code MULTIPLE}, another thread may close these while the call is outside the gate. */
  private static void retainIfShared(CommHandle comm, Span send, Span receive) {
    if (Gate.isMultiple()) {
      retain(comm, send, receive);
    }
  }

  private static void releaseIfShared(CommHandle comm, Span send, Span receive) {
    if (Gate.isMultiple()) {
      release(comm, send, receive);
    }
  }

  private static void retain(CommHandle comm, Span send, Span receive) {
    comm.retain();
    send.type.retain();
    receive.type.retain();
  }

  private static void release(CommHandle comm, Span send, Span receive) {
    comm.release();
    send.type.release();
    receive.type.release();
  }

  /** What a collective that outlives its call keeps alive. */
  private record Held(
      CommHandle comm,
      Span send,
      @Nullable Block sendStage,
      @Nullable BlockTable sendBlocks,
      Span receive,
      @Nullable Block receiveStage,
      @Nullable BlockTable receiveBlocks,
      boolean fill,
      long written,
      @Nullable JavaReduction lambda)
      implements Attachment {
    @Override
    public void refill() {
      if (sendStage != null) {
        Staging.copyIn(send, sendStage);
      }
      if (receiveStage != null && fill) {
        Staging.copyIn(receive, receiveStage);
      }
    }

    @Override
    public void succeeded(long received) {
      RuntimeException thrown = lambda == null ? null : lambda.takeFailure();
      if (thrown != null) {
        throw thrown;
      }
      copyBack(receive, receiveStage, receiveBlocks, written);
    }

    @Override
    public void release() {
      Staging.finish(send, sendStage, 0);
      Staging.finish(receive, receiveStage, 0);
      CollectiveCall.release(comm, send, receive);
      if (lambda != null) {
        lambda.end();
      }
    }
  }
}
