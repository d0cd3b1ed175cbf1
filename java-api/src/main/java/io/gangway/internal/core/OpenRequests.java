package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.report.Errors;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Everything that polling can finish: the library's requests, and probes. Hold the gate. */
public final class OpenRequests {
  /** Operations for which MPI has no request. */
  public interface Source {
    int size();

    /** Polls at a bounded cost, and returns how many finished. */
    int poll(int polls);

    List<? extends RequestState> snapshot();

    /** Unlike the other methods, this is safe without the gate, though its answer may be stale. */
    @Nullable RequestState oldest();
  }

  /**
   * How many futures wait for their requests. It is here so that a program without futures never
   * loads the JDK's classes for them. Reading it needs no gate.
   */
  public static final AtomicInteger FUTURES = new AtomicInteger();

  /** A transfer this long is worth waking the engine for. */
  private static final long URGENT_BYTES = 8 << 20;

  private static final RequestTable TABLE = new RequestTable(new Shim());
  private static final List<RequestState> ABANDONED = new ArrayList<>();

  private static @Nullable Source probes;
  private static @Nullable Runnable chore;

  private OpenRequests() {}

  /** It is no lambda, since a JVM's first takes 10 ms to link, and the engine would pay at init. */
  private static final class Shim implements RequestTable.Tester {
    /** Where the shim believes the table's handles to be. */
    private @Nullable LongBuffer shared;

    @Override
    @SuppressWarnings("ReferenceEquality") // The question is whether the table has moved.
    public int test(
        LongBuffer handles, LongBuffer outcomes, int from, int count, boolean inTurn, int polls) {
      if (handles != shared) {
        RequestCalls.useTable(MemoryCalls.addressOf(handles), MemoryCalls.addressOf(outcomes));
        // Its first call allocates, and a full heap is one reason to cancel.
        RequestCalls.cancel(0);
        shared = handles;
      }
      return RequestCalls.test(from, count, inTurn, polls);
    }
  }

  public static void alsoPoll(Source source) {
    probes = source;
  }

  /** Sets or clears the one task that runs along with every poll. It may finish requests. */
  public static void withEachPoll(@Nullable Runnable task) {
    chore = task;
  }

  private static void runChore() {
    Runnable task = chore;
    if (task != null) {
      task.run();
    }
  }

  static @Nullable RequestState oldestProbe() {
    return probes == null ? null : probes.oldest();
  }

  public static int size() {
    return TABLE.size() + probeCount();
  }

  private static int probeCount() {
    return probes == null ? 0 : probes.size();
  }

  /** Whether something would stall if a thread polled only its own request. */
  public static boolean othersNeedPolls() {
    return probeCount() > 0 || anyFutures();
  }

  static boolean anyFutures() {
    return FUTURES.get() > 0;
  }

  public static List<RequestState> snapshot() {
    List<RequestState> open = TABLE.snapshot();
    if (probes != null) {
      open.addAll(0, probes.snapshot());
    }
    return open;
  }

  static boolean mayHold(long bytes) {
    return TABLE.mayHold(bytes);
  }

  /** Makes room for the request of a blocking call. */
  public static void reserve(int count) {
    TABLE.reserve(count);
  }

  /** Makes room for a request that the program will get, before the library starts it. */
  public static void admit(long stagedBytes) {
    TABLE.admit(stagedBytes);
    Scope.reserve(1);
    Observation.observer().starting();
  }

  /** Lists a request. A negated handle is one that the library must test by itself. */
  public static void add(RequestState request, long handle) {
    TABLE.add(request, handle);
    Activity.stir();
  }

  /** Lists a request that the program will get. A handle of 0 says that it is complete. */
  public static RequestState started(RequestState request, long handle) {
    if (handle != 0) {
      TABLE.add(request, handle);
    }
    Activity.stir();
    Observation.observer().started(request);
    Scope.capture(request);
    if (handle == 0) {
      Observation.observer().completing(request, true);
      request.finish();
    } else if (request.bytes >= URGENT_BYTES) {
      Engine.urge();
    }
    return request;
  }

  /** Lets another request stand for the library's. The first is then its caller's to finish. */
  public static void replace(RequestState request, RequestState heir) {
    TABLE.replace(request, heir);
  }

  static void cancel(RequestState request) {
    int error = RequestCalls.cancel(TABLE.handle(request));
    Activity.stir();
    Errors.check(error, "MPI_Cancel");
  }

  /** Fails a request that MPI has not completed. Its memory is kept, since MPI may yet use it. */
  public static void abandon(RequestState request) {
    if (request.kind == RequestState.Kind.SEND && request.attachment == null) {
      RequestCalls.free(TABLE.handle(request));
    }
    TABLE.remove(request);
    ABANDONED.add(request);
    request.abandon(Errors.refuse(request.operation, ErrorClass.PENDING, Ending.FINISHED));
  }

  /** Polls at a bounded cost until something finishes, and returns how many did. */
  public static int poll(int polls) {
    runChore();
    if (probes == null || probes.size() == 0) {
      return TABLE.poll(polls);
    }
    return probes.poll(TABLE.size() == 0 ? polls : 1) + TABLE.poll(1);
  }

  /** Tests every request of the library's once. */
  public static void sweep() {
    TABLE.sweep(1);
  }

  /** Polls one unfinished request. */
  public static void test(RequestState request, int polls) {
    if (request.slot != RequestState.UNLISTED) {
      TABLE.testInTurn(request.slot, 1, polls);
      runChore();
    } else if (request instanceof JoinedRequest joined) {
      test(joined.parts, 1);
    } else {
      poll(1);
    }
  }

  /**
   * Polls an unfinished request of the list, and in the same crossing those after it that were
   * started right after it. Returns the index that follows them, or -1 if one is still open.
   */
  static int testInTurn(List<RequestState> requests, int from, int polls) {
    RequestState lead = requests.get(from);
    int slot = lead.slot;
    int next = from + 1;
    if (slot == RequestState.UNLISTED) {
      test(lead, 1);
      return lead.isDone() ? next : -1;
    }
    int count = 1;
    for (int size = requests.size(); next < size && count < RequestTable.PIECE; next++) {
      RequestState request = requests.get(next);
      if (request.slot == slot + count) {
        count++;
      } else if (!request.isDone()) {
        break;
      }
    }
    boolean done = TABLE.testInTurn(slot, count, polls);
    runChore();
    return done ? next : -1;
  }

  /** Polls some requests until any has finished, at a cost that follows their number. */
  static void test(List<RequestState> requests, int polls) {
    if (TABLE.isShortFor(requests.size()) && probeCount() == 0) {
      TABLE.sweep(polls);
      runChore();
      return;
    }
    boolean others = probeCount() > 0;
    for (int i = 0; i < requests.size(); i++) {
      RequestState request = requests.get(i);
      if (request.slot == RequestState.UNLISTED && !(request instanceof JoinedRequest)) {
        others |= !request.isDone();
      } else if (!request.isDone()) {
        test(request, 1);
      }
    }
    if (others) {
      poll(1);
    }
  }
}
