package io.gangway.internal.messages;

import io.gangway.SendMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.ReservingList;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends from a copy that only Gangway holds, as of a string or an object. Their receivers probe,
 * and nothing probes while a rank is in a blocking collective. A sender that waited could never
 * join that collective, so after a while its request finishes, and an heir carries the send on.
 */
public final class CopiedSends {
  private static final String SEND = "MPI_Send";

  /** Verifying leaves these sends as they are, since none waits for its receive for long. */
  private static final int MODE = SendMode.STANDARD.ordinal();

  /** Time passes in ticks, and only while somebody polls: an unpolled send has had no chance. */
  private static final long TICK_NANOS = 25_000_000;

  private static final int PATIENCE_TICKS = 4;

  /** No heir is made once the others hold this much, so that a slow receiver slows its sender. */
  private static final long MOST_BYTES = 256L << 20;

  /** What each send counts as, beyond its data. */
  private static final long REQUEST_BYTES = 4096;

  private static final Runnable TICK = CopiedSends::tick;

  /** The sends that were open at the last tick or have started since. Guarded by the gate. */
  private static final ReservingList<Send> OPEN = new ReservingList<>();

  private static long ticks;
  private static long tickedAt = System.nanoTime();

  static {
    Ending.beforeFinish(CopiedSends::awaitHeirs);
  }

  private static final class Send {
    final MessageRequest request;
    final long began = ticks;

    /** What the library's request is listed as: the program's at first, and then the heir. */
    MessageRequest current;

    Send(MessageRequest request) {
      this.request = request;
      current = request;
    }

    long heldBytes() {
      return request.isDone() ? request.bytes + REQUEST_BYTES : 0;
    }
  }

  private CopiedSends() {}

  public static void send(CommHandle comm, Span copy, int peer, int tag) {
    send(comm, copy, null, peer, tag);
  }

  /** If the copy lies in a block of the pool, this takes the block over. */
  public static void send(CommHandle comm, Span copy, @Nullable Block block, int peer, int tag) {
    Observer observer = Observation.observer();
    observer.sending(SEND, comm, peer, tag, copy);
    try {
      RequestState pending;
      try (Caller caller = Gate.enter(SEND)) {
        Send send = prepare(Sends.spare(caller));
        pending = Sends.startHalf(caller, SEND, comm, copy, peer, tag, false, MODE);
        handOver(block, pending);
        if (pending != null) {
          watch(send);
        }
      }
      if (pending != null) {
        pending.awaitUninterruptibly();
      }
    } catch (RuntimeException | Error e) {
      observer.failed(e);
      throw e;
    }
    observer.returned(null);
  }

  public static RequestState start(CommHandle comm, Span copy, int peer, int tag) {
    return start(comm, copy, null, peer, tag);
  }

  /** If the copy lies in a block of the pool, this takes the block over. */
  public static RequestState start(
      CommHandle comm, Span copy, @Nullable Block block, int peer, int tag) {
    MessageRequest request = Sends.request(comm, copy, peer, tag, SendMode.STANDARD);
    try (Caller unused = Gate.enter(request.operation)) {
      Send send = prepare(request);
      Sends.start(request, comm, copy, SendMode.STANDARD, MODE);
      handOver(block, request);
      if (!request.isDone()) {
        watch(send);
      }
    }
    return request;
  }

  /** Native memory needs no stage, so an open send can hold the block as its own. */
  private static void handOver(@Nullable Block block, @Nullable RequestState send) {
    if (block == null) {
      return;
    }
    if (send instanceof MessageRequest open && !open.isDone()) {
      open.keep(block, 0);
    } else {
      BlockPool.give(block);
    }
  }

  /** Allocates all that {@link #watch} needs, before the send starts. */
  private static Send prepare(MessageRequest request) {
    OPEN.reserve(1);
    return new Send(request);
  }

  private static void watch(Send send) {
    OPEN.add(send);
    OpenRequests.withEachPoll(TICK);
    // This bounds the list of a program that drops its requests and never polls.
    tick();
  }

  private static void tick() {
    long now = System.nanoTime();
    if (now - tickedAt < TICK_NANOS) {
      return;
    }
    tickedAt = now;
    ticks++;
    try {
      long held = dropFinished();
      for (int i = 0; i < OPEN.size() && held < MOST_BYTES; i++) {
        Send send = OPEN.get(i);
        if (!send.request.isDone() && ticks - send.began > PATIENCE_TICKS) {
          send.current = send.request.finishEarly();
          held += send.heldBytes();
        }
      }
    } catch (VirtualMachineError e) {
      // The poll is some other operation's, and the next tick tries again.
    }
    OpenRequests.withEachPoll(OPEN.isEmpty() ? null : TICK);
  }

  /**
   * Returns the bytes that heirs hold. It uses no stream, since a class that fails to start on a
   * full heap is lost to the program too.
   */
  private static long dropFinished() {
    long held = 0;
    int open = 0;
    for (int i = 0; i < OPEN.size(); i++) {
      Send send = OPEN.get(i);
      if (!send.current.isDone()) {
        OPEN.set(open++, send);
        held += send.heldBytes();
      }
    }
    while (OPEN.size() > open) {
      OPEN.remove(OPEN.size() - 1);
    }
    return held;
  }

  /** Sends that the program was told had finished get no time limit. */
  private static void awaitHeirs() {
    List<RequestState> heirs = new ArrayList<>();
    try (Call unused = Call.openAnytime("MPI_Finalize")) {
      for (Send send : OPEN) {
        if (send.request.isDone() && send.request.isWatched() && !send.current.isDone()) {
          heirs.add(send.current);
        }
      }
      OPEN.clear();
    }
    if (!heirs.isEmpty()) {
      Watchdog watchdog = Watchdog.forShutdown();
      Completion.untilAllDone(heirs, Waiter.FOREVER, false);
      watchdog.stop();
    }
  }
}
