package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveRunner.IN_PLACE;
import static io.gangway.internal.collectives.CollectiveRunner.NO_ROOT;

import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Crowding;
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

  /** The first call comes after MPI has started, which fixes all of these. */
  private static final boolean NEEDS_NO_MORE =
      !CollectiveCheck.on && !Observation.VERIFIES && !Gate.isMultiple() && !Crowding.isPolled();

  private AllReduces() {}

  /**
   * The input may be {@link CollectiveRunner#IN_PLACE}.
   *
   * @param general the communicator's blocking collectives, for all that has no short path
   */
  public static void run(
      CommHandle comm, CommCollectives general, Span input, Span result, OpHandle op) {
    boolean inPlace = input.equals(IN_PLACE);
    boolean usual =
        NEEDS_NO_MORE
            && result.writable
            && result.bytes > 0
            && (inPlace || (input.bytes == result.bytes && input.type.equals(result.type)))
            && op.isPlainOn(result.type)
            && !comm.inter
            && !LargeCounts.mayApply(comm, result.count, null, null);
    long from = inPlace ? Constants.IN_PLACE : addressIfApart(input, result);
    if (usual && from != 0 && result.address != 0) {
      callLibrary(comm, input, from, result, result.address, op);
    } else if (usual && result.copiedWhole && (inPlace || isOtherShortArray(input, result))) {
      callOnCopies(comm, input, result, op);
    } else {
      general.everywhere(CollectiveKind.ALLREDUCE, input, result, op);
    }
  }

  /** The input's address, if it is known and the two do not overlap, or else 0. */
  private static long addressIfApart(Span input, Span result) {
    long address = input.address;
    return Math.abs(address - result.address) >= result.bytes ? address : 0;
  }

  private static boolean isOtherShortArray(Span input, Span result) {
    return input.copiedWhole && !Staging.mayOverlap(input, result);
  }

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
