package io.gangway.internal.collectives;

import io.gangway.Feature;
import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Crowding;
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
import org.jspecify.annotations.Nullable;

/**
 * Runs one communicator's collectives in one form, once their arguments have been checked: it pins
 * or stages the memory, calls the shim and copies results back. The arguments travel loose, so that
 * a blocking call allocates nothing.
 */
public class CollectiveRunner {
  /** Stands for the side that is {@code MPI_IN_PLACE}. */
  public static final Span IN_PLACE = Span.of(new byte[0]).as(TypeHandle.BYTE);

  /** Stands for a side that this rank does not use. */
  static final Span UNUSED = Span.of(new byte[0]).as(TypeHandle.BYTE);

  /** Stands for the root of a collective that has none. */
  static final int NO_ROOT = Caller.NONE;

  /** The first use comes with a communicator, when the start of MPI has fixed all of these. */
  static final boolean HAS_SHORT_PATHS =
      !CollectiveCheck.on && !Observation.VERIFIES && !Gate.isMultiple() && !Crowding.isPolled();

  final Form form;
  final CommHandle comm;

  CollectiveRunner(Form form, CommHandle comm) {
    this.form = form;
    this.comm = comm;
  }

  /**
   * Runs a collective, and returns nothing, a {@link RequestState} or a {@link PersistentHandle},
   * by the form. Each direction has its data, and either its items per rank or its blocks.
   */
  final @Nullable Object run(
      CollectiveKind kind,
      Span out,
      long outCount,
      @Nullable BlockTable outBlocks,
      Span in,
      long inCount,
      @Nullable BlockTable inBlocks,
      @Nullable OpHandle op,
      int root) {
    if (CollectiveCheck.on
        || Observation.VERIFIES
        || (op != null && !(out.type.reducesPlainly && in.type.reducesPlainly))
        || LargeCounts.mayApply(comm, outCount | inCount, outBlocks, inBlocks)) {
      Side send = new Side(out, outCount, outBlocks);
      Side receive = new Side(in, inCount, inBlocks);
      return new CollectiveArguments(this, kind, send, receive, op, root).run();
    }
    if (form == Form.BLOCKING && outBlocks == null && inBlocks == null && isPlain(out, in, op)) {
      runPlain(kind, out, (int) outCount, in, (int) inCount, op, root);
      return null;
    }
    return execute(kind, false, out, outCount, outBlocks, in, inCount, inBlocks, op, root);
  }

  private static boolean isPlain(Span out, Span in, @Nullable OpHandle op) {
    return HAS_SHORT_PATHS
        && isPlain(out)
        && isPlain(in)
        && in.writable
        && (op == null || op.isPredefined())
        && (out.address + out.bytes <= in.address || in.address + in.bytes <= out.address);
  }

  /** The general path finds a buffer's address, so the first call with it always goes there. */
  private static boolean isPlain(Span data) {
    return data.address == 0 ? !isReal(data) : data.plainType != 0;
  }

  /**
   * The short path for the collectives that latency matters for: blocking, on direct memory, with
   * predefined types and operations. It is small enough for the compiler to inline.
   */
  private void runPlain(
      CollectiveKind kind,
      Span out,
      int outCount,
      Span in,
      int inCount,
      @Nullable OpHandle op,
      int root) {
    String operation = kind.function(Form.BLOCKING);
    Caller caller = Gate.enter(operation);
    try {
      long handle = comm.live(operation);
      TypeHandle reduced = in.address != 0 ? in.type : out.type;
      long opHandle = op == null ? Constants.OP_NULL : op.liveFor(reduced, operation);
      int holds = beginBlocking(caller, operation, root, out.address != 0 ? out.bytes : in.bytes);
      int error =
          CollectiveCalls.callPlain(
              kind.ordinal(),
              out.equals(IN_PLACE) ? Constants.IN_PLACE : out.address,
              outCount,
              out.type.handle,
              in.equals(IN_PLACE) ? Constants.IN_PLACE : in.address,
              inCount,
              in.type.handle,
              opHandle,
              root == NO_ROOT ? 0 : Ranks.nativeRank(root),
              handle);
      Gate.endBlocking(caller, holds);
      Errors.check(error, operation);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(out);
      Reference.reachabilityFence(in);
    }
  }

