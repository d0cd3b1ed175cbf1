package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.SendMode;
import io.gangway.bridge.Constants;
import io.gangway.bridge.SendBufferCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.SessionHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.ReservingList;
import io.gangway.internal.core.Scope;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One space that buffered sends are copied into. Guarded by the gate.
 *
 * <p>When Open MPI's ob1 (seen in 4.1.4) finds the space full, it has already numbered the message,
 * and every later one to that rank waits for it for ever. So what can never fit is refused here,
 * and the library gets spare room, which costs no memory until it is used.
 */
public final class SendBuffer {
  private static final int SPARE_BYTES = 64 << 20;

  /** The functions of each level, in the order of {@code send_buffers.c}. */
  private static final List<String> LEVELS =
      List.of("MPI_Buffer_%s", "MPI_Comm_%s_buffer", "MPI_Session_%s_buffer");

  /** By communicator or session. The process's has the key null. */
  private static final Map<@Nullable Handle, SendBuffer> ATTACHED = new LinkedHashMap<>();

  private final int level;
  private final @Nullable Handle holder;
  private final long handle;
  private final int promisedBytes;
  private final int size;
  private final Block block;

  /** MPICH's requests read the buffer's state until they finish, so it must stay attached. */
  private final ReservingList<RequestState> flushes = new ReservingList<>();

  private SendBuffer(Call call, @Nullable Handle owner, int bytes) {
    level = levelOf(owner);
    holder = owner;
    handle = holder == null ? 0 : holder.live(call);
    promisedBytes = bytes;
    size = (int) Math.min(Integer.MAX_VALUE, 2L * bytes + SPARE_BYTES);
    block = BlockPool.take(size);
  }

  private static int levelOf(@Nullable Handle owner) {
    return owner == null ? 0 : owner instanceof CommHandle ? 1 : 2;
  }

  private static Call open(@Nullable Handle owner, String verb) {
    return Call.open(LEVELS.get(levelOf(owner)).formatted(verb));
  }

  private static @Nullable SendBuffer of(Call call, @Nullable Handle owner) {
    if (owner != null) {
      owner.live(call);
    }
    return ATTACHED.get(owner);
  }

  public static void attach(@Nullable Handle owner, int bytes) {
    try (Call call = open(owner, "attach")) {
      if (of(call, owner) != null || bytes < 0) {
        String reason = bytes < 0 ? "the size is " + bytes : "detach the present buffer first";
        throw call.refuse(ErrorClass.BUFFER, reason);
      }
      if (owner != null) {
        Vendor.load().require(Feature.SCOPED_SEND_BUFFERS, call.operation());
      }
      new SendBuffer(call, owner, bytes).lend(call);
    }
  }

  private void lend(Call call) {
    int code = SendBufferCalls.attach(level, handle, block.address(), size);
    if (code != 0) {
      BlockPool.give(block);
    }
    call.check(code);
    ATTACHED.put(holder, this);
    if (holder != null) {
      holder.retain();
    }
  }

  /** Admits a send, unless it is a buffered one that the attached space could never hold. */
  static void admit(String operation, CommHandle comm, SendMode mode, long bytes) {
    if (mode != SendMode.BUFFERED) {
      return;
    }
    SendBuffer used =
        ATTACHED.getOrDefault(comm, ATTACHED.getOrDefault(comm.session, ATTACHED.get(null)));
    if (used == null || bytes > used.promisedBytes) {
      String space = used == null ? "no space is" : "only " + used.promisedBytes + " are";
      throw Errors.refuse(
          operation,
          ErrorClass.BUFFER,
          "the message has " + bytes + " bytes, but " + space + " attached: see attachSendBuffer");
    }
    Engine.noteBuffered(bytes);
  }

