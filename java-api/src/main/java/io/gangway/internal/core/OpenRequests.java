package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.job.Shutdown;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.messages.Probe;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tracing.Tracing;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Every request that the library has not completed. Being listed here keeps a request's memory
 * alive, and lets any thread that polls complete it. Hold the gate.
 */
public final class OpenRequests {
  /** A transfer this long is worth waking the engine for. */
  private static final long URGENT_BYTES = 8 << 20;

  private static final List<Object> ABANDONED = new ArrayList<>();

  private static Request[] open = new Request[0];
  private static int size;
  private static int addsUntilRenewal;

  // The slots being tested, those found finished, and the shim's input and output for them.
  private static int[] tested = new int[0];
  private static int[] finished = new int[0];
  private static long[] records = new long[0];

  private static Block handles = BlockPool.take(0);
  private static Block outcomes = BlockPool.take(0);
  private static long listing;

  private OpenRequests() {}

  public static int size() {
    return size;
  }

  public static List<Request> snapshot() {
    return new ArrayList<>(Arrays.asList(open).subList(0, size));
  }

  /** Lists a request that the program will get. */
  public static Request started(Request request, long handle) {
    Tracing.started(request);
    add(request, handle);
    handOut(request);
    return request;
  }

  /** Notes that the program, and not a blocking call, is getting this request. */
  public static void handOut(Request request) {
    RequestScope.capture(request);
    if (request.bytes >= URGENT_BYTES) {
      Engine.urge();
    }
  }

  /** Lists a request. */
  public static void add(Request request, long handle) {
    if (size == open.length) {
      open = Arrays.copyOf(open, Math.max(128, 2 * size));
    } else if (--addsUntilRenewal < 0) {
      // G1 charges a fence for each store into an array that has survived a collection.
      open = open.clone();
      addsUntilRenewal = 32 * open.length;
    }
    request.handle = handle;
    request.slot = size;
    open[size++] = request;
    Activity.stir();
  }

  public static boolean anyOfAtLeast(long bytes) {
    for (int i = 0; i < size; i++) {
      if (open[i].bytes >= bytes) {
        return true;
      }
    }
    return false;
  }

  public static boolean anyOtherThan(Request.Kind kind) {
    return Arrays.stream(open, 0, size).anyMatch(request -> request.kind != kind);
  }

  /** Fails a request that MPI has not completed. Its memory is kept, since MPI may yet use it. */
  public static void abandon(Request request) {
    remove(request);
    ABANDONED.add(Arrays.asList(request.data, request.stage, request.attachment));
    if (request.kind == Request.Kind.SEND && request.attachment == null) {
      RequestCalls.free(request.handle);
    }
    request.stage = null;
    request.attachment = null;
    request.collected = true;
    request.fail(Errors.refuse(request.operation, ErrorClass.PENDING, Shutdown.FINISHED));
  }

  @SuppressWarnings("NullAway") // Slots past the size are never read.
  private static void remove(Request request) {
    Request last = open[--size];
    if (request.slot != size) {
      open[request.slot] = last;
      last.slot = request.slot;
    }
    open[size] = null;
  }

  /** Tests everything open until something completes, and returns how many did. */
  public static int poll(int polls) {
    int completed = Probe.pollAll(size == 0 ? polls : 1);
    if (size == 0) {
      return completed;
    }
    makeRoom();
    for (int i = 0; i < size; i++) {
      handles.longs().put(i, open[i].listedHandle());
      tested[i] = i;
    }
    // A poll's cost grows with the list, and the caller wants the gate back after a fixed time.
    int tries = completed > 0 || Probe.anyPending() ? 1 : polls / (1 + size / 8);
    int done = RequestCalls.testSome(size, handles.address(), tries, outcomes.address());
    completeTested(done);
    return completed + done;
  }

  /** Tests one unfinished request. */
  public static void test(Request request, int polls) {
    if (request.handle == 0) {
      poll(1);
    } else if (Errors.result(
            RequestCalls.test(request.handle, polls, Outcomes.ONE_ADDRESS), "MPI_Test")
        != 0) {
      remove(request);
      Outcomes.complete(request);
    }
  }

  /**
   * Tests the unfinished requests from {@code first} on, and tells whether that completed them all.
   */
  public static boolean testAll(Request[] requests, int first, int polls) {
    makeRoom();
    long stamp = ++listing;
    int count = 0;
    boolean anyOurs = false;
    LongBuffer list = handles.longs();
    int[] slots = tested;
    for (int i = first; i < requests.length; i++) {
      Request request = requests[i];
      // A request that is given twice must be tested once: the first test may free it.
      if (!request.isDoneUnderGate() && request.listedIn != stamp) {
        request.listedIn = stamp;
        if (request.handle == 0) {
          anyOurs = true;
        } else {
          list.put(count, request.listedHandle());
          slots[count++] = request.slot;
        }
      }
    }
    int done = 0;
    if (count > 0) {
      done = RequestCalls.testAll(count, handles.address(), polls, outcomes.address());
      completeTested(done);
    }
    if (anyOurs) {
      poll(1);
    }
    return done == count && !anyOurs;
  }

  /** Completes the requests that the shim has just reported, out of those {@link #tested}. */
  private static void completeTested(int done) {
    if (Errors.result(done, "MPI_Testsome") == 0) {
      return;
    }
    // Completing may start new requests, which only ever join the end, so the slots stay valid.
    long[] words = records;
    int[] slots = tested;
    outcomes.longs().get(0, words, 0, done * Outcomes.WORDS);
    int before = size;
    for (int i = 0; i < done; i++) {
      Outcomes.complete(open[slots[Outcomes.index(words, i)]], words, i);
    }
    if (done == before && size == before) {
      Arrays.fill(open, 0, size, null);
      size = 0;
      return;
    }
    for (int i = 0; i < done; i++) {
      finished[i] = slots[Outcomes.index(words, i)];
    }
    Arrays.sort(finished, 0, done);
    for (int i = done - 1; i >= 0; i--) {
      remove(open[finished[i]]);
    }
  }

  private static void makeRoom() {
    if (tested.length < size) {
      Block newHandles = BlockPool.take((long) open.length * Long.BYTES);
      Block newOutcomes = BlockPool.take((long) open.length * Outcomes.WORDS * Long.BYTES);
      BlockPool.give(handles);
      BlockPool.give(outcomes);
      handles = newHandles;
      outcomes = newOutcomes;
      tested = new int[open.length];
      finished = new int[open.length];
      records = new long[open.length * Outcomes.WORDS];
    }
  }
}