  /** Like {@link #run}, as exactly one MPI call: one with large counts if {@code wide}. */
  final @Nullable Object execute(
      CollectiveKind kind,
      boolean wide,
      Span out,
      long outCount,
      @Nullable BlockTable outBlocks,
      Span in,
      long inCount,
      @Nullable BlockTable inBlocks,
      @Nullable OpHandle op,
      int root) {
    String operation = kind.function(form);
    Caller caller = Gate.enter(operation);
    try {
      awaitDuplicate(operation);
      long handle = comm.live(operation);
      TypeHandle reduced = isReal(in) ? in.type : out.type;
      long opHandle = op == null ? Constants.OP_NULL : op.liveFor(reduced, operation);
      long outType = out.type.live(operation);
      long inType = in.type.live(operation);
      in.requireWritable(operation);
      long outItems = wide ? outCount : WireType.narrow(operation, outCount);
      long inItems = wide ? inCount : WireType.narrow(operation, inCount);
      long outTable = table(operation, outBlocks, wide);
      long inTable = table(operation, inBlocks, wide);
      admit(operation);
      boolean blocking = form == Form.BLOCKING;
      boolean overlap = isReal(out) && isReal(in) && Staging.mayOverlap(out, in);
      boolean mayPin = blocking && (op == null || op.isPredefined());
      boolean pinOut = mayPin && !overlap && Staging.shouldPin(out, caller);
      boolean pinIn = mayPin && Staging.shouldPin(in, caller);
      boolean fill = out.equals(IN_PLACE) || kind.mayKeepItems();
      Block outStage = overlap ? Staging.stage(out, true) : stage(out, pinOut, true);
      // At MULTIPLE, another thread may close these even during a blocking call.
      comm.retain();
      out.type.retain();
      in.type.retain();
      Block inStage = null;
      JavaReduction lambda = null;
      boolean goesOn = false;
      try {
        inStage = stage(in, pinIn, fill);
        lambda = JavaReduction.begin(op, reduced, operation);
        long written = inStage == null ? 0 : kind.written(comm, in, inCount);
        long bytes = isReal(out) ? out.bytes : in.bytes;
        RequestState request = blocking ? null : request(operation, root, bytes);
        if (request != null) {
          request.attachment =
              new Held(
                  comm, out, outStage, outBlocks, in, inStage, inBlocks, fill, written, lambda);
        }
        int holds = blocking ? beginBlocking(caller, operation, root, bytes) : 0;
        long result =
            CollectiveCalls.call(
                kind.ordinal(),
                form.code() | (wide ? CollectiveCalls.WIDE : 0),
                pinOut ? out.memory.owner() : null,
                address(out, pinOut, outStage, wide ? null : outBlocks),
                outItems,
                lambda == null ? outType : lambda.typeHandle,
                outTable,
                pinIn ? in.memory.owner() : null,
                address(in, pinIn, inStage, wide ? null : inBlocks),
                inItems,
                lambda == null ? inType : lambda.typeHandle,
                inTable,
                opHandle,
                root == NO_ROOT ? 0 : Ranks.nativeRank(root),
                handle);
        if (blocking) {
          Gate.endBlocking(caller, holds);
        }
        Errors.result(result, operation);
        if (request != null) {
          goesOn = true;
          return started(request, result);
        }
        deliver(in, inStage, inBlocks, written, lambda);
        return null;
      } finally {
        if (!goesOn) {
          release(comm, out, outStage, in, inStage, lambda);
        }
      }
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(out);
      Reference.reachabilityFence(in);
      Reference.reachabilityFence(outBlocks);
      Reference.reachabilityFence(inBlocks);
    }
  }

  private int beginBlocking(Caller caller, String operation, int root, long bytes) {
    Observation.observer().collective(comm, root, bytes);
    return Gate.beginBlocking(caller, operation, root < 0 ? NO_ROOT : root, bytes);
  }

