package io.gangway.internal.core;

import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The requests that the library has not completed, beside their handles in native memory, where the
 * shim tests them in place. Being listed keeps a request's memory alive. New requests join the end,
 * and finished ones leave holes until the table is next tidied. Hold the gate.
 */
final class RequestTable {
  /** The library's side of the table. */
  interface Tester {
    /**
     * Polls each slot of the range in turn until one stays open, or else all until some are
     * complete. Clears the handles of those, and returns how many outcomes it has written, or the
     * negated error code.
     */
    int test(
        LongBuffer handles, LongBuffer outcomes, int from, int count, boolean inTurn, int polls);
  }

  /** The most slots in one range, as in {@code requests.c}. */
  static final int PIECE = 1024;

  /** A table up to this long is always polled whole. */
  private static final int SHORT = 256;

  private static final int TAIL = 32;
  private static final int NEAR = 64;

  /** Tidying is due after this many staged bytes, of which each request counts as some. */
  private static final long CREDIT_BYTES = 64L << 20;

  private static final long REQUEST_BYTES = 4096;

  private final Tester tester;
  private final LongBuffer outcomes = NativeMemory.longs(PIECE * Outcomes.WORDS);
  private LongBuffer handles = NativeMemory.longs(PIECE);
  private @Nullable RequestState[] requests = {};

  /** The length of that array, which a blocking call so need not touch. */
  private int slots;

  private int first;
  private int end;
  private int size;
  private long credit = CREDIT_BYTES;

  /** Whether outcomes are being handed out. Slots must not move then, nor be tested. */
  private boolean settling;

  // Where the outcomes that are not yet handed out begin and end. Only a throw leaves any.
  private int unread;
  private int written;

  // In a long table: where requests last finished, and where the search for others has got to.
  private int near;
  private int far;
  private int rounds;

  RequestTable(Tester tester) {
    this.tester = tester;
  }

  int size() {
    return size;
  }

  /** Makes sure that adding this many cannot fail. Call it before the library starts them. */
  void reserve(int count) {
    if (count > slots - end) {
      tidy(count);
    }
  }

  /** Reserves one slot, and now and then completes the requests that the program has dropped. */
  void admit(long stagedBytes) {
    credit -= REQUEST_BYTES + stagedBytes;
    if (credit < 0 || end == slots) {
      tidy(1);
    }
  }

  /** Lists a request. A negated handle is one that the library must test by itself. */
  void add(RequestState request, long handle) {
    reserve(1);
    int slot = end++;
    handles.put(slot, handle);
    requests[slot] = request;
    request.slot = slot;
    size++;
  }

  /** The handle of a listed request, or 0 if the library has just completed it. */
  long handle(RequestState request) {
    return Math.abs(handles.get(request.slot));
  }

  /** Forgets a request that the library has not completed. */
  void remove(RequestState request) {
    handles.put(request.slot, 0);
    unlist(request);
    trim();
  }

  void replace(RequestState request, RequestState heir) {
    heir.slot = request.slot;
    requests[heir.slot] = heir;
    request.slot = RequestState.UNLISTED;
  }

  List<RequestState> snapshot() {
    List<RequestState> open = new ArrayList<>(size);
    for (int slot = first; slot < end; slot++) {
      RequestState request = requests[slot];
      if (request != null) {
        open.add(request);
      }
    }
    return open;
  }

  /** Whether a request may be this long. In a long table the answer is always yes. */
  boolean mayHold(long bytes) {
    for (int slot = first; slot < end; slot++) {
      RequestState request = requests[slot];
      if (slot - first == SHORT || (request != null && request.bytes >= bytes)) {
        return true;
      }
    }
    return false;
  }

  /** Polls each of these listed requests in turn, and tells whether all have finished. */
  boolean testInTurn(int from, int count, int polls) {
    // Outcomes left by a throw come first, and would be miscounted as these.
    boolean fresh = unread == written;
    return test(from, count, true, polls) == count && fresh;
  }

