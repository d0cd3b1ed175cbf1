package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Statuses;
import java.nio.LongBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** An operation that is prepared once and started many times. Guarded by the gate. */
public class PersistentHandle extends Handle {
  /** Keeps those that the program dropped alive, and lets shutdown free them. */
  private static final Set<PersistentHandle> OPEN = new HashSet<>();

  private static long batches;

  /** What each start's request is like. It is never started itself. */
  public final RequestState pattern;

  private final Attachment memory;
  private final Attachment activation = new Activation();
  private final boolean testedAlone;
  private boolean active;
  private boolean freed;

  // For a library that cannot start it twice: how to prepare it again, and what that needs.
  private @Nullable LongSupplier renewal;
  private List<Handle> retained = List.of();
  private boolean used;

  /** Whether it is prepared anew for every start, with no other operation in between. */
  public boolean renewsLate;

  /** Whether the handle is the shim's, and each start gets a request of its own. */
  protected boolean recipe;

  /** The last {@link #startEach} that listed this. */
  private long listedIn;

  /**
   * Takes over the handle, which is 0 without a peer or before init, and the pattern's attachment.
   */
  public PersistentHandle(RequestState pattern, long handle) {
    super(ErrorClass.REQUEST);
    this.pattern = pattern;
    this.handle = handle;
    this.memory = Objects.requireNonNullElse(pattern.attachment, () -> {});
    testedAlone =
        pattern.kind != RequestState.Kind.SEND && Quirk.LISTS_HIDE_PERSISTENT_FAILURES.applies();
    OPEN.add(this);
  }

  /**
   * Has a shim function make the handle, and gives up the memory if that fails.
   *
   * @param renews whether it must make a new one for each start
   * @param needed what that or a recipe uses, and so is kept
   */
  public final void init(LongSupplier function, boolean renews, Handle... needed) {
    long result = function.getAsLong();
    if (result < 0) {
      releaseMemory();
    }
    handle = Errors.result(result, pattern.operation);
    renewal = renews ? function : null;
    if (renews || recipe) {
      retained = List.of(needed);
      retained.forEach(Handle::retain);
    }
  }

  /** The request for the next start. Refuses a start that cannot be made, and fills the stage. */
  private RequestState prepare() {
    requireInactive();
    RequestState request = newStart();
    if (renewal != null && used && !renewsLate) {
      renew();
    }
    if (handle != 0) {
      memory.refill();
    }
    return request;
  }

  private void renew() {
    long old = handle;
    handle = Errors.result(Objects.requireNonNull(renewal).getAsLong(), pattern.operation);
    used = false;
    Errors.check(RequestCalls.free(old), pattern.operation);
  }

  protected RequestState newStart() {
    return new RequestState(
        pattern.operation,
        pattern.kind,
        pattern.communicator,
        pattern.peer,
        pattern.tag,
        pattern.bytes);
  }

  /** Notes that the library has started the operation. */
  protected void countStart() {}

  public final RequestState start() {
    try (Caller unused = Gate.enter("MPI_Start")) {
      live("MPI_Start");
      OpenRequests.admit(0);
      return startAlone(prepare());
    }
  }

  private RequestState startAlone(RequestState request) {
    if (renewsLate) {
      renew();
    }
    return started(request, handle == 0 ? 0 : RequestCalls.start(handle));
  }

  public static <T> T startAll(PersistentHandle[] operations, Function<RequestState[], T> wrap) {
    try (Caller unused = Gate.enter("MPI_Startall")) {
      for (PersistentHandle operation : operations) {
        operation.live("MPI_Startall");
      }
      return startEach(operations, wrap);
    }
  }

  /**
   * Starts them, even if they have been closed.
   *
   * @param wrap makes the result before any starts, so that a full heap cannot lose them
   */
  public static <T> T startEach(PersistentHandle[] operations, Function<RequestState[], T> wrap) {
    long batch = ++batches;
    RequestState[] requests = new RequestState[operations.length];
    OpenRequests.admit(0);
    OpenRequests.reserve(operations.length);
    // The result may be a request too.
    Scope.reserve(operations.length + 1);
    Block handles = BlockPool.take((long) operations.length * Long.BYTES);
    try {
      LongBuffer list = handles.longs;
      boolean singly = false;
      for (int i = 0; i < operations.length; i++) {
        PersistentHandle operation = operations[i];
        if (operation.listedIn == batch) {
          throw operation.notInactive();
        }
        operation.listedIn = batch;
        requests[i] = operation.prepare();
        list.put(i, operation.handle);
        singly |= operation.renewsLate;
      }
      T result = wrap.apply(requests);
      if (singly) {
        for (int i = 0; i < requests.length; i++) {
          operations[i].startAlone(requests[i]);
        }
        return result;
      }
      RequestCalls.startAll(operations.length, handles.address());
      for (int i = 0; i < requests.length; i++) {
        operations[i].started(requests[i], list.get(i));
      }
      return result;
    } finally {
      BlockPool.give(handles);
    }
  }

  /** Lists a start for which the shim has given this result, or finishes one with no peer. */
  private RequestState started(RequestState request, long result) {
    if (handle == 0) {
      request.succeed(
          pattern.kind == RequestState.Kind.SEND ? Statuses.EMPTY : Statuses.FROM_NO_RANK);
      return request;
    }
    long open = Errors.result(result, pattern.operation);
    countStart();
    if (open != 0) {
      request.attachment = activation;
      active = true;
      retain();
    }
    if (recipe) {
      return OpenRequests.started(request, open);
    }
    handle = open;
    used = true;
    return OpenRequests.started(request, testedAlone ? -open : open);
  }

  /** Whether a start has not finished. */
  public final boolean isActive() {
    return active;
  }

  public static boolean anyOpen() {
    return !OPEN.isEmpty();
  }

  public static boolean anyOpenOn(Handle comm) {
    return OPEN.stream().anyMatch(open -> comm.equals(open.pattern.communicator));
  }

  public static void closeAll() {
    List.copyOf(OPEN).forEach(operation -> operation.closeHandle("MPI_Request_free"));
  }

  public final void requireInactive() {
    if (active) {
      throw notInactive();
    }
  }

  /** Notes that a start has failed, and that the library freed its request, as Open MPI does. */
  public final void freedByLibrary() {
    if (!freed && !recipe) {
      freed = true;
      markFreed();
      releaseMemory();
    }
  }

  public final boolean isFreedByLibrary() {
    return freed;
  }

  private MpiException notInactive() {
    return Errors.refuse(
        "MPI_Start", ErrorClass.REQUEST, "await the previous start of " + pattern + " first");
  }

  @Override
  public final int freeHandle() {
    int error = handle == 0 ? 0 : RequestCalls.free(handle);
    releaseMemory();
    return error;
  }

  /** Keeps the staged memory when one start finishes. */
  private final class Activation implements Attachment {
    @Override
    public void succeeded(long received) {
      memory.succeeded(received);
    }

    @Override
    public void handleFreed() {
      freedByLibrary();
    }

    @Override
    public void release() {
      active = false;
      PersistentHandle.this.release();
    }
  }

  private void releaseMemory() {
    OPEN.remove(this);
    retained.forEach(Handle::release);
    memory.release();
  }

  @Override
  public final String toString() {
    return "the persistent " + pattern;
  }
}