  /** The library's blocking collectives have tags of their own, and can overlap a duplicate. */
  final void awaitDuplicate(String operation) {
    if (form.called() != Form.BLOCKING) {
      comm.awaitDuplicate(operation);
    }
  }

  /** Throws unless the library has this form, and makes room for its request. */
  final void admit(String operation) {
    if (form == Form.PERSISTENT) {
      Vendor.load().require(Feature.PERSISTENT_COLLECTIVES, operation);
    }
    if (form != Form.BLOCKING) {
      OpenRequests.admit(0);
    }
  }

  /** Make this before the library starts, or a full heap would lose what it has started. */
  final RequestState request(String operation, int root, long bytes) {
    int peer = root < 0 ? NO_ROOT : root;
    return new RequestState(operation, RequestState.Kind.OTHER, comm, peer, Caller.NONE, bytes);
  }

  /** What {@link #run} returns for the library's request. */
  final Object started(RequestState request, long handle) {
    return form == Form.ASYNC
        ? OpenRequests.started(request, handle)
        : new PersistentHandle(request, handle);
  }

  /** Whether this is the user's data, and not one of the stand-ins. */
  static boolean isReal(Span data) {
    return !data.equals(IN_PLACE) && !data.equals(UNUSED);
  }

  private static long table(String operation, @Nullable BlockTable blocks, boolean wide) {
    return blocks == null ? 0 : wide ? blocks.wideAddress() : blocks.narrowAddress(operation);
  }

  private static @Nullable Block stage(Span data, boolean pinned, boolean fill) {
    return pinned || !isReal(data) ? null : Staging.stageIfNeeded(data, fill);
  }

  private static long address(
      Span data, boolean pinned, @Nullable Block stage, @Nullable BlockTable shifted) {
    if (!isReal(data)) {
      return data.equals(IN_PLACE) ? Constants.IN_PLACE : 0;
    }
    long shift = shifted == null ? 0 : shifted.shift * data.type.extent();
    return (pinned ? data.offset : Staging.address(data, stage)) + shift;
  }

  /** Copies the result back, unless the lambda has thrown. */
  private static void deliver(
      Span in,
      @Nullable Block stage,
      @Nullable BlockTable blocks,
      long written,
      @Nullable JavaReduction lambda) {
    RuntimeException thrown = lambda == null ? null : lambda.takeFailure();
    if (thrown != null) {
      throw thrown;
    }
    if (stage != null && blocks == null) {
      Staging.copyOut(in, stage, 0, written * in.type.size());
    } else if (stage != null && blocks != null) {
      for (int i = 0; i < blocks.size(); i++) {
        Staging.copyOut(in, stage, blocks.displacement(i), blocks.count(i) * in.type.size());
      }
    }
  }

  private static void release(
      CommHandle comm,
      Span out,
      @Nullable Block outStage,
      Span in,
      @Nullable Block inStage,
      @Nullable JavaReduction lambda) {
    if (lambda != null) {
      lambda.end();
    }
    Staging.finish(out, outStage, 0);
    Staging.finish(in, inStage, 0);
    comm.release();
    out.type.release();
    in.type.release();
  }

  /** What a collective that outlives its call keeps alive. */
  private record Held(
      CommHandle comm,
      Span out,
      @Nullable Block outStage,
      @Nullable BlockTable outBlocks,
      Span in,
      @Nullable Block inStage,
      @Nullable BlockTable inBlocks,
      boolean fill,
      long written,
      @Nullable JavaReduction lambda)
      implements Attachment {
    @Override
    public void refill() {
      if (outStage != null) {
        Staging.copyIn(out, outStage);
      }
      if (inStage != null && fill) {
        Staging.copyIn(in, inStage);
      }
    }

    @Override
    public void succeeded(long received) {
      deliver(in, inStage, inBlocks, written, lambda);
    }

    @Override
    public void release() {
      CollectiveRunner.release(comm, out, outStage, in, inStage, lambda);
    }
  }
}