  /** Whether testing the whole table is about as cheap as testing this many requests. */
  boolean isShortFor(int count) {
    return end - first <= 2L * count + TAIL;
  }

  /** Polls all until one is complete, and tests each at least once. */
  int sweep(int polls) {
    int from = first;
    int done = test(from, PIECE, false, polls / (1 + (end - from) / 8));
    for (from += PIECE; from < end; from += PIECE) {
      done += test(from, PIECE, false, 1);
    }
    return done;
  }

  /**
   * Polls at a cost that does not grow with the table, and returns how many finished. Requests tend
   * to finish in order, or soon after they start, so a long table is searched there first.
   */
  int poll(int polls) {
    if (end - first <= SHORT) {
      return size == 0 ? 0 : sweep(polls);
    }
    int newest = test(end - TAIL, TAIL, false, 1);
    int found = follow(test(Math.max(first, near - NEAR), 2 * NEAR, false, 1));
    if (found == 0 || ++rounds % 16 == 0) {
      far = far >= end ? first : Math.max(first, far);
      int others = test(far, PIECE, false, 1);
      far += PIECE;
      found += found == 0 ? follow(others) : others;
    }
    return newest + found;
  }

  private int follow(int done) {
    if (done > 0) {
      near = Outcomes.slot(outcomes.get(done / 2 * Outcomes.WORDS + Outcomes.VERDICT));
    }
    return done;
  }

  private int test(int from, int most, boolean inTurn, int polls) {
    int count = Math.max(0, Math.min(most, end - from));
    if (unread == written && count > 0 && !settling) {
      int done = tester.test(handles, outcomes, from, count, inTurn, polls);
      written = (int) Errors.result(done, "MPI_Test") * Outcomes.WORDS;
      unread = 0;
    }
    return unread == written || settling ? 0 : settle();
  }

  private int settle() {
    LongBuffer records = outcomes;
    int start = unread;
    settling = true;
    try {
      for (int at = start; at < written; at = unread) {
        long verdict = records.get(at + Outcomes.VERDICT);
        RequestState request = Objects.requireNonNull(requests[Outcomes.slot(verdict)]);
        Observation.observer().completing(request, at == start);
        request.accept(records.get(at), records.get(at + Outcomes.ENVELOPE), verdict);
        unlist(request);
        unread = at + Outcomes.WORDS;
        request.finish();
      }
    } finally {
      settling = false;
      trim();
    }
    return (written - start) / Outcomes.WORDS;
  }

  private void unlist(RequestState request) {
    requests[request.slot] = null;
    request.slot = RequestState.UNLISTED;
    size--;
  }

  private void trim() {
    if (size == 0) {
      first = 0;
      end = 0;
      return;
    }
    while (requests[first] == null) {
      first++;
    }
    while (requests[end - 1] == null) {
      end--;
    }
  }

  /**
   * Completes what has finished, and closes the holes. The array is always a new one, since G1
   * charges a fence for each store into an array that has survived a collection.
   */
  private void tidy(int wanted) {
    if (slots == 0) {
      // The first native call allocates, which must not fail once a request is open.
      tester.test(handles, outcomes, 0, 0, true, 1);
    }
    sweep(1);
    int capacity = Math.max(PIECE, 2 * (settling ? end : size) + wanted);
    RequestState[] fresh = new RequestState[capacity];
    LongBuffer room = capacity <= handles.capacity() ? handles : NativeMemory.longs(2 * capacity);
    int next = 0;
    for (int slot = settling ? 0 : first; slot < end; slot++) {
      RequestState request = requests[slot];
      if (request != null) {
        request.slot = next;
        fresh[next] = request;
      }
      if (request != null || settling) {
        room.put(next++, handles.get(slot));
      }
    }
    requests = fresh;
    slots = capacity;
    handles = room;
    first = 0;
    end = next;
    credit = Math.max(CREDIT_BYTES, size * REQUEST_BYTES);
  }
}
