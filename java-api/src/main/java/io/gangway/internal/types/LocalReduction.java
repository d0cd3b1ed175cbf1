package io.gangway.internal.types;

import io.gangway.bridge.ReductionCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.lang.ref.Reference;

/** Combines two pieces of this rank's own data. */
public final class LocalReduction {
  private static final long PIECE_ITEMS = 1 << 27;

  private LocalReduction() {}

  public static void run(OpHandle op, Span input, Span inOut) {
    try (Call call = Call.openLocal("MPI_Reduce_local")) {
      PartSizes.requireResult(call.operation(), input, inOut, input.count);
      input.type.live(call);
      inOut.requireWritable(call.operation());
      TypeHandle element = op.elementOf(input.type);
      if (element == null) {
        combine(call, op, input, inOut);
      } else {
        combine(call, op, Compaction.as(input, element), Compaction.as(inOut, element));
      }
    } finally {
      Reference.reachabilityFence(input);
      Reference.reachabilityFence(inOut);
    }
  }

  private static void combine(Call call, OpHandle asked, Span input, Span inOut) {
    TypeHandle type = input.type;
    OpHandle op = ReductionFaults.sound(asked, type);
    long handle = op.liveFor(type, call.operation());
    Block inputStage =
        Staging.mayOverlap(input, inOut)
            ? Staging.stage(input, true)
            : Staging.stageIfNeeded(input, true);
    Block inOutStage = Staging.stageIfNeeded(inOut, true);
    JavaReduction lambda = JavaReduction.begin(op, type, call.operation());
    long wire = lambda == null ? type.handle : lambda.typeHandle;
    int error = 0;
    for (long done = 0; done < input.count && error == 0; done += PIECE_ITEMS) {
      long from = Staging.address(input, inputStage) + done * type.extent();
      long to = Staging.address(inOut, inOutStage) + done * type.extent();
      int count = (int) Math.min(PIECE_ITEMS, input.count - done);
      error = ReductionCalls.reduceLocal(from, to, count, wire, handle);
    }
    RuntimeException thrown = lambda == null ? null : lambda.end();
    Staging.finish(input, inputStage, 0);
    Staging.finish(inOut, inOutStage, error == 0 && thrown == null ? input.bytes : 0);
    call.check(error);
    if (thrown != null) {
      throw thrown;
    }
  }
}