  /** Polls a request where it can, so that other threads can use the gate meanwhile. */
  public static void flush(@Nullable Handle owner) {
    RequestState request;
    try (Call call = open(owner, "flush")) {
      SendBuffer buffer = of(call, owner);
      if (buffer == null) {
        return;
      }
      if (!Vendor.load().supports(Feature.SCOPED_SEND_BUFFERS)) {
        // This is how the standard defines a flush.
        buffer.withdraw(call);
        buffer.lend(call);
        return;
      }
      request = buffer.startFlush(call.operation());
    }
    request.awaitUninterruptibly();
  }

  public static RequestState flushAsync(@Nullable Handle owner) {
    try (Call call = open(owner, "iflush")) {
      Vendor.load().require(Feature.SCOPED_SEND_BUFFERS, call.operation());
      SendBuffer buffer = of(call, owner);
      if (buffer == null) {
        return RequestState.finished(call.operation());
      }
      Scope.reserve(1);
      RequestState request = buffer.startFlush(call.operation());
      Scope.capture(request);
      return request;
    }
  }

  private RequestState startFlush(String operation) {
    RequestState request = new RequestState(operation, RequestState.Kind.OTHER);
    request.follower = this::flushed;
    flushes.reserve(1);
    OpenRequests.reserve(1);
    OpenRequests.add(request, Errors.result(SendBufferCalls.startFlush(level, handle), operation));
    flushes.add(request);
    return request;
  }

  private void flushed(RequestState request) {
    flushes.remove(request);
    if (flushes.isEmpty() && request.failure() == null && holder != null && holder.isClosed()) {
      // The space is empty, so this does not wait.
      ATTACHED.remove(holder);
      Errors.check(SendBufferCalls.detach(level, handle), request.operation);
      free();
    }
  }

  /** Frees the space of a communicator that has been closed, once its sends have left. */
  static void detachLater(CommHandle closed) {
    String operation = "MPI_Comm_free";
    try (Call unused = Call.openAnytime(operation)) {
      SendBuffer buffer = ATTACHED.get(closed);
      if (buffer != null && buffer.flushes.isEmpty()) {
        buffer.startFlush(operation);
      }
    }
  }

  /** Do not hold the gate. */
  public static void detach(@Nullable Handle owner) {
    try (Call call = open(owner, "detach")) {
      of(call, owner);
    }
    detachWhere(owner, holder -> Objects.equals(holder, owner));
  }

  /** Detaches the spaces of a session and of its communicators. Do not hold the gate. */
  public static void detachWithin(SessionHandle session) {
    detachWhere(
        session,
        owner ->
            session.equals(owner)
                || (owner instanceof CommHandle comm && session.equals(comm.session)));
  }

  private static void detachWhere(@Nullable Handle caller, Predicate<@Nullable Handle> chosen) {
    while (true) {
      List<RequestState> unfinished;
      try (Call call = open(caller, "detach")) {
        SendBuffer buffer =
            ATTACHED.values().stream()
                .filter(one -> chosen.test(one.holder))
                .findFirst()
                .orElse(null);
        if (buffer == null) {
          return;
        }
        unfinished = List.copyOf(buffer.flushes);
        if (unfinished.isEmpty()) {
          buffer.withdraw(call);
          buffer.free();
        }
      }
      Completion.untilAllDone(unfinished, Waiter.FOREVER, false);
    }
  }

  public static boolean isAttached() {
    return !ATTACHED.isEmpty();
  }

  /** Detaches every space, once no request is open. Hold the gate. */
  public static void detachAll(Call call) {
    for (SendBuffer buffer : List.copyOf(ATTACHED.values())) {
      buffer.withdraw(call);
      buffer.free();
    }
  }

  private void withdraw(Call call) {
    ATTACHED.remove(holder);
    call.checkBlocking(() -> SendBufferCalls.detach(level, handle));
  }

  private void free() {
    BlockPool.give(block);
    if (holder != null) {
      holder.release();
    }
  }

  public static int overhead() {
    Vendor.load();
    return Constants.number("MPI_BSEND_OVERHEAD");
  }
}
