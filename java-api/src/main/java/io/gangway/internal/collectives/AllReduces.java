package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveRunner.IN_PLACE;
import static io.gangway.internal.collectives.CollectiveRunner.NO_ROOT;

import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.lang.ref.Reference;

/** The blocking all-reduce. Solvers wait for one in every step, so it has the shortest path. */
public final class AllReduces {
  private static final String OPERATION = "MPI_Allreduce";

  private AllReduces() {}

  /** The input may be {@link CollectiveRunner#IN_PLACE}. */
  public static void run(CommCollectives blocking, Span input, Span result, OpHandle op) {
    CommHandle comm = blocking.comm;
    boolean inPlace = input.equals(IN_PLACE);
    boolean usual =
        CollectiveRunner.HAS_SHORT_PATHS
            && result.writable
            && result.bytes > 0
            && (inPlace || (input.bytes == result.bytes && input.type.equals(result.type)))
            && op.isPlainOn(result.type)
            && !comm.inter
            && !LargeCounts.mayApply(comm, result.count, null, null);
    long from = inPlace ? Constants.IN_PLACE : addressIfApart(input, result);
    if (usual && from != 0 && result.address != 0) {
      callLibrary(comm, input, from, result, result.address, op);
    } else if (usual && result.copiedWhole && (inPlace || input.copiedWhole)) {
      callOnCopies(comm, input, result, op);
    } else {
      blocking.everywhere(CollectiveKind.ALLREDUCE, input, result, op);
    }
  }

  /** The input's address, if it is known and the two do not overlap, or else 0. */
  private static long addressIfApart(Span input, Span result) {
    long address = input.address;
    return Math.abs(address - result.address) >= result.bytes ? address : 0;
  }

  /** Copies never overlap. The runner could make them too, but would take some 10 ns longer. */
  private static void callOnCopies(CommHandle comm, Span input, Span result, OpHandle op) {
    try (Caller unused = Gate.enter(OPERATION)) {
      Block out = Staging.stageWhole(result, input.equals(IN_PLACE));
      Block in = null;
      long received = 0;
      try {
        in = input.equals(IN_PLACE) ? null : Staging.stageWhole(input, true);
        callLibrary(
            comm, input, in == null ? Constants.IN_PLACE : in.address(), result, out.address(), op);
        received = result.bytes;
      } finally {
        Staging.finish(input, in, 0);
        Staging.finish(result, out, received);
      }
    }
  }

  private static void callLibrary(
      CommHandle comm, Span input, long from, Span result, long to, OpHandle op) {
    Caller caller = Gate.enter(OPERATION);
    try {
      long handle = comm.live(OPERATION);
      Observation.observer().collective(comm, NO_ROOT, result.bytes);
      int holds = Gate.beginBlocking(caller, OPERATION, NO_ROOT, result.bytes);
      int error =
          CollectiveCalls.allReduce(
              from, to, result.wireCount, result.type.handle, op.handle, handle);
      Gate.endBlocking(caller, holds);
      Errors.check(error, OPERATION);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(input);
      Reference.reachabilityFence(result);
    }
  }
}
