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
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import java.lang.ref.Reference;

/** The blocking all-reduce. Solvers wait for one in every step, so it has the shortest path. */
public final class AllReduces {
  private static final String OPERATION = "MPI_Allreduce";

  /** The first call comes after MPI has started, which fixes all of these. */
  private static final boolean NEEDS_NO_MORE =
      !CollectiveCheck.on && !Observation.VERIFIES && !Gate.isMultiple() && !Crowding.isPolled();

  private AllReduces() {}

  /** The input may be {@link CollectiveRunner#IN_PLACE}. */
  public static void run(CommHandle comm, Span input, Span result, OpHandle op) {
    long from = input.equals(IN_PLACE) ? Constants.IN_PLACE : addressIfAlike(input, result);
    if (NEEDS_NO_MORE
        && from != 0
        && result.address != 0
        && result.writable
        && result.bytes > 0
        && op.isPlainOn(result.type)
        && !comm.inter
        && !LargeCounts.mayApply(comm, result.count, null, null)) {
      callLibrary(comm, input, from, result, op);
    } else {
      new CommCollectives(Form.BLOCKING, comm)
          .everywhere(CollectiveKind.ALLREDUCE, input, result, op);
    }
  }

  /** The input's address, if it is known and the two differ in nothing but their memory, or 0. */
  private static long addressIfAlike(Span input, Span result) {
    long address = input.address;
    boolean apart = Math.abs(address - result.address) >= result.bytes;
    return apart && input.bytes == result.bytes && input.type.equals(result.type) ? address : 0;
  }

  private static void callLibrary(
      CommHandle comm, Span input, long from, Span result, OpHandle op) {
    Caller caller = Gate.enter(OPERATION);
    try {
      long handle = comm.live(OPERATION);
      Observation.observer().collective(comm, NO_ROOT, result.bytes);
      int holds = Gate.beginBlocking(caller, OPERATION, NO_ROOT, result.bytes);
      int error =
          CollectiveCalls.allReduce(
              from, result.address, result.wireCount, result.type.handle, op.handle, handle);
      Gate.endBlocking(caller, holds);
      Errors.check(error, OPERATION);
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(input);
      Reference.reachabilityFence(result);
    }
  }
}
